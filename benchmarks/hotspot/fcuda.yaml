device: vc709
launch: {grid: [19, 19], block: [16, 16]}
args:
  before: {count: 65536, min: 320, max: 340}
  power: {count: 65536}
  after: {count: 65536, fill: zeros}
  size: 256
  step: 0.25
  across: 0.5
  down: 0.125
  ambient: 300
