#include "model/recurrence.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/howard_cycle_ratio.hpp>
#include <boost/graph/strong_components.hpp>

#include <algorithm>

namespace fsim {
namespace {

struct Weights {
  double cycles = 0;
  double distance = 0;
};
using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Weights>;

}  // namespace

Recurrence tightest_recurrence(const Problem& problem) {
  if (std::ranges::none_of(problem.dependences, [](const auto& one) { return one.distance > 0; })) return {};
  Graph whole(problem.operations.size());
  for (const Problem::Dependence& one : problem.dependences) boost::add_edge(one.from, one.to, whole);
  std::vector<int> component(problem.operations.size());
  boost::strong_components(whole, component.data());

  // Howard's algorithm needs a way on from every vertex, so it gets only the edges that lie on cycles.
  Graph cycles;
  std::vector<int> operation_of;
  std::vector<int> vertex_of(problem.operations.size(), kNone);
  const auto vertex = [&](int operation) {
    if (vertex_of[operation] == kNone) {
      vertex_of[operation] = static_cast<int>(boost::add_vertex(cycles));
      operation_of.push_back(operation);
    }
    return vertex_of[operation];
  };
  for (const Problem::Dependence& one : problem.dependences) {
    if (component[one.from] != component[one.to]) continue;
    const int from = vertex(one.from);
    const Weights weights{static_cast<double>(one.gap.value_or(problem.operations[one.from].latency)),
                          static_cast<double>(one.distance)};
    boost::add_edge(from, vertex(one.to), weights, cycles);
  }
  if (operation_of.empty()) return {};

  std::vector<Graph::edge_descriptor> critical;
  boost::maximum_cycle_ratio(cycles, boost::get(boost::vertex_index, cycles), boost::get(&Weights::cycles, cycles),
                             boost::get(&Weights::distance, cycles), &critical);
  Recurrence tightest;
  Weights total;
  for (const auto& edge : critical) {
    tightest.operations.push_back(operation_of[boost::source(edge, cycles)]);
    total = {total.cycles + cycles[edge].cycles, total.distance + cycles[edge].distance};
  }
  if (total.distance > 0) {
    tightest.ii =
        static_cast<int>(ceil_div(static_cast<std::int64_t>(total.cycles), static_cast<std::int64_t>(total.distance)));
  }
  std::ranges::sort(tightest.operations);
  return tightest;
}

}  // namespace fsim
