device: zcu102
launch: {grid: [8, 8], block: [16, 16]}
args:
  A: {count: 14400}
  B: {count: 14400}
  C: {count: 14400, fill: zeros}
  n: 120
design: {unroll: 4, partition: 4}
