# Outside libraries that more than one folder uses.

find_package(Threads REQUIRED)

find_path(FMT_INCLUDE_DIR fmt/format-inl.h REQUIRED)
add_library(mezzo_fmt STATIC "${CMAKE_CURRENT_LIST_DIR}/fmt.cpp")
target_include_directories(mezzo_fmt SYSTEM PUBLIC "${FMT_INCLUDE_DIR}")
