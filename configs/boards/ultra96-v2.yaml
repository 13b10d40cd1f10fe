# Ultra96-V2 with its LPDDR4 (PS) memory. Source of the channels and the rate: Xilinx/XilinxBoardStore.
part: xczu3eg-sbva484-1-i
clock_mhz: 150
flow: vitis
memory:
  dram: LPDDR4-1066-x16
  channels: 1
  channel_bits: 32
  rate_mts: 1066
  ports: 4  # the HP ports, as in kmanev/ZynqUSp-AXI-Speedtest
  port_bits: 128
  latency_ns: 210  # assumed: about the U200's
  efficiency: 0.65  # assumed: the ZCU102's, which has the same controller
