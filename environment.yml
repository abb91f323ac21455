# All that mezzo needs to build on a Linux system whose own glslang lacks the internal headers.
#   micromamba create -f environment.yml
#   micromamba run -n mezzo cmake -B build
name: mezzo
channels:
  - conda-forge
  - nodefaults
dependencies:
  - glslang=13.1.1
  - gxx=12
  - sysroot_linux-64=2.34
  - cmake>=3.25
  - make
  - ninja
  - cli11
  - fmt=9.1
  - libpng
  - nlohmann_json
  - spirv-headers
  - tomlplusplus
  - xxhash
  - zlib
  # For the tests.
  - catch2=2.13
  - libvulkan-headers
  - libvulkan-loader
