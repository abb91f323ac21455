# All that mezzo needs to build on a Linux system whose own glslang lacks the internal headers.
#   micromamba create -f environment.yml
#   micromamba run -n mezzo cmake -B build
name: mezzo
channels:
  - conda-forge
  - nodefaults
dependencies:
  - glslang=13.1.1  # The last with those headers.
  - gxx=16
  - sysroot_linux-64=2.34
  - cmake>=4.4
  - make
  - ninja
  - cli11
  - fmt
  - libpng
  - nlohmann_json
  - spirv-headers
  - tomlplusplus
  - xxhash
  - zlib
  # For the tests.
  - catch2=2.13  # As in Debian; version 3 has other headers.
  - libvulkan-headers
  - libvulkan-loader
