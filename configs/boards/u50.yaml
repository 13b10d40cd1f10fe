# Alveo U50 with its HBM2 memory. Source of the channels and the rate: AMD UG1393.
part: xcu50-fsvh2104-2-e
clock_mhz: 300
flow: vitis
memory:
  dram: HBM2-2000-x64
  channels: 32
  channel_bits: 64
  rate_mts: 1800
  ports: 32  # assumed
  port_bits: 256
  port_mhz: 450
  latency_ns: 95  # from a row hit of 107 ns, quoted second-hand from Shuhai (FCCM 2020)
