file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(fsim_cli STATIC ${sources})
target_link_libraries(fsim_cli PUBLIC fsim_model PRIVATE fsim_frontend fsim_sim fsim_study fsim_report fsim_translate yaml-cpp nlohmann_json::nlohmann_json)
target_compile_definitions(fsim_cli PUBLIC FSIM_VERSION="${PROJECT_VERSION}")
target_precompile_headers(fsim_cli PRIVATE <algorithm> <filesystem> <map> <regex> <fmt/format.h>)

add_executable(fsim main.cpp)
target_link_libraries(fsim PRIVATE fsim_cli CLI11::CLI11)
