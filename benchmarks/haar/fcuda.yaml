device: vc709
launch: {grid: 128, block: 256}
args:
  signal: {count: 65536}
  coefficients: {count: 65536, fill: zeros}
