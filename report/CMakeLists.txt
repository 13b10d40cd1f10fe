file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fsim_report STATIC ${sources})
target_link_libraries(fsim_report PUBLIC fsim_model PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
add_subdirectory(trace)
