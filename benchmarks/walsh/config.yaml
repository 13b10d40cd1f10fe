device: zcu102
kernel: walsh<512>
launch: {grid: 128, block: 256}
args:
  data: {count: 65536}
design: {cores: 2, ping_pong: true}
