mezzo_add_test(select mezzo_cli)
add_dependencies(test_select mezzo)
