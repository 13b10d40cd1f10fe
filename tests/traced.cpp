#include "tests/traced.h"

#include <limits>

#include "cli/run.h"

namespace fsim::test {
namespace {

std::string run_traced(const Scenario& scenario, const std::string& source, const Overrides& overrides, bool exact) {
  Warnings warnings;
  return run({.sources = {scenario.path(source)},
              .config = scenario.path("config.yaml"),
              .overrides = overrides,
              .execution = {exact},
              .trace = scenario.path("run.fsim")},
             warnings)
      .json;
}

}  // namespace

Traced::Traced(const Scenario& scenario, const std::string& source, const Overrides& overrides, bool exact)
    : report(run_traced(scenario, source, overrides, exact)), reader(scenario.path("run.fsim")) {}

trace::TrackId Traced::track(const std::string& path) const {
  for (trace::TrackId id = 0; id < count_of(reader.contents().tracks); ++id) {
    if (reader.contents().path_of(id) == path) return id;
  }
  FAIL("there is no track " << path);
  return kNone;
}

std::vector<trace::Event> Traced::events(trace::TrackId track) const {
  return reader.events(track, whole(), std::numeric_limits<int>::max());
}

Overrides small_matmul(const Overrides& more) {
  Overrides all{"launch.grid=[4, 4]", "args.n=64", "design.cores=4"};
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

Failure failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return {static_cast<int>(error.code()), error.what()};
  }
  FAIL("there was no error");
  return {};
}

}  // namespace fsim::test
