# Outside libraries that more than one folder uses.

find_package(Threads REQUIRED)

find_package(fmt 9 REQUIRED)
if(fmt_VERSION_MAJOR EQUAL 9)
  add_library(mezzo_fmt STATIC "${CMAKE_CURRENT_LIST_DIR}/fmt.cpp")
  target_link_libraries(mezzo_fmt PUBLIC $<COMPILE_ONLY:fmt::fmt>)
else()
  add_library(mezzo_fmt ALIAS fmt::fmt)
endif()
