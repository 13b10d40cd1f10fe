file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fsim_trace STATIC ${sources})
target_link_libraries(fsim_trace PUBLIC fsim_model PRIVATE nlohmann_json::nlohmann_json SQLite::SQLite3)
