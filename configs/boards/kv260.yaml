# KV260 with its DDR4 (PS) memory. Source of the channels and the rate: Xilinx/XilinxBoardStore.
part: xck26-sfvc784-2LV-c
clock_mhz: 200
flow: vitis
memory:
  dram: DDR4-2400-x16
  channels: 1
  channel_bits: 64
  rate_mts: 2400
  ports: 4  # assumed
  port_bits: 128
  latency_ns: 210  # assumed: about the U200's
  efficiency: 0.65  # assumed: the ZCU102's, which has the same controller
