# HLS tools. A version with no profile takes the nearest. Unless a comment says otherwise, the figures are the
# commonest in public synthesis and schedule reports of that version.
tools:
  vitis:
    uncertainty: 0.27      # of the clock period
    pipeline_overhead: 2   # cycles around a pipelined loop
    unreported: [fdiv, fsqrt, fcmp, ddiv, dsqrt, dcmp, fpext, fptrunc, sitofp, sitodp, fptosi]
    # An m_axi request takes read_request or write_response states, plus the flow's axi_latency or at least 1.
    # adapters gives the area of one master, by its width.
    versions:
      2020.2:
        read_request: 6
        write_response: 4
        adapters: {32: {bram18k: 2, ff: 512, lut: 580}, 512: {bram18k: 30, ff: 1415, lut: 1585}}
      2022.1:
        read_request: 6
        write_response: 4
        adapters: {32: {ff: 718, lut: 1318}, 512: {ff: 4567, lut: 8001}}
      2023.2:
        read_request: 7
        write_response: 4
        adapters: {32: {bram18k: 4, ff: 830, lut: 694}, 512: {bram18k: 30, ff: 3521, lut: 2695}}
  vivado:
    uncertainty: 0.125
    pipeline_overhead: 2
    versions:
      # No report shows a wide adapter of Vivado HLS; those figures are Vitis HLS 2020.2's.
      2015.2:
        read_request: 6
        write_response: 4
        adapters: {32: {ff: 548, lut: 700}, 512: {bram18k: 30, ff: 1415, lut: 1585}}
      2020.1:
        read_request: 6
        write_response: 4
        adapters: {32: {bram18k: 2, ff: 512, lut: 580}, 512: {bram18k: 30, ff: 1415, lut: 1585}}

# The defaults of AMD's UG1399. With port_bits 0, a port is as wide as its data.
flows:
  vivado: {axi_latency: 0, port_bits: 0, burst: 16, outstanding: 16}
  vitis: {axi_latency: 64, port_bits: 512, burst: 16, outstanding: 16}

# Cycles on top of axi_latency, to the first read data and to a write's response, as sharc-lab/LightningSim has them.
cosim: {read: 12, write: 7}

# The AXI-Lite block, and what each 32 bits of arguments add to it.
control_block: {ff: 36, lut: 40}
control_per_word: {ff: 35, lut: 64}
