# Terasic DE5-Net, with Stratix V GX. The memory is unverified.
part: 5SGXEA7N2F45C2
clock_mhz: 200  # that of the memory ports; the compiler sets a kernel's own after placement
memory:
  dram: DDR3-1600K-x8
  channels: 2
  channel_bits: 64
  rate_mts: 1600
  ports: 2  # one for each channel
  port_bits: 512
  port_mhz: 200
  latency_ns: 300  # an estimate, within the 240 cycles that the compiler allows
