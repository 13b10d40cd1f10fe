device: zcu102
launch: {grid: [16, 16], block: [16, 16]}
args:
  A: {count: 65536}
  B: {count: 65536}
  C: {count: 65536, fill: zeros}
  n: 256
design: {cores: 2, unroll: 8, partition: 2, ping_pong: true}
