device: zcu102
launch: {grid: 128, block: 256, shared_bytes: 2048}
args:
  signal: {count: 65536}
  coefficients: {count: 65536, fill: zeros}
design: {unroll: 2, partition: 4}
