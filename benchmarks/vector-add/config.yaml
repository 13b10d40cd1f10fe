device: zcu102
launch: {grid: 977, block: 1024}
args:
  a: {count: 1000000}
  b: {count: 1000000}
  sum: {count: 1000000, fill: zeros}
  n: 1000000
design: {unroll: 4, partition: 4, ping_pong: true}
