# measure.py builds these itself, with g++. They are targets so that the compiler's warnings and the linter see them.
add_library(speed_peers OBJECT opencl_peer.cpp thread_loops.cpp)
