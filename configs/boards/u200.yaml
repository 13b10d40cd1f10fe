# Alveo U200 with its DDR4 memory. Source of the channels and the rate: Xilinx/XilinxBoardStore.
part: xcu200-fsgd2104-2-e
clock_mhz: 300
flow: vitis
memory:
  dram: DDR4-2400-x4
  channels: 4
  channel_bits: 64
  rate_mts: 2400
  ports: 4  # one for each channel
  port_bits: 512
  port_mhz: 300
  latency_ns: 210  # from the 72-cycle round trip that Xilinx/Vitis_Accel_Examples' burst benchmark implies
