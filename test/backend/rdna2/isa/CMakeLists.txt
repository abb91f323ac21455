mezzo_add_test(isa mezzo_rdna2)
