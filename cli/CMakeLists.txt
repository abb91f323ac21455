mezzo_add_library(mezzo_cli "${CMAKE_CURRENT_SOURCE_DIR}"
  PUBLIC mezzo_frontend mezzo_spirv mezzo_rdna2 Threads::Threads)
