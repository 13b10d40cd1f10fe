# The soft processor of `fsim codesign`: a 32-bit, five-stage, in-order core like MicroBlaze, with a single-precision
# FPU. The config's `codesign.core` takes the same keys.
#
# NOT VALIDATED: no time from these figures has been compared with hardware. Each has a source, or is marked ASSUMED.
#   UG984     AMD's MicroBlaze Processor Reference Guide, for the five-stage pipeline
#   GCC       the latencies from result to use in GCC's microblaze.md. ASSUMED: every result is needed at once
#   FPU       Xilinx's web page on the FPU of MicroBlaze v7
#   FASTCUDA  the synthesis results in Peque/fastcuda, commit 071c849
cycles:
  alu: 1                 # GCC
  shift: 2               # GCC
  multiply: 3            # GCC
  divide: 34             # UG984 2024.2
  load: 3                # GCC; from the scratchpad
  store: 1               # GCC; to the scratchpad
  branch: 2              # UG984 2018.2, for one that is taken with a delay slot. ASSUMED for every test
  select: 3              # ASSUMED: a branch and a move
  float_add: 4           # UG984 2026.1
  float_multiply: 4      # UG984 2026.1
  float_divide: 28       # UG984 2026.1
  float_compare: 1       # FPU
  to_float: 5            # UG984 2026.1
  to_integer: 4          # UG984 2026.1
  change_precision: 20   # ASSUMED: to or from half or double, in software
  atomic: 4              # ASSUMED: what a reservation and its test add to a global load and store, with no retry
  thread_loop: 3         # ASSUMED: an addition and a branch for each thread between two barriers
  block: 40              # ASSUMED: to take the next block, under a mutex
  launch: 500            # ASSUMED: to wake the cores and to join them
  axi_lite: 10           # ASSUMED: one read or write of an accelerator's register

# How many times longer an operation on 64 bits takes.
wide:
  integer: 3             # ASSUMED
  float: 40              # ASSUMED for double, in software. FPU gives this ratio for single precision in software

# Cycles in single precision, or on 32 bits. Any other function is its chain of operators in maths.yaml.
functions:
  sqrt: 27               # UG984 2026.1
  exp: 80                # ASSUMED
  log: 80                # ASSUMED
  fabs: 1                # ASSUMED
  copysign: 3            # ASSUMED
  ctlz: 1                # ASSUMED
  cttz: 5                # ASSUMED
  ctpop: 20              # ASSUMED
  bitreverse: 24         # ASSUMED

# The shared data cache. ASSUMED: it writes back, allocates on a write, evicts the least recently used line, and hashes
# its sets to its banks.
cache:
  line_bytes: 64         # UG984: the longest line
  ways: 4                # ASSUMED
  hit_cycles: 5          # ASSUMED: a load or a store of one word, through the crossbar
  bank_cycles: 2         # ASSUMED: for which a hit holds its bank
  port_bits: 128         # ASSUMED: of each bank's AXI master

scratchpad:
  stack_bytes: 1024      # ASSUMED

# The RAMs of the data cache and of the scratchpads are counted from their sizes, and come on top.
area:
  # LUTs and FFs: UG984's "maximum performance" preset on Artix-7, which is ASSUMED to have the FPU and the divider.
  # ASSUMED: the DSPs, and the RAM of an 8 KB instruction cache that never misses.
  core: {lut: 4106, ff: 3208, dsp: 5, bram18k: 6}
  # ASSUMED: the controller of one bank, and its AXI master.
  bank: {lut: 900, ff: 1000}
  # For each pair of a core and a bank. FASTCUDA: 1,397 LUTs for 8 ports by 8, and 5,640 for 16 by 16.
  crosspoint: {lut: 22}
  # ASSUMED: the AXI-Lite bus, a timer and a mutex.
  system: {lut: 600, ff: 600}
