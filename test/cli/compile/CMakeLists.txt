mezzo_add_test(compile)
add_dependencies(test_compile mezzo)
