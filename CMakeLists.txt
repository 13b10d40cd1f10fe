cmake_minimum_required(VERSION 3.25)
project(fsim VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19/lib/cmake/llvm)
find_package(Clang REQUIRED CONFIG PATHS ${LLVM_LIBRARY_DIR}/cmake/clang NO_DEFAULT_PATH)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SYSTEMC REQUIRED IMPORTED_TARGET systemc tlm)
find_package(Boost 1.74 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

# Designated initialisers leave out the fields that keep their defaults.
add_compile_options(-Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Without a time stamp in the precompiled headers, ccache can reuse what was built with them.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
  # libstdc++ 12's stable_sort uses a function that it has itself deprecated, and Clang 19 blames the caller.
  add_compile_options(-Wno-deprecated-declarations)
endif()
include_directories(${PROJECT_SOURCE_DIR})

# fsim finds its data at ../share/fsim from the executable.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/share/fsim)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${CMAKE_BINARY_DIR}/share/fsim/configs SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/frontend/include ${CMAKE_BINARY_DIR}/share/fsim/include SYMBOLIC)

add_subdirectory(model)
add_subdirectory(frontend)
add_subdirectory(sim)
add_subdirectory(study)
add_subdirectory(report)
add_subdirectory(cli)
add_subdirectory(benchmarks/speed)
add_subdirectory(scripts/tidy)

enable_testing()
add_subdirectory(tests)
