# ZCU102 with its DDR4 (PS) memory. Source of the channels and the rate: Xilinx/XilinxBoardStore.
part: xczu9eg-ffvb1156-2-e
clock_mhz: 200
flow: vitis
memory:
  dram: DDR4-2133-x8
  channels: 1
  channel_bits: 64
  rate_mts: 2133
  ports: 4  # the HP ports, as in kmanev/ZynqUSp-AXI-Speedtest
  port_bits: 128
  latency_ns: 210  # assumed: about the U200's
  efficiency: 0.65  # fitted to kmanev/ZynqUSp-AXI-Speedtest, with several ports at work
