mezzo_add_test(spirv mezzo_judges)
