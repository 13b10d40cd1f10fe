device: vc709
launch: {grid: [8, 8], block: [16, 16]}
args:
  atoms: {min: 0.5, max: 12}
  potential: {count: 16384, fill: zeros}
  chunk_atoms: 64
  spacing: 0.1
