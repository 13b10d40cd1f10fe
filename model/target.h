// The Target: chip, board, clock and HLS tool. Every figure in it comes from a data file in configs/.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/numeric.h"

namespace fsim {

struct Resources {
  std::int64_t bram18k = 0;
  std::int64_t dsp = 0;
  std::int64_t lut = 0;
  std::int64_t ff = 0;
  std::int64_t uram = 0;

  Resources& operator+=(const Resources& other) {
    *this = {bram18k + other.bram18k, dsp + other.dsp, lut + other.lut, ff + other.ff, uram + other.uram};
    return *this;
  }
  Resources operator*(std::int64_t count) const {
    return {bram18k * count, dsp * count, lut * count, ff * count, uram * count};
  }
};

struct ResourceKind {
  const char* key;
  const char* title;
  std::int64_t Resources::* count;
};
constexpr std::array<ResourceKind, 5> kResourceKinds{{{"bram18k", "BRAM18K", &Resources::bram18k},
                                                      {"dsp", "DSP", &Resources::dsp},
                                                      {"lut", "LUT", &Resources::lut},
                                                      {"ff", "FF", &Resources::ff},
                                                      {"uram", "URAM", &Resources::uram}}};

struct BlockShape {
  std::int64_t words = 0;
  int bits = 0;
};

struct Family {
  std::string name;
  std::vector<std::string> like;  // whose operator rows stand in for missing ones, best first
  double logic_delay = 1;         // relative, to scale such rows
  std::int64_t lutram_bits = 0;   // a smaller memory is built from LUTs
  bool wide_dual_port = false;    // reports count a block as 36 bits wide however its ports are used
  bool prefers_uram = false;      // for a RAM that fills most of one URAM in depth
  bool cascades_bram = false;     // deep memories are chains of wide blocks, not rows of narrow ones
  bool is_intel = false;
  std::vector<BlockShape> block_shapes;  // of an Intel family's RAM blocks, the widest first
};

struct Part {
  std::string name;
  Family family;
  std::string speed;
  std::optional<Resources> capacity;  // unknown for a chip with no entry
};

// In DRAM clocks.
struct DramTiming {
  int device_bits = 0;
  int cl = 0;
  int rcd = 0;
  int rp = 0;
  int ras = 0;
  int rfc = 0;
  int refi = 0;
  int wtr = 0;
  int wr = 0;
  int rrd = 0;
  int faw = 0;
  int banks = 0;
  int page_bytes_per_device = 0;
  int burst_length = 0;
};

struct Board {
  std::string name;
  int channels = 1;
  int channel_bits = 64;
  double rate_mts = 0;
  DramTiming dram;
  int ports = 1;  // between the fabric and the memory system
  int port_bits = 64;
  double port_mhz = 0;    // 0: they run on the kernel's clock
  double latency_ns = 0;  // of a round trip, without the DRAM's own time
  double write_latency_ns = 0;
  Cycles write_gap = 0;   // the least that a port leaves between write bursts
  double efficiency = 1;  // the share of the peak rate that the controller reaches, before refresh and rows
};

struct OperatorRow {
  std::string tool;
  double version = 0;
  std::string family;
  std::string speed;
  double usable_ns = 0;  // 0: the same at any clock
  int bits = 0;
  int latency = 0;
  double delay_ns = 0;  // 0: not known
  std::optional<Resources> area;
};

// What a tool does unasked; configs/tools.yaml explains each.
struct Habits {
  std::int64_t pipeline_trips = 0;
  std::int64_t unroll_trips = 0;
  std::int64_t inline_operations = 0;
  std::int64_t register_words = 0;
  std::int64_t constant_extent = 0;
  std::int64_t partition_accesses = 0;
  std::int64_t replicated_reads = 0;
  std::int64_t fifo_depth = 0;

  bool pipeline_modules = false;
  bool inlines_pipelines = false;
  bool hoists_loads = false;
  bool partitions_for_reads = false;
  bool bypasses_ram = false;
  bool flattens_reductions = false;
  bool flattens_bursts = false;
  bool flattens_arithmetic = false;
  bool flattens_additions = false;
  bool overruns_clock = false;
  bool counts_two_ports = false;
  bool selects_first_value = false;
  bool registers_multiply_add = false;
  bool registers_multiply = false;

  std::int64_t array_fifo_depth = 0;  // 0: the size of the array
  bool streams_arrays = false;        // between dataflow processes
  bool pointers_are_masters = false;
  bool port_for_each_pointer = false;

  std::int64_t arbitrated_reads = 0;  // 0: it does not arbitrate banks unless asked
  bool overlaps_outer_loops = false;
  bool overlaps_blocks = false;
  bool shifts_in_ram = false;

  bool unsafe_math = false;
};

struct Tool {
  std::string name;  // vitis, vivado or intel
  double version = 0;
  // The states that the scheduler gives a request and a response, and the time that co-simulation's memory takes. All
  // include axi_latency, the first two at least 1 of it.
  Cycles axi_latency = 0;
  Cycles read_request = 0;
  Cycles write_response = 0;
  Cycles cosim_read = 0;
  Cycles cosim_write = 0;
  Cycles write_gap = 0;             // that an adapter leaves between write bursts
  Cycles pipeline_overhead = 0;     // to enter and leave a pipelined loop
  int port_bits = 0;                // 0: as wide as the data
  std::array<int, 2> port_burst{};  // reading, then writing
  std::array<int, 2> port_outstanding{};
  int gathered_requests = 0;  // the most that a load-store unit makes one burst of; 0 if it builds no such units
  std::map<int, Resources> adapters;  // by the width of a port, or of a load-store unit
  enum class Buffers : std::uint8_t { None, Narrow, Both, Read };
  Buffers adapter_buffers = Buffers::Both;
  Resources control_block;
  Resources control_per_word;                                               // for each 32 bits of arguments
  std::vector<std::string> unreported;                                      // operators that its reports count as free
  std::map<std::string, std::map<std::string, Resources>> implementations;  // that bind_op names, by operator
  Habits habits;

  [[nodiscard]] bool is_intel() const { return name == "intel"; }
  // Of a port with its own latency.
  [[nodiscard]] Cycles beyond_default(Cycles latency) const {
    return std::max<Cycles>(latency, 1) - std::max<Cycles>(axi_latency, 1);
  }
};

enum class MemoryMode : std::uint8_t { Board, Cosim, Ideal };

enum class CountMode : std::uint8_t { Executed, Report };

struct Target {
  Part part;
  std::optional<Board> board;
  double clock_ns = 10;
  double usable_ns = 10;  // the period less its uncertainty
  Tool tool;
  MemoryMode memory = MemoryMode::Cosim;
  CountMode count = CountMode::Executed;
  double budget = 0.8;
  std::map<std::string, std::vector<OperatorRow>> operators;
  std::map<std::string, std::vector<std::string>> maths;  // function → the operators that stand for it, in series
  std::map<std::string, double> logic_delays;             // by family
};

}  // namespace fsim
