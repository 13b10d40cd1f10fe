#include "model/load_store_units.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace fsim {
namespace {

using Accesses = std::vector<OperationId>;

std::int64_t burst_bytes(const Port& port, bool writes) {
  return std::int64_t{port.burst.at(writes ? 1 : 0)} * port.bytes;
}

class UnitBuilder {
 public:
  explicit UnitBuilder(Hardware& hardware) : hardware_(hardware) {}

  void run() {
    if (!hardware_.is_hls()) join_siblings(hardware_.plan);
    for (const Body& body : hardware_.bodies) {
      if (hardware_.is_hls()) join(body.operations);
      if (!hardware_.is_hls() || !hardware_.program.modules[body.module].is_copy) count_units(body);
    }
  }

 private:
  Port& port_of(const Operation& access) { return hardware_.ports[hardware_.memories[access.memory].port]; }

  // The same threads make the accesses that stand side by side in the plan, unless some leave the loop in between.
  void join_siblings(const Steps& steps) {
    Accesses siblings;
    for (const Step& step : steps) {
      std::ranges::copy(step.operations, std::back_inserter(siblings));
      if (step.kind != Step::Kind::Access && step.kind != Step::Kind::Branch) join(std::exchange(siblings, {}));
      join_siblings(step.body);
    }
    join(siblings);
  }

  // The lowest of each run of consecutive accesses makes the request for them all.
  void join(const Accesses& together) {
    using Kind = std::tuple<BodyId, MemoryId, bool, int, OperationId, std::vector<Linear::Term>>;
    std::map<Kind, std::set<std::pair<std::int64_t, OperationId>>> sorted;
    for (const OperationId id : together) {
      if (id == kNone) continue;
      const Operation& access = hardware_.operations[id];
      if (!access.live || !is_access(access.code) || !hardware_.has_units(access.memory)) continue;
      const Linear& offset = hardware_.offset_of(access);
      sorted[{access.body, access.memory, access.writes(), access.lane, access.guard, offset.terms}].emplace(
          offset.constant, id);
    }
    for (const auto& [kind, accesses] : sorted) {
      Operation* leader = nullptr;
      for (const auto& [constant, id] : accesses) {
        Operation& access = hardware_.operations[id];
        const bool follows = leader != nullptr &&
                             constant == hardware_.offset_of(*leader).constant + leader->request_bytes &&
                             leader->request_bytes < burst_bytes(port_of(access), access.writes());
        if (!follows) leader = &access;
        leader->request_bytes = (follows ? leader->request_bytes : 0) + access.type.bytes();
      }
    }
  }

  // Lanes whose requests are consecutive share a unit.
  void count_units(const Body& body) {
    std::multimap<std::tuple<MemoryId, bool, Linear>, const Operation*> sorted;
    for (const OperationId id : body.operations) {
      const Operation& access = hardware_.operations[id];
      if (access.request_bytes > 0)
        sorted.emplace(std::tuple{access.memory, access.writes(), hardware_.offset_of(access)}, &access);
    }
    while (!sorted.empty()) {
      auto [key, access] = std::pair<std::tuple<MemoryId, bool, Linear>, const Operation*>(*sorted.begin());
      sorted.erase(sorted.begin());
      int& bytes = port_of(*access).unit_bytes.emplace_back(access->request_bytes);
      while (access->lane != kNone) {
        std::get<Linear>(key).constant += access->request_bytes;
        const auto [first, end] = sorted.equal_range(key);
        const auto next =
            std::find_if(first, end, [&](const auto& one) { return one.second->lane == access->lane + 1; });
        if (next == end) break;
        access = next->second;
        bytes += access->request_bytes;
        sorted.erase(next);
      }
    }
  }

  Hardware& hardware_;
};

std::string describe_units(const Port& port) {
  std::map<int, int> by_width;
  for (const int bytes : port.unit_bytes) ++by_width[bytes];
  std::vector<std::string> kinds;
  kinds.reserve(by_width.size());
  for (const auto& [bytes, count] : by_width) kinds.push_back(fmt::format("{} of {} bits", count, bytes * 8));
  return fmt::format("{} has {}", port.buffers.front(), fmt::join(kinds, ", "));
}

}  // namespace

void build_load_store_units(Hardware& hardware, const Design& design, const Tool& tool) {
  for (Port& port : hardware.ports) {
    port.gathered_requests = tool.gathered_requests;
    port.bytes = design.port_bits.value_or(tool.port_bits) / 8;
  }
  UnitBuilder(hardware).run();
  // Each unit has a buffer of its own.
  std::vector<std::string> listed;
  for (Port& port : hardware.ports) {
    for (int& outstanding : port.outstanding) outstanding *= std::max(count_of(port.unit_bytes), 1);
    if (!port.unit_bytes.empty()) listed.push_back(describe_units(port));
  }
  if (!listed.empty()) hardware.assumptions.push_back(fmt::format("Load-store units: {}.", fmt::join(listed, "; ")));
}

Gathering::Gathering(const Port& port, bool writes, std::int64_t offset, int bytes)
    : port_(&port), most_bytes_(burst_bytes(port, writes)), start_(offset), end_(offset + bytes) {}

// A burst grows only upward, and by no more than the next beat; within one beat, the order does not matter.
bool Gathering::take(std::int64_t offset, int bytes, bool is_new) {
  if (is_new && requests_ == port_->gathered_requests) return false;
  if (offset < start_ - port_->bytes || offset >= end_ + port_->bytes) return false;
  const std::int64_t start = std::min(start_, offset);
  const std::int64_t end = std::max(end_, offset + bytes);
  if (end - start > (offset < start_ ? port_->bytes : most_bytes_)) return false;
  std::tie(start_, end_) = std::pair{start, end};
  requests_ += is_new ? 1 : 0;
  return true;
}

}  // namespace fsim
