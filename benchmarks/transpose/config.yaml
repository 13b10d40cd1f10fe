device: u200
launch: {grid: [16, 16], block: [32, 32]}
args:
  in: {count: 262144, fill: iota}
  out: {count: 262144, fill: zeros}
  n: 512
design:
  unroll: 8
  banking: arbitrated
  arrays:
    tile: {partition: {type: cyclic, factor: 8, dim: flat}}
