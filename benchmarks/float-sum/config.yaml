# The three single-work-item kernels: --set kernel=serial, chunks or consecutive.
device: pac-a10
kernel: serial
args:
  n: 1048576
  x: {count: 1048576}
  sum: {count: 1}
