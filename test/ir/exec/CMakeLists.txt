mezzo_add_test(exec mezzo_ir)
