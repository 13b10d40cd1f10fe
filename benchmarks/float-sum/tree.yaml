device: pac-a10
kernel: tree
launch: {global: 1048576, local: 256}
args:
  n: 1048576
  x: {count: 1048576}
  sum: {count: 4096}
