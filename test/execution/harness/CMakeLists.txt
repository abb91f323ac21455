# What the execution suites share, as a library.
mezzo_add_library(mezzo_execution_harness "${CMAKE_CURRENT_SOURCE_DIR}" PUBLIC mezzo_cli mezzo_judges)
set_target_properties(mezzo_execution_harness PROPERTIES EXCLUDE_FROM_ALL ON)
