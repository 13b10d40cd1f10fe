// A study's points as a table: a row for each, in the order of `Study::points`.
#pragma once

#include <QAbstractTableModel>
#include <functional>

#include "report/study_folder.h"

namespace fsim::viewer {

class PointsModel : public QAbstractTableModel {
 public:
  static constexpr int kSortRole = Qt::UserRole;

  // The study must outlive the model.
  explicit PointsModel(const Study& study);

  [[nodiscard]] int time_column() const { return time_column_; }

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
  [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  struct Value {
    QString text;
    std::optional<double> number;  // that it sorts by
  };
  struct Column {
    QString title;
    std::function<Value(const StudyPoint&)> value;
  };

  void add_figure(const QString& title, QString (*text)(double),
                  const std::function<double(const StudyPoint&)>& figure);

  const Study& study_;
  std::vector<Column> columns_;
  int time_column_ = 0;
};

}  // namespace fsim::viewer
