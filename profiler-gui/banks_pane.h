// An array of a run: the heat of its banks, and one example of accesses that collide.
#pragma once

#include "profiler-gui/heat_map.h"
#include "profiler-gui/layouts.h"
#include "profiler-gui/summary.h"

namespace fsim::viewer {

class BanksPane : public QWidget {
 public:
  // It opens with the array whose conflicts cost most.
  BanksPane(const Run& run, const ViewState& state, ShowLine show_line);

  // Chooses the array that has this track as a bank, if one has.
  void show_bank(trace::TrackId track);

 private:
  void show_array(int index);

  const Run& run_;
  ShowLine show_line_;
  QComboBox* arrays_ = chooser("arrays");
  QLabel* layout_ = plain_label();
  HeatMap* heat_map_;
  Sheet* example_ = new Sheet;
};

}  // namespace fsim::viewer
