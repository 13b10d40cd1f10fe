#include "profiler-gui/points_model.h"

#include <QFont>
#include <limits>

#include "profiler-gui/words.h"
#include "report/study_selection.h"
#include "report/study_words.h"

namespace fsim::viewer {

PointsModel::PointsModel(const Study& study) : study_(study) {
  columns_.push_back({"Point", [](const StudyPoint& point) { return Value{qt(design_label(point)), point.index}; }});
  for (const std::string& key : varying_keys(study)) {
    columns_.push_back({qt(key_label(study, key)), [key](const StudyPoint& point) {
                          const SettingValue value = value_of(point, key);
                          return Value{qt(value_label(value)), value.number};
                        }});
  }
  time_column_ = static_cast<int>(columns_.size());
  add_figure("Time", time_text, &StudyPoint::seconds);
  add_figure("Cycles", count_text, &StudyPoint::cycles);
  if (!study.area_in_luts) add_figure("Area", percent_text, [&](const StudyPoint& point) { return study.area(point); });
  for (const ResourceKind& kind : kResourceKinds) {
    const auto count = [kind](const StudyPoint& point) { return point.resources.*kind.count; };
    if (std::ranges::any_of(study.points, count)) add_figure(kind.title, count_text, count);
  }
  columns_.push_back({"Standing", [](const StudyPoint& point) {
                        return Value{point.error         ? "cannot be built"
                                     : point.pareto      ? "Pareto front"
                                     : point.is_usable() ? "fits"
                                                         : "does not fit"};
                      }});
  // Its text is set off from the column before, which is aligned to the right.
  const QString gap(4, ' ');
  columns_.push_back(
      {gap + "Bottleneck", [gap](const StudyPoint& point) { return Value{gap + qt(point.bottleneck)}; }});
}

void PointsModel::add_figure(const QString& title, QString (*text)(double),
                             const std::function<double(const StudyPoint&)>& figure) {
  columns_.push_back({title, [=](const StudyPoint& point) {
                        return point.error ? Value{"–", std::numeric_limits<double>::max()}
                                           : Value{text(figure(point)), figure(point)};
                      }});
}

int PointsModel::rowCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : std::ssize(study_.points); }

int PointsModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : std::ssize(columns_); }

QVariant PointsModel::data(const QModelIndex& index, int role) const {
  const StudyPoint& point = study_.points.at(index.row());
  if (role == Qt::FontRole && point.pareto) {
    QFont bold;
    bold.setBold(true);
    return bold;
  }
  if (role == Qt::TextAlignmentRole) return headerData(index.column(), Qt::Horizontal, role);
  if (role != Qt::DisplayRole && role != kSortRole) return {};
  const Value value = columns_.at(index.column()).value(point);
  return role == kSortRole && value.number ? QVariant(*value.number) : QVariant(value.text);
}

QVariant PointsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::TextAlignmentRole)
    return (Qt::AlignVCenter | (section + 1 < std::ssize(columns_) ? Qt::AlignRight : Qt::AlignLeft)).toInt();
  return role == Qt::DisplayRole ? QVariant(columns_.at(section).title) : QVariant();
}

}  // namespace fsim::viewer
