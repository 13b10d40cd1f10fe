file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fsim_study STATIC ${sources})
target_link_libraries(fsim_study PUBLIC fsim_model)
