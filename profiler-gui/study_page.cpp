#include "profiler-gui/study_page.h"

#include <QHeaderView>
#include <QJsonDocument>
#include <QTimer>

#include "profiler-gui/summary.h"
#include "profiler-gui/words.h"
#include "report/escape.h"
#include "report/study_selection.h"
#include "report/study_words.h"

namespace fsim::viewer {
namespace {

constexpr int kColumnGap = 18;

QString headline(const Study& study) {
  const auto count = [&](const auto& holds) { return count_text(std::ranges::count_if(study.points, holds)); };
  return QString("%1 of %2: %3 fit, %4 on the front, %5 cannot be built. %6")
      .arg(counted(std::ssize(study.points), "point"), study.kernels.empty() ? "this study" : qt(listed(study.kernels)),
           count(&StudyPoint::is_usable), count(&StudyPoint::pareto),
           count([](const StudyPoint& point) { return point.error.has_value(); }), qt(unfinished_note(study)));
}

// As a shell takes them.
QString set_options(const StudyPoint& point) {
  QStringList options;
  for (const auto& [key, value] : point.settings) options << "--set " + qt(shell_word(key + "=" + value.text));
  return options.join(' ');
}

}  // namespace

StudyPage::StudyPage(const QString& folder)
    : study_(read_study(folder.toStdString())),
      reports_(folder + "/points.jsonl"),
      model_(study_),
      plot_(new ParetoPlot(study_)) {
  find_lines();
  set_up_table();
  auto* top = new QWidget;
  lay_out_pane(*top, {plain_label(headline(study_))}, 0, plot_);
  auto* left = new QSplitter;
  arrange(*left, Qt::Vertical, {{top, 3}, {table_, 2}});
  arrange(*this, Qt::Horizontal, {{left, 73}, {sheet_, 27}});
  setFocusProxy(table_);
  note_widgets();
  sheet_->setObjectName("report");

  connect(plot_, &ParetoPlot::chosen, this, &StudyPage::choose);
  const Points front = pareto_front(study_);
  if (!study_.points.empty()) choose(front.empty() ? 0 : front.front() - study_.points.data());
}

void StudyPage::find_lines() {
  constexpr QByteArrayView kStart = R"({"index":)";
  if (!reports_.open(QIODevice::ReadOnly)) return;
  while (!reports_.atEnd()) {
    const qint64 start = reports_.pos();
    const QByteArray line = reports_.readLine();
    if (line.isEmpty()) break;
    // Only a line that another tool has rewritten needs parsing.
    const std::int64_t index = line.startsWith(kStart) ? std::strtoll(line.constData() + kStart.size(), nullptr, 10)
                                                       : QJsonDocument::fromJson(line)["index"].toInteger(-1);
    lines_.try_emplace(index, start);
  }
}

void StudyPage::set_up_table() {
  sorted_.setSourceModel(&model_);
  sorted_.setSortRole(PointsModel::kSortRole);
  table_->setModel(&sorted_);
  table_->setAlternatingRowColors(true);
  table_->verticalHeader()->setDefaultSectionSize(table_->fontMetrics().height() + 6);
  table_->horizontalHeader()->setSortIndicator(model_.time_column(), Qt::AscendingOrder);
  table_->setSortingEnabled(true);
  table_->resizeColumnsToContents();
  for (int column = 0; column < model_.columnCount({}); ++column)
    table_->setColumnWidth(column, table_->columnWidth(column) + kColumnGap);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& row) {
    if (row.isValid()) show_report(sorted_.mapToSource(row).row());
  });
}

void StudyPage::choose(int point) {
  table_->setCurrentIndex(sorted_.mapFromSource(model_.index(point, 0)));
  // Later, since a new table does not yet know its height.
  QTimer::singleShot(0, this,
                     [this] { table_->scrollTo(table_->currentIndex(), QAbstractItemView::PositionAtCenter); });
}

void StudyPage::show_report(int point) {
  const StudyPoint& chosen = study_.points.at(point);
  chosen_index_ = chosen.index;
  plot_->mark(point);
  QJsonObject report;
  if (lines_.contains(chosen.index) && reports_.seek(lines_.at(chosen.index)))
    report = QJsonDocument::fromJson(reports_.readLine()).object();
  sheet_->write([&chosen, report](Sheet& sheet) {
    sheet.add_line({{.text = "Point " + qt(design_label(chosen)), .is_strong = true}});
    sheet.add_note(set_options(chosen));
    sheet.add_note("");
    if (chosen.error) {
      sheet.add_title("It cannot be built");
      sheet.add_text(qt(chosen.error->text + " [" + chosen.error->id + "]"));
    } else if (report["index"].toInteger(-1) != chosen.index) {
      sheet.add_text("Its report is no longer in points.jsonl.");
    } else {
      write_summary(sheet, report, {});
    }
  });
}

void StudyPage::take_state(const Page& earlier) {
  const auto* before = qobject_cast<const StudyPage*>(&earlier);
  const QHeaderView& header = *before->table_->horizontalHeader();
  if (header.count() == model_.columnCount({}))
    table_->sortByColumn(header.sortIndicatorSection(), header.sortIndicatorOrder());
  const auto same = std::ranges::find(study_.points, before->chosen_index_.value_or(-1), &StudyPoint::index);
  if (same != study_.points.end()) choose(same - study_.points.begin());
}

}  // namespace fsim::viewer
