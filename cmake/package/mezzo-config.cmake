# find_package(mezzo): the program, as mezzo::mezzo, and mezzo_add_shaders().

if(CMAKE_VERSION VERSION_LESS 4.4)
  set(mezzo_FOUND FALSE)
  set(mezzo_NOT_FOUND_MESSAGE "mezzo_add_shaders() needs CMake 4.4 or later")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/mezzo-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/mezzo-add-shaders.cmake")
