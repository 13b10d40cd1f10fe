file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(fsim_viewer STATIC ${sources})
set_target_properties(fsim_viewer PROPERTIES AUTOMOC ON)
target_link_libraries(fsim_viewer PUBLIC fsim_report fsim_trace Qt6::Widgets Qt6::Svg)
target_compile_definitions(fsim_viewer PUBLIC QT_NO_KEYWORDS FSIM_VERSION="${PROJECT_VERSION}")
# Nearly all of a frame's time is spent in Qt and the trace reader, and this builds faster.
target_compile_options(fsim_viewer PUBLIC $<$<CONFIG:Release>:-O1>)
target_precompile_headers(fsim_viewer PRIVATE <QtWidgets> <algorithm> <filesystem> <map> <set>)

add_executable(fsim-view main.cpp)
target_link_libraries(fsim-view PRIVATE fsim_viewer)
