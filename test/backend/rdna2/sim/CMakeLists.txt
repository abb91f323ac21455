mezzo_add_test(sim mezzo_rdna2 mezzo_judges)
