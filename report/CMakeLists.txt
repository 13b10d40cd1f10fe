add_library(fsim_report STATIC json_report.cpp table.cpp text_report.cpp)
target_link_libraries(fsim_report PUBLIC fsim_model PRIVATE nlohmann_json::nlohmann_json)
