mezzo_add_test(run mezzo_cli)
add_dependencies(test_run mezzo)
