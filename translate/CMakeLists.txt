file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fsim_translate STATIC ${sources})
target_link_libraries(fsim_translate PUBLIC fsim_model)
target_precompile_headers(fsim_translate PRIVATE <algorithm> <functional> <map> <set> <span> <fmt/format.h>)
