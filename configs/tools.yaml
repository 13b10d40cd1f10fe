# HLS tools. A version with no profile takes the nearest, and a profile keeps whatever it does not change from those
# before it. Unless a comment says otherwise, the figures are the commonest in public synthesis and schedule reports.
# FITTED marks what was chosen to match the tuning cases; docs/accuracy.md lists them.
tools:
  vitis:
    uncertainty: 0.27      # of the clock period
    pipeline_overhead: 2   # cycles around a pipelined loop
    unreported: [fdiv, fsqrt, fcmp, ddiv, dsqrt, dcmp, fpext, fptrunc, sitofp, sitodp, fptosi]
    versions:
      2020.2:
        # An m_axi request takes read_request or write_response states, plus the port's latency or at least 1.
        read_request: 6
        write_response: 4
        # Cycles of co-simulation, on top of the port's latency, to the first read data and to a write's response. FITTED,
        # from the 12 and 7 of sharc-lab/LightningSim.
        cosim_read: 14
        cosim_write: 9
        write_gap: 4  # cycles between write bursts; FITTED
        # The area of one master, by its width, and which of its buffers a report counts as BRAM: none, both, that for
        # reading, or both but in one block each up to 32 bits (narrow).
        adapter_buffers: narrow
        adapters: {32: {ff: 512, lut: 580}, 512: {ff: 1415, lut: 1585}}
        # What the tool does unasked.
        pipeline_trips: 64            # a nest of more trips is pipelined; a shorter one is unrolled into the loop above
        inline_operations: 200        # a function that is called more than once is inlined up to this size; FITTED
        inlines_pipelines: true       # also if it has a loop with a pipeline pragma; FITTED
        register_words: 4             # a local array up to this size becomes registers
        constant_extent: 64           # a dimension up to this size is split if its index is always a constant
        partition_accesses: 512       # the most reads of a flat array that it partitions for; FITTED
        replicated_reads: 16          # the read ports that it gives such an array instead
        partitions_for_reads: false   # it partitions where only reads collide, and for pipelines of its own making
        fifo_depth: 2
        pipeline_modules: false       # pipelines become modules, so independent ones overlap
        hoists_loads: true            # it moves a load that every trip repeats, and the store of a sum, out of a loop
        bypasses_ram: true            # it hands a stored word to the next trip's load
        flattens_reductions: false    # it flattens a nest whose inner loop starts from a loaded or streamed value
        flattens_bursts: false        # it flattens a nest with a burst for each row
        flattens_arithmetic: true     # it flattens a nest with arithmetic on the inner loop's result
        flattens_additions: false     # also if that is an integer addition; FITTED
        overruns_clock: true          # where a pipeline is asked for, a core feeds itself from its last stage
        selects_first_value: false    # a pipeline's variables pass a multiplexer before their first use; FITTED
        counts_two_ports: false       # a report sizes every RAM as true dual-port
        registers_multiply_add: true  # a DSP's multiply-add takes four stages at any clock
        registers_multiply: true      # and so does a product that one DSP holds
      2021.1:
        pipeline_modules: true
        inlines_pipelines: false
        counts_two_ports: true
      2022.1:
        adapter_buffers: none
        counts_two_ports: false
        adapters: {32: {ff: 718, lut: 1318}, 512: {ff: 4567, lut: 8001}}
      2023.1:
        adapter_buffers: both
        read_request: 7
        cosim_read: 12
        cosim_write: 7
        write_gap: 2
        adapters: {32: {ff: 830, lut: 694}, 512: {ff: 3521, lut: 2695}}
        partitions_for_reads: true
        registers_multiply: false
        flattens_bursts: true
        flattens_additions: true
      2024.1:
        flattens_reductions: true
        inlines_pipelines: true
        selects_first_value: true
      2025.1:
        adapter_buffers: read
        write_gap: 0
        adapters: {32: {ff: 671, lut: 637}, 512: {ff: 3521, lut: 2695}}
  vivado:
    uncertainty: 0.125
    pipeline_overhead: 2
    versions:
      2015.2:
        adapter_buffers: none
        counts_two_ports: false
        constant_extent: 64
        read_request: 6
        write_response: 4
        cosim_read: 12
        cosim_write: 7
        write_gap: 4
        # No report shows a wide adapter of Vivado HLS; those figures are Vitis HLS 2020.2's.
        adapters: {32: {ff: 548, lut: 700}, 512: {ff: 1415, lut: 1585}}
        pipeline_trips: 0
        inline_operations: 200
        register_words: 4
        partition_accesses: 0
        replicated_reads: 0
        partitions_for_reads: false
        fifo_depth: 2
        pipeline_modules: false
        inlines_pipelines: true
        hoists_loads: false
        bypasses_ram: false
        flattens_reductions: false
        flattens_bursts: true
        flattens_arithmetic: false
        flattens_additions: false
        overruns_clock: false
        selects_first_value: false
        registers_multiply_add: false
        registers_multiply: false
      2017.4:
        adapter_buffers: narrow
        adapters: {32: {ff: 512, lut: 580}, 512: {ff: 1415, lut: 1585}}
  # Intel's FPGA SDK for OpenCL, as its Best Practices Guide (683521) describes it. No report stands behind any of it.
  intel:
    uncertainty: 0  # it sets the clock after placement, so the period given is the one achieved
    pipeline_overhead: 1
    versions:
      21.4:
        # The flow's latency is all that the schedule allows. With no board, memory answers within it.
        read_request: 0
        write_response: 0
        cosim_read: 0
        cosim_write: 0
        write_gap: 0
        # The logic of one load-store unit, by its width; an estimate.
        adapters: {32: {ff: 2000, lut: 500}, 512: {ff: 3500, lut: 900}}
        adapter_buffers: both
        # It banks local memory as the accesses need, and arbitrates what may still collide. A bank serves one write and
        # this many reads, as a double-pumped block does.
        arbitrated_reads: 3
        overlaps_blocks: true       # several work-groups are in a compute unit's pipeline at once
        overlaps_outer_loops: true  # it pipelines a loop that has loops inside it, and so flattens none
        shifts_in_ram: true         # the long stretches of a shift register are RAM
        pipeline_trips: 1
        inline_operations: 1000000000
        inlines_pipelines: true
        register_words: 16
        constant_extent: 65536      # so that a shift register is one
        partition_accesses: 512
        replicated_reads: 64
        partitions_for_reads: true
        fifo_depth: 2
        pipeline_modules: false
        hoists_loads: true
        bypasses_ram: false
        flattens_reductions: false
        flattens_bursts: false
        flattens_arithmetic: false
        flattens_additions: false
        overruns_clock: true
        selects_first_value: false
        counts_two_ports: false
        registers_multiply_add: true
        registers_multiply: true

# The defaults of AMD's UG1399. With port_bits 0, a port is as wide as its data. With masters, every pointer is an m_axi
# port and every scalar is in the AXI-Lite block.
flows:
  vivado: {axi_latency: 0, port_bits: 0, burst: 16, outstanding: 16, masters: false}
  vitis: {axi_latency: 64, port_bits: 512, burst: 16, outstanding: 16, masters: true}
  # The latency, the width and the burst are those of the Arria 10 card's board_spec.xml (abelardojarab/opencl-bsp), and
  # gathered_requests is MAX_THREADS in the SDK's module lsu_bursting_read. outstanding, which is for each load-store
  # unit, is an estimate: it fills one row of M20K blocks.
  intel: {axi_latency: 240, port_bits: 512, burst: 16, outstanding: 32, masters: true, gathered_requests: 64}

# The AXI-Lite block, and what each 32 bits of arguments add to it.
control_block: {ff: 36, lut: 40}
control_per_word: {ff: 35, lut: 64}

# What bind_op can ask of a floating-point core: its DSPs, from AMD's PG060, and an estimate of the LUTs that replace
# those it gives up.
implementations:
  fadd: {fulldsp: {dsp: 2}, fabric: {lut: 190}}
  fmul: {maxdsp: {dsp: 3}, fulldsp: {dsp: 2, lut: 20}, meddsp: {dsp: 1, lut: 170}, fabric: {lut: 500}}
  dadd: {fulldsp: {dsp: 3}, fabric: {lut: 60}}
  dmul: {maxdsp: {dsp: 11}, fulldsp: {dsp: 10, lut: 30}, meddsp: {dsp: 9, lut: 110}, fabric: {lut: 2100}}
