mezzo_add_test(precision mezzo_cli)
add_dependencies(test_precision mezzo)
