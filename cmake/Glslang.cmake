# Finds a glslang that installs its parser's headers. Versions 12 and 13 do; later ones keep them private.

function(mezzo_refuse_glslang why)
  message(FATAL_ERROR "${why}\n"
    "mezzo needs glslang 12 or 13 with its internal headers.\n"
    "On Debian 12:\n"
    "  sudo apt install glslang-dev glslang-tools spirv-tools\n"
    "On other Linux systems, take glslang 13.1.1 from conda-forge, and configure in a new build folder:\n"
    "  micromamba create -f environment.yml\n"
    "  micromamba run -n mezzo cmake -B build\n")
endfunction()

find_package(glslang CONFIG QUIET GLOBAL)
if(NOT TARGET glslang::glslang)
  mezzo_refuse_glslang("glslang was not found.")
endif()

get_target_property(glslang_includes glslang::glslang INTERFACE_INCLUDE_DIRECTORIES)
foreach(header Include/intermediate.h MachineIndependent/ParseHelper.h MachineIndependent/preprocessor/PpContext.h)
  unset(glslang_header_folder)
  find_path(glslang_header_folder "glslang/${header}" PATHS ${glslang_includes}
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(NOT glslang_header_folder)
    mezzo_refuse_glslang("glslang ${glslang_VERSION} in ${glslang_DIR} has no glslang/${header}.")
  endif()
endforeach()
if(NOT glslang_VERSION_MAJOR MATCHES "^1[23]$")
  mezzo_refuse_glslang("The glslang in ${glslang_DIR} is version ${glslang_VERSION}.")
endif()

# conda-forge's package also lists a folder that it does not install.
if(TARGET glslang::SPIRV)
  set_property(TARGET glslang::SPIRV PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${glslang_includes})
endif()
