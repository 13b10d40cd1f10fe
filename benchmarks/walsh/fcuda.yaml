device: vc709
launch: {grid: 128, block: 256}
args:
  data: {count: 65536}
