// The sources of a run, with cycles, accesses and conflicts beside each line.
#pragma once

#include "profiler-gui/layouts.h"
#include "profiler-gui/source_model.h"

namespace fsim::viewer {

class SourcePane : public QWidget {
  Q_OBJECT

 public:
  explicit SourcePane(const Run& run);

  // False if the trace does not hold that file.
  bool show_line(const QString& file, int line);
  void show_slowest_line() { show_worst(&trace::Line::cycles); }

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void open(int source);
  void show_place(trace::Place place);
  void show_worst(Cycles trace::Line::* figure);

  const Run& run_;
  SourceModel model_;
  QComboBox* files_ = chooser("files");
  QTableView* table_ = row_table();
};

}  // namespace fsim::viewer
