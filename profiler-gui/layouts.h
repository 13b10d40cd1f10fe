// The few arrangements of widgets that the pages are built from.
#pragma once

#include <QComboBox>
#include <QLabel>
#include <QSplitter>
#include <QTableView>
#include <vector>

namespace fsim::viewer {

// A strip of controls above a pane's body, of which the one at `stretching` takes the spare room.
void lay_out_pane(QWidget& pane, const std::vector<QWidget*>& controls, int stretching, QWidget* body);
// Its text is never read as markup.
QLabel* plain_label(const QString& text = {});
// Its parts share the space by their weights.
void arrange(QSplitter& splitter, Qt::Orientation orientation, const std::vector<std::pair<QWidget*, int>>& parts);

// With no grid, and one whole row selected at a time.
QTableView* row_table();
// It stays narrow whatever its items are called, and leaves the keys to the timeline.
QComboBox* chooser(const QString& name);

}  // namespace fsim::viewer
