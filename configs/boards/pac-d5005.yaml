# Intel PAC D5005, with Stratix 10 SX. Its four banks are from abelardojarab/opencl-bsp; their rate is unverified.
part: 1SX280
clock_mhz: 300  # that of the memory ports; the compiler sets a kernel's own after placement
memory:
  dram: DDR4-2400-x8
  channels: 4
  channel_bits: 64
  rate_mts: 2400
  ports: 4  # one for each channel
  port_bits: 512
  port_mhz: 300
  latency_ns: 300  # an estimate, within the 240 cycles that the compiler allows
