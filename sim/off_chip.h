// What every simulation has: a SystemC context, and AXI ports wired to the memory that the Target names.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "sim/axi_port.h"
#include "sim/memory_system.h"

namespace fsim {

// SystemC elaborates only once in a context, so each simulation gets a new one.
class Context {
 public:
  Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  // Until no process of the current one has more to do.
  static void run();

 private:
  std::unique_ptr<sc_core::sc_simcontext> context_ = std::make_unique<sc_core::sc_simcontext>();
};

// By memory, where a buffer begins. They are dealt round-robin to the channels, and follow each other there on 4 KB
// boundaries.
std::vector<std::uint64_t> place_buffers(const Hardware& hardware, const Target& target);
// The same, for buffers of these sizes. One of kNone bytes is left out.
std::vector<std::uint64_t> place_buffers(const std::vector<std::int64_t>& bytes, const Target& target);

class OffChip {
 public:
  OffChip(const Hardware& hardware, const Target& target, MemoryProbe* probe = nullptr);

  // The ports of one more core.
  std::vector<AxiPort*> add_ports();
  [[nodiscard]] Activity no_activity() const;

 private:
  const Hardware& hardware_;
  const Target& target_;
  MemoryProbe* probe_;
  std::optional<Interconnect> interconnect_;
  std::optional<FixedLatencyMemory> fixed_;
  std::deque<AxiBus> buses_;
  std::deque<AxiPort> ports_;
};

}  // namespace fsim
