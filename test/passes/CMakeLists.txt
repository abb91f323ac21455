mezzo_add_test(passes mezzo_passes)
