mezzo_add_test(ir mezzo_ir)
# It sweeps all 16-bit values for many rules.
set_source_files_properties(rule_instance.cpp PROPERTIES COMPILE_OPTIONS -O2)
