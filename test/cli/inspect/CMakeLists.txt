mezzo_add_test(inspect mezzo_cli)
add_dependencies(test_inspect mezzo)
