# FPGA families, from public synthesis reports.
#   chips          a pattern for the start of a part's name
#   like           the families whose operator rows stand in for missing ones, best first
#   adder_ns       the delay of a 32-bit adder, which scales those rows
#   lutram_bits    a smaller memory is built from LUTs
#   wide_dual_port the speed grades on which reports count a block as 36 bits wide however its ports are used
#   prefers_uram   the speed grades on which Vitis puts a RAM of 2,049 to 4,096 words in URAM; FITTED
#   cascades_bram  deep memories are chains of wide blocks
zynq7-artix:
  {chips: 'xc7z0(07s|10|12s|14s|15|20)', like: [artix7], adder_ns: 2.55, lutram_bits: 1024, cascades_bram: false}
artix7:
  {chips: 'xc7a\d+t', like: [zynq7-artix], adder_ns: 2.70, lutram_bits: 1024, cascades_bram: false}
spartan7:  # its adder is taken to be Artix-7's
  {chips: 'xc7s\d+', like: [zynq7-artix, artix7], adder_ns: 2.70, lutram_bits: 1024, cascades_bram: false}
zynq7-kintex:  # its adder is taken to be Virtex-7's
  {chips: 'xc7z(030|035|045|100)', like: [virtex7, kintex7, zynq7-artix], adder_ns: 1.51, lutram_bits: 1024, cascades_bram: false}
kintex7:  # likewise
  {chips: 'xc7k\d+t', like: [virtex7, zynq7-artix], adder_ns: 1.51, lutram_bits: 1024, cascades_bram: false}
virtex7:
  {chips: 'xc7v[xh]?\d+t', like: [kintex7, zynquplus, zynq7-artix], adder_ns: 1.51, lutram_bits: 1024, cascades_bram: false}
zynquplus:
  {chips: 'xc(zu\d+(cg|eg|ev|dr|teg)|k2[46])', like: [virtexuplus], adder_ns: 1.01, lutram_bits: 1024, cascades_bram: true}
virtexuplus:
  chips: 'xc([vk]u\d+p|u\d+)'
  like: [zynquplus]
  adder_ns: 0.88
  lutram_bits: 1024
  lutram_bits_by_speed: {'-2': 4097, '-2L': 4097}
  wide_dual_port: ['-2', '-2L']
  prefers_uram: ['-2', '-2L']
  cascades_bram: true
versal:
  {chips: 'xcv([cemph]\d{4}|80)', like: [virtexuplus, zynquplus], adder_ns: 0.85, lutram_bits: 1024, cascades_bram: true}
# Intel's families. block_shapes are those of an M20K, from the Cyclone 10 GX handbook (683485), and lutram_bits is one
# MLAB. No report gives their adders, which are taken to be those of the AMD family of the same process.
stratix5:
  chips: '5s(gx|gs|gt|e)'
  like: [virtex7, zynq7-artix]
  adder_ns: 1.51
  lutram_bits: 641
  cascades_bram: false
  intel: true
  block_shapes: &m20k
    [{words: 512, bits: 40}, {words: 1024, bits: 20}, {words: 2048, bits: 10}, {words: 4096, bits: 5},
     {words: 8192, bits: 2}, {words: 16384, bits: 1}]
arria10:
  {chips: '10a[xst]\d', like: [zynquplus, virtexuplus], adder_ns: 1.01, lutram_bits: 641, cascades_bram: false,
   intel: true, block_shapes: *m20k}
stratix10:
  {chips: '1s[gxmtd]\d', like: [arria10, virtexuplus, zynquplus], adder_ns: 0.88, lutram_bits: 641, cascades_bram: false,
   intel: true, block_shapes: *m20k}
