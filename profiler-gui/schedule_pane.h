// A loop of a run: its schedule, and what limits it.
#pragma once

#include <QPushButton>

#include "profiler-gui/layouts.h"
#include "profiler-gui/schedule_chart.h"
#include "profiler-gui/summary.h"

namespace fsim::viewer {

class SchedulePane : public QWidget {
 public:
  // It opens with the pipelined loop that takes longest.
  SchedulePane(const Run& run, const ShowLine& show_line);

  // Chooses the loop at this place, if there is one.
  void show_loop_at(trace::Place place);

 private:
  void show_loop();

  const Run& run_;
  QComboBox* loops_ = chooser("loops");
  QLabel* limit_ = plain_label();
  QPushButton* only_critical_ = new QPushButton("Only what sets II");
  ScheduleChart* chart_;
};

}  // namespace fsim::viewer
