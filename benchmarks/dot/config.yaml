device: zcu102
launch: {grid: 4, block: 256}
args:
  a: {count: 1000000}
  b: {count: 1000000}
  shares: {count: 4, fill: zeros}
  n: 1000000
design: {unroll: 4, partition: 4, ping_pong: true}
