device: vc709
launch: {grid: [16, 16], block: [16, 16]}
args:
  A: {count: 65536}
  B: {count: 65536}
  C: {count: 65536, fill: zeros}
  n: 256
