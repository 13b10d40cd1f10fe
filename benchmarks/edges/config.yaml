device: pynq-z2
budget: 0.5
