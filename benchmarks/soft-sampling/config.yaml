codesign: {cores: [1, 8], cache_kb: [8, 64], banks: [1, 8]}
# Only the software is compared, so one hardware design will do.
design: {cores: 1, unroll: 1, partition: 1, pipeline: threads, ping_pong: false, port: {bits: 32}}
