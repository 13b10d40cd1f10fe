add_executable(fsim-view-frames frames.cpp)
target_link_libraries(fsim-view-frames PRIVATE fsim_viewer Qt6::Test)
target_precompile_headers(fsim-view-frames REUSE_FROM fsim_viewer)
