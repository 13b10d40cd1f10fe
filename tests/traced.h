// A Scenario's run with --trace, and its file read back.
#pragma once

#include <functional>

#include "report/trace/trace_reader.h"
#include "tests/scenario.h"

namespace fsim::test {

struct Traced {
  // Writes run.fsim in the scenario's folder, where `source` is. Settings of Scenario::set() do not count.
  Traced(const Scenario& scenario, const std::string& source, const Overrides& overrides = {}, bool exact = false);

  [[nodiscard]] trace::Range whole() const { return {0, reader.contents().cycles}; }
  // Fails the test if there is none.
  [[nodiscard]] trace::TrackId track(const std::string& path) const;
  [[nodiscard]] std::vector<trace::Event> events(trace::TrackId track) const;

  std::string report;  // as JSON
  trace::Reader reader;
};

// The tiled matmul of the benchmarks, at a quarter of its width and on four cores.
Overrides small_matmul(const Overrides& more = {});

// Fails the test unless `action` throws an Error.
Failure failure_of(const std::function<void()>& action);

}  // namespace fsim::test
