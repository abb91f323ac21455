mezzo_add_test(bake mezzo_cli mezzo_judges)
add_dependencies(test_bake mezzo)
