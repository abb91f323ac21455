# What `cmake --install` and CPack deliver.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(staged "${PROJECT_BINARY_DIR}/package")

# A build against shared libraries, as conda's is, finds them where it was linked.
set_target_properties(mezzo PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mezzo EXPORT mezzo)

# A folder to put on PATH, or to point Vulkan_GLSLC_EXECUTABLE into.
file(RELATIVE_PATH mezzo_from_link "${CMAKE_INSTALL_FULL_LIBEXECDIR}/mezzo" "${CMAKE_INSTALL_FULL_BINDIR}/mezzo")
file(MAKE_DIRECTORY "${staged}")
file(CREATE_LINK "${mezzo_from_link}" "${staged}/glslc" SYMBOLIC)
install(FILES "${staged}/glslc" DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/mezzo")

set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/mezzo")
write_basic_package_version_file("${staged}/mezzo-config-version.cmake"
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(EXPORT mezzo NAMESPACE mezzo:: FILE mezzo-targets.cmake DESTINATION "${package_folder}")
install(FILES cmake/package/mezzo-config.cmake cmake/package/mezzo-add-shaders.cmake
  "${staged}/mezzo-config-version.cmake" DESTINATION "${package_folder}")

add_custom_target(manual ALL)
function(mezzo_install_manual form name folder)
  add_custom_command(OUTPUT "${staged}/${form}/${name}" DEPENDS mezzo VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${staged}/${form}"
    COMMAND mezzo manual ${form} -o "${staged}/${form}/${name}")
  target_sources(manual PRIVATE "${staged}/${form}/${name}")
  install(FILES "${staged}/${form}/${name}" DESTINATION "${folder}")
endfunction()
mezzo_install_manual(man mezzo.1 "${CMAKE_INSTALL_MANDIR}/man1")
mezzo_install_manual(bash mezzo "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
mezzo_install_manual(fish mezzo.fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
mezzo_install_manual(zsh _mezzo "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")

install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DOCDIR}" FILES_MATCHING PATTERN "*.md")
# The terms of the libraries inside the program, where the system's packages have them.
foreach(library glslang-dev libc6-dev libcli11-dev libfmt-dev libpng-dev libtomlplusplus-dev libxxhash-dev
    nlohmann-json3-dev spirv-headers zlib1g-dev)
  install(FILES "/usr/share/doc/${library}/copyright" DESTINATION "${CMAKE_INSTALL_DOCDIR}/libraries"
    RENAME "${library}" OPTIONAL)
endforeach()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "mezzo maintainers")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
set(CPACK_PACKAGE_FILE_NAME "mezzo-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION "mezzo compiles GLSL to SPIR-V and to RDNA2 machine code, takes glslc's flags,
and bakes shader permutations through a cache.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git" "/build[^/]*/")
include(CPack)
