file(GLOB probes CONFIGURE_DEPENDS trace/*.cpp)
add_library(fsim_sim STATIC ${probes}
  axi_port.cpp block_queue.cpp bram_banks.cpp dram_channel.cpp fast_forward.cpp axi_adapter.cpp memory_system.cpp
  load_store_unit.cpp off_chip.cpp simulate.cpp simulate_hls.cpp simulation_cache.cpp slot.cpp traffic.cpp)
target_sources(fsim_sim PRIVATE shared_cache.cpp soft_kernel.cpp soft_run.cpp)
target_link_libraries(fsim_sim PUBLIC fsim_model fsim_trace PRIVATE Boost::headers PkgConfig::SYSTEMC)
# Debian's SystemC is built as C++17, and checks that its users say the same.
target_compile_definitions(fsim_sim PRIVATE SC_CPLUSPLUS=201703L SC_INCLUDE_DYNAMIC_PROCESSES)
target_precompile_headers(fsim_sim PRIVATE <systemc> <tlm> <chrono> <valarray>)
set_property(SOURCE off_chip.cpp PROPERTY COMPILE_DEFINITIONS $<$<BOOL:${FSIM_SANITIZE}>:FSIM_SANITIZE>)
