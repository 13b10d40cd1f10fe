# The run of docs/viewer.md: its ports saturate, and its banks conflict.
device: zc706
clock_mhz: 100
launch: {grid: [16, 16], block: [16, 16]}
args:
  A: {count: 65536}
  B: {count: 65536}
  C: {count: 65536, fill: zeros}
  n: 256
design: {cores: 4, unroll: 32, partition: 4, ping_pong: true}
