# The study of docs/studies.md.
device: zcu102
budget: 0.45
launch: {grid: [16, 16], block: [16, 16]}
args:
  A: {count: 65536}
  B: {count: 65536}
  C: {count: 65536, fill: zeros}
  n: 256
design: {ping_pong: true}
sweep:
  design.cores: [1, 2, 3, 4, 6, 8]
  design.unroll: [1, 2, 4, 8, 16, 32]
  design.partition: [1, 2, 4, 8, 16]
