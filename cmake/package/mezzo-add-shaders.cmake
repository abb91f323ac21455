# mezzo_add_shaders(NAME
#   MANIFEST file | SOURCES file... [LINK] [EXTENSION spv|h|s|o|json]
#   [OUTPUT_DIRECTORY folder] [INCLUDE_DIRECTORIES folder...] [DEFINES NAME[=VALUE]...] [OPTIONS option...])
#
# Adds the interface library NAME, which builds the shaders. A target that links to it waits for them, and has
# their folder on its include path. NAME's properties MEZZO_OUTPUT_DIRECTORY and MEZZO_OUTPUTS say where they are.

cmake_policy(PUSH)
cmake_policy(VERSION 4.4)

function(mezzo_add_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LINK" "MANIFEST;EXTENSION;OUTPUT_DIRECTORY"
    "SOURCES;INCLUDE_DIRECTORIES;DEFINES;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "mezzo_add_shaders(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(DEFINED arg_MANIFEST AND (DEFINED arg_SOURCES OR DEFINED arg_EXTENSION OR arg_LINK))
    message(FATAL_ERROR "mezzo_add_shaders(${name}): a MANIFEST names its own sources, programs and targets")
  elseif(NOT DEFINED arg_MANIFEST AND NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "mezzo_add_shaders(${name}): give a MANIFEST or SOURCES")
  endif()

  if(NOT DEFINED arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "${name}.out")
  endif()
  if(NOT DEFINED arg_EXTENSION)
    set(arg_EXTENSION spv)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
    OUTPUT_VARIABLE folder)
  string(REGEX REPLACE "/$" "" folder "${folder}")

  # A generator expression may stand for no value, or for several.
  set(flags "")
  foreach(include IN LISTS arg_INCLUDE_DIRECTORIES)
    if(NOT include MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH include NORMALIZE)
    endif()
    list(APPEND flags "$<$<BOOL:${include}>:-I$<JOIN:${include},$<SEMICOLON>-I>>")
  endforeach()
  foreach(define IN LISTS arg_DEFINES)
    if(define MATCHES "^\\$<")
      set(define "$<$<BOOL:${define}>:-D$<JOIN:${define},$<SEMICOLON>-D>>")
    else()
      set(define "-D${define}")
    endif()
    list(APPEND flags "${define}")
  endforeach()
  list(APPEND flags ${arg_OPTIONS})

  set(outputs "")
  if(DEFINED arg_MANIFEST)
    _mezzo_add_bake("${arg_MANIFEST}")
  elseif(arg_LINK)
    _mezzo_add_compile(${arg_SOURCES})
  else()
    foreach(source IN LISTS arg_SOURCES)
      _mezzo_add_compile("${source}")
    endforeach()
  endif()

  add_library(${name} INTERFACE ${outputs})
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  set_target_properties(${name} PROPERTIES MEZZO_OUTPUT_DIRECTORY "${folder}" MEZZO_OUTPUTS "${outputs}")
endfunction()

# The two functions below read the variables of mezzo_add_shaders, and add to its `outputs`.

function(_mezzo_add_bake manifest)
  cmake_path(ABSOLUTE_PATH manifest NORMALIZE)
  cmake_path(GET manifest FILENAME shown)
  set(index "${folder}/index.json")
  add_custom_command(OUTPUT "${index}"
    COMMAND mezzo::mezzo bake "${manifest}" -o "${folder}" ${flags}
    DEPENDS mezzo::mezzo "${manifest}"
    DEPFILE "${index}.d"
    COMMENT "Baking ${shown}" COMMAND_EXPAND_LISTS VERBATIM)
  set(outputs ${outputs} "${index}" PARENT_SCOPE)
endfunction()

# One source, or the stages of one program.
function(_mezzo_add_compile)
  set(sources "")
  set(made "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME shown)
    string(REGEX REPLACE "\\.glsl$" "" stem "${shown}")
    set(output "${folder}/${stem}.${arg_EXTENSION}")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "mezzo_add_shaders(${name}): two sources would both give ${output}")
    endif()
    list(APPEND sources "${source}")
    list(APPEND made "${output}")
  endforeach()

  # A folder as the output does not tell mezzo what kind to write.
  set(extensions spv h s o json)
  set(kinds spirv c isa elf reflect)
  list(FIND extensions "${arg_EXTENSION}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "mezzo_add_shaders(${name}): EXTENSION must be one of ${extensions}")
  endif()
  list(GET kinds ${position} kind)

  # With --link, the rule of each stage lists the files of all.
  list(GET made 0 first)
  add_custom_command(OUTPUT ${made}
    COMMAND mezzo::mezzo --emit=${kind} --link -MD -MP -o "${folder}/" ${flags} ${sources}
    DEPENDS mezzo::mezzo ${sources}
    DEPFILE "${first}.d"
    COMMENT "Compiling ${shown}" COMMAND_EXPAND_LISTS VERBATIM)
  set(outputs ${outputs} ${made} PARENT_SCOPE)
endfunction()

cmake_policy(POP)
