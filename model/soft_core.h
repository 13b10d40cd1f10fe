// The soft multi-core that runs the host code, and the kernels that get no hardware.
#pragma once

#include <map>
#include <string>

#include "model/kernel.h"
#include "model/target.h"

namespace fsim {

// configs/soft-core.yaml explains each figure.
struct SoftCore {
  static constexpr int kWordBytes = 4;

  struct Costs {
    Cycles alu = 0;
    Cycles shift = 0;
    Cycles multiply = 0;
    Cycles divide = 0;
    Cycles load = 0;
    Cycles store = 0;
    Cycles branch = 0;
    Cycles select = 0;
    Cycles float_add = 0;
    Cycles float_multiply = 0;
    Cycles float_divide = 0;
    Cycles float_compare = 0;
    Cycles to_float = 0;
    Cycles to_integer = 0;
    Cycles change_precision = 0;
    Cycles atomic = 0;
    Cycles thread_loop = 0;
    Cycles block = 0;
    Cycles launch = 0;
    Cycles axi_lite = 0;
  };

  Costs cycles;
  std::int64_t wide_integer = 1;
  std::int64_t wide_float = 1;
  std::map<std::string, Cycles> functions;

  std::int64_t line_bytes = 0;
  std::int64_t ways = 0;
  Cycles hit_cycles = 0;
  Cycles bank_cycles = 0;
  std::int64_t port_bits = 0;
  std::int64_t stack_bytes = 0;

  Resources core_area;
  Resources bank_area;
  Resources crosspoint_area;
  Resources system_area;
};

// What the search chooses. The sizes are powers of two, and a bank has at least one set.
struct Processor {
  int cores = 1;
  int cache_kb = 1;
  int banks = 1;

  [[nodiscard]] std::int64_t cache_bytes() const { return std::int64_t{cache_kb} << 10; }
};

Resources processor_area(const Processor& processor, std::int64_t scratchpad_kb, const SoftCore& core,
                         const Family& family);

// To write an accelerator's arguments over AXI-Lite, start it, and read that it is done.
Cycles handshake_cycles(const Kernel& kernel, const SoftCore& core);

}  // namespace fsim
