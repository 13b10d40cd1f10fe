// Does numbered jobs on several cores. SystemC has one simulation in a process, so the workers are forked processes,
// which share all that was executed before.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace fsim {

int available_cores();

// `work` runs in a worker, and gives one line of text. `take` runs in this process, in the order in which jobs end; it
// gets no text for a job that has crashed its worker. If it throws, the workers are stopped. Neighbouring jobs mostly
// go to the same worker.
void run_jobs(std::int64_t jobs, int workers, const std::function<std::string(std::int64_t)>& work,
              const std::function<void(std::int64_t, const std::optional<std::string>&)>& take);

}  // namespace fsim
