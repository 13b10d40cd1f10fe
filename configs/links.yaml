# How a host reaches a board: the rate of its copies in GB/s, and the microseconds that each copy and each launch add.
# The config's `link` takes the same four keys.
#
# PCIe Gen3 x16 has the rates that `xbutil validate` measures in AMD's Vitis tutorials (XD099, "Determine the Maximum
# Achievable Throughput"). Its copy_us follows from the 4.7 MB/s at which a U200 takes 64-byte buffers in
# Xilinx/Vitis_Accel_Examples (host_global_bandwidth). The other PCIe links are scaled by their raw rates.
# ASSUMED: every launch_us, and all figures of the chips whose ARM cores copy within their own DRAM.
PCIe Gen3 x16:
  boards: [u50, u55c, u200, u250, u280, aws-f1, pac-d5005]
  link: &gen3x16 {to_device_gbps: 9, from_device_gbps: 12, copy_us: 13, launch_us: 40}
PCIe Gen4 x8:
  boards: [vck5000]
  link: *gen3x16
PCIe Gen3 x8:
  boards: [vc709, pac-a10]
  link: {to_device_gbps: 4.5, from_device_gbps: 6, copy_us: 13, launch_us: 40}
PCIe Gen2 x8:
  boards: [vc707, de5-net]
  link: {to_device_gbps: 2.3, from_device_gbps: 3, copy_us: 13, launch_us: 40}
the 64-bit ARM cores:
  boards: [ultra96-v2, kv260, zcu102, zcu104, vck190]
  link: {to_device_gbps: 2, from_device_gbps: 2, copy_us: 5, launch_us: 40}
the 32-bit ARM cores:
  boards: [pynq-z2, zc706]
  link: {to_device_gbps: 0.4, from_device_gbps: 0.4, copy_us: 5, launch_us: 40}
