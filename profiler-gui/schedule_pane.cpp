#include "profiler-gui/schedule_pane.h"

#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

// Among more, those that set II lie too far apart to be seen together.
constexpr int kManyOperations = 40;

QString limit_of(const trace::Loop& loop) {
  if (loop.ii == 0) return "Not pipelined; depth " + count_text(loop.depth) + ".";
  const QString figures = "II " + count_text(loop.ii) + ", depth " + count_text(loop.depth) + ".";
  return loop.limit_text.empty() ? figures : figures + qt(" Limit (" + loop.limit_kind + "): " + loop.limit_text + ".");
}

}  // namespace

SchedulePane::SchedulePane(const Run& run, const ShowLine& show_line) : run_(run), chart_(new ScheduleChart(run)) {
  limit_->setObjectName("limit");
  only_critical_->setObjectName("only critical");
  only_critical_->setCheckable(true);
  only_critical_->setFocusPolicy(Qt::TabFocus);
  lay_out_pane(*this, {loops_, limit_, only_critical_}, 1, chart_);
  const std::vector<trace::Loop>& loops = run.contents().loops;
  for (const trace::Loop& loop : loops) {
    const QString place = place_text(run.file_of(loop.place), loop.place.line);
    loops_->addItem(qt(loop.label) + (place.isEmpty() || place == qt(loop.label) ? "" : ", " + place) +
                    (run.has_several_kernels() ? " of " + qt(loop.kernel) : ""));
  }
  if (loops.empty()) {
    loops_->setEnabled(false);
    only_critical_->setEnabled(false);
    limit_->setText("This design has no loop.");
    return;
  }
  const auto weight = [](const trace::Loop& loop) { return std::pair{loop.ii > 0, loop.cycles}; };
  loops_->setCurrentIndex(std::ranges::max_element(loops, {}, weight) - loops.begin());
  only_critical_->setChecked(std::ssize(run.ask(&trace::Reader::schedule, loops_->currentIndex()).operations) >
                             kManyOperations);
  show_loop();
  connect(loops_, &QComboBox::currentIndexChanged, this, &SchedulePane::show_loop);
  connect(only_critical_, &QPushButton::toggled, this, &SchedulePane::show_loop);
  connect(chart_, &ScheduleChart::chosen, this, [&run, show_line](trace::Place place) {
    if (place.line > 0) show_line(run.file_of(place), place.line);
  });
}

void SchedulePane::show_loop_at(trace::Place place) {
  const std::vector<trace::Loop>& loops = run_.contents().loops;
  const auto loop = std::ranges::find(loops, place, &trace::Loop::place);
  if (place.line > 0 && loop != loops.end()) loops_->setCurrentIndex(loop - loops.begin());
}

void SchedulePane::show_loop() {
  const trace::Loop& loop = run_.contents().loops.at(loops_->currentIndex());
  trace::Schedule schedule = run_.ask(&trace::Reader::schedule, loops_->currentIndex());
  limit_->setText(limit_of(loop) + (schedule.operations.empty() ? " It has no operations of its own." : ""));
  only_critical_->setEnabled(std::ranges::any_of(schedule.operations, &trace::Schedule::Operation::critical));
  const bool is_narrowed = only_critical_->isEnabled() && only_critical_->isChecked();
  only_critical_->setText(is_narrowed ? "Show all " + counted(std::ssize(schedule.operations), "operation")
                                      : "Only what sets II");
  chart_->show_schedule(std::move(schedule), loop.ii, is_narrowed);
}

}  // namespace fsim::viewer
