# Intel PAC with Arria 10 GX. Source of the memory: board_spec.xml in abelardojarab/opencl-bsp.
part: 10AX115
clock_mhz: 266.67  # that of the memory ports; the compiler sets a kernel's own after placement
memory:
  dram: DDR4-2133-x16
  channels: 2
  channel_bits: 64
  rate_mts: 2133
  ports: 2  # one for each channel
  port_bits: 512
  port_mhz: 266.67
  latency_ns: 300  # an estimate, within the 240 cycles that the compiler allows
