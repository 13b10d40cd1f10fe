find_package(Catch2 2 REQUIRED)
# Debian's own, which has the modules that scripts/test installs.
set(Python3_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python of the tests")
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(Catch)

add_library(fsim_test_main OBJECT main.cpp)
target_link_libraries(fsim_test_main PUBLIC Catch2::Catch2)
target_compile_options(fsim_test_main PRIVATE -O0)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_executable(fsim-tests ${sources})
target_link_libraries(fsim-tests PRIVATE fsim_cli fsim_report fsim_sim fsim_study fsim_test_main nlohmann_json::nlohmann_json)
target_compile_definitions(fsim-tests PRIVATE FSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(fsim-tests PRIVATE -O0)
target_precompile_headers(fsim-tests PRIVATE <catch2/catch.hpp> <nlohmann/json.hpp> <filesystem> <fmt/format.h>)
catch_discover_tests(fsim-tests)
add_subdirectory(fuzz)
if(TARGET fsim_viewer)
  add_subdirectory(viewer)
endif()

add_test(NAME "input cases get their exit codes and messages"
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_cases.py $<TARGET_FILE:fsim> ${CMAKE_CURRENT_SOURCE_DIR}/cases)
add_test(NAME "the command line and the published FCUDA results"
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/command_line_test.py $<TARGET_FILE:fsim>)
add_test(NAME "accuracy against published synthesis results"
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/benchmarks/accuracy.py $<TARGET_FILE:fsim> --check)
add_test(NAME "bandwidth against measurements on boards"
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/benchmarks/bandwidth/bandwidth.py $<TARGET_FILE:fsim> --check)
add_test(NAME "random HLS kernels compute what g++ makes them compute"
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/random_hls_test.py $<TARGET_FILE:fsim>)
add_test(NAME "whole programs pass their own checks"
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_cases.py $<TARGET_FILE:fsim> ${CMAKE_CURRENT_SOURCE_DIR}/programs)
add_test(NAME "sweep, explore and advise"
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/study_test.py $<TARGET_FILE:fsim>)
add_test(NAME "a sweep on a one-node Slurm"
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/slurm_test.py $<TARGET_FILE:fsim>)
add_test(NAME "an installation, its help, its completion and its schema"
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/installation_test.py ${PROJECT_BINARY_DIR})
add_test(NAME "codesign and its soft cores"
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/codesign_test.py $<TARGET_FILE:fsim>)
add_test(NAME "the manual is true"
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py $<TARGET_FILE:fsim>)
add_test(NAME "translate writes projects that build and agree"
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/translate_test.py $<TARGET_FILE:fsim>)
add_test(NAME "random CUDA kernels keep their outputs through translate"
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/random_translate_test.py $<TARGET_FILE:fsim>)
