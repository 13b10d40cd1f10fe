// A source file as a table: a row for each line, with its figures and its highlighted code.
#pragma once

#include <QAbstractTableModel>
#include <QStyledItemDelegate>
#include <map>

#include "profiler-gui/run.h"

namespace fsim::viewer {

class SourceModel : public QAbstractTableModel {
 public:
  enum Column : std::uint8_t { LineColumn, CyclesColumn, AccessesColumn, ConflictsColumn, CodeColumn };
  // A figure over the largest of its column in any file.
  static constexpr int kShareRole = Qt::UserRole;
  // Whether the line begins inside a block comment.
  static constexpr int kInCommentRole = Qt::UserRole + 1;

  explicit SourceModel(const Run& run) : run_(run) {}

  void open(int source);
  [[nodiscard]] int longest_line() const;

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : code_.size(); }
  [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : CodeColumn + 1;
  }
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  const Run& run_;
  QStringList code_;
  std::vector<bool> in_comment_;
  std::map<int, const trace::Line*> figures_;  // by row
  trace::Line largest_;
};

class SourceDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

}  // namespace fsim::viewer
