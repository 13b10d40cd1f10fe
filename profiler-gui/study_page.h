// A study folder: the Pareto plot, the table of points, and the report of the chosen one.
#pragma once

#include <QFile>
#include <QJsonObject>
#include <QSortFilterProxyModel>
#include <QTableView>
#include <map>

#include "profiler-gui/layouts.h"
#include "profiler-gui/page.h"
#include "profiler-gui/pareto_plot.h"
#include "profiler-gui/points_model.h"
#include "profiler-gui/sheet.h"

namespace fsim::viewer {

class StudyPage : public Page {
  Q_OBJECT

 public:
  explicit StudyPage(const QString& folder);

  [[nodiscard]] Picture picture() const override { return plot_->picture(); }

 protected:
  void take_state(const Page& earlier) override;

 private:
  void find_lines();
  void set_up_table();
  void choose(int point);
  void show_report(int point);

  Study study_;
  QFile reports_;                         // stays open, so that `lines_` holds after the file is replaced
  std::map<std::int64_t, qint64> lines_;  // where each point's report begins, by its index
  PointsModel model_;
  QSortFilterProxyModel sorted_;
  ParetoPlot* plot_;
  QTableView* table_ = row_table();
  Sheet* sheet_ = new Sheet;
  std::optional<std::int64_t> chosen_index_;
};

}  // namespace fsim::viewer
