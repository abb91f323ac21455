# A project of its own, built against an installed mezzo:
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
#   build/draw_triangle triangle.png RINGS=8
cmake_minimum_required(VERSION 4.4)
project(draw_triangle LANGUAGES CXX)

find_package(mezzo REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(PNG REQUIRED)
find_package(Vulkan REQUIRED)

mezzo_add_shaders(shaders MANIFEST shaders/bake.toml)

add_executable(draw_triangle main.cpp renderer.cpp)
target_compile_features(draw_triangle PRIVATE cxx_std_23)
target_compile_definitions(draw_triangle PRIVATE "SHADER_FOLDER=\"$<TARGET_PROPERTY:shaders,MEZZO_OUTPUT_DIRECTORY>\"")
target_link_libraries(draw_triangle PRIVATE shaders nlohmann_json::nlohmann_json PNG::PNG Vulkan::Vulkan)
