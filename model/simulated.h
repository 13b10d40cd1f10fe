// What the simulation of a launch found.
#pragma once

#include <valarray>
#include <vector>

#include "model/numeric.h"

namespace fsim {

// Sums over cores. Times are in cycles of the kernel's clock.
struct Activity {
  std::valarray<double> task_stall;  // waiting for memory or for arbitrated banks
  std::valarray<double> task_dsp_work;
  std::valarray<double> port_bursts;
  std::valarray<double> port_busy;
  std::valarray<double> link_busy;  // for each port of the board: reading, then writing
  std::valarray<double> channel_busy;

  [[nodiscard]] Activity zeros() const {
    return {task_stall * 0.0, task_dsp_work * 0.0, port_bursts * 0.0,
            port_busy * 0.0,  link_busy * 0.0,     channel_busy * 0.0};
  }

  // Adds what was done between two moments, `times` over.
  void add(const Activity& from, const Activity& to, double times) {
    for (const auto field : {&Activity::task_stall, &Activity::task_dsp_work, &Activity::port_bursts,
                             &Activity::port_busy, &Activity::link_busy, &Activity::channel_busy}) {
      this->*field += (to.*field - from.*field) * times;
    }
  }
};

struct Simulated {
  Cycles cycles = 0;
  bool fast_forwarded = false;
  std::vector<Cycles> core_cycles;  // when each block slot that had work finished
  Activity activity;
  std::vector<double> task_blocked;  // of HLS code: the part of each stall that is spent at FIFOs and buffers
};

}  // namespace fsim
