mezzo_add_test(stats)
add_dependencies(test_stats mezzo)
