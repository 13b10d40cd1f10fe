design: {cores: 2, unroll: 8, partition: 2, ping_pong: true}
