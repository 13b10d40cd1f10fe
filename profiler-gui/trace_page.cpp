#include "profiler-gui/trace_page.h"

#include <QAction>
#include <QBoxLayout>

#include "profiler-gui/differences.h"
#include "profiler-gui/legend.h"
#include "profiler-gui/opening_view.h"
#include "profiler-gui/overview.h"
#include "profiler-gui/selection_sheet.h"
#include "profiler-gui/timeline_picture.h"
#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

using Runs = std::vector<std::unique_ptr<Run>>;

constexpr int kTimelinePercent = 68;
constexpr int kChromeHeight = 130;  // of the menu, the overview, the legend and the status bar
constexpr double kZoomPerKey = 1.5;
constexpr double kPanPerKey = 0.15;

Runs open_runs(const QStringList& paths) {
  Runs runs;
  runs.push_back(std::make_unique<Run>(paths[0], paths.size() > 1 ? "A" : ""));
  if (paths.size() > 1) runs.push_back(std::make_unique<Run>(paths[1], "B", runs[0].get()));
  return runs;
}

double end_of(const Runs& runs) {
  double end = 0;
  for (const auto& run : runs) end = std::max(end, run->shared(interval_of(run->whole())).until);
  return end;
}

Interval opening_of(const Runs& runs) {
  Interval all = opening_interval(*runs.front());
  if (runs.size() == 1) return all;
  const Interval other = runs.back()->shared(opening_interval(*runs.back()));
  return {std::min(all.from, other.from), std::max(all.until, other.until)};
}

template <typename Action>
void add_command(QWidget& page, const QString& text, const QStringList& keys, Action action) {
  QAction* command = page.addAction(text);
  command->setShortcuts(QKeySequence::listFromString(keys.join("; ")));
  QObject::connect(command, &QAction::triggered, &page, std::move(action));
}

void add_separator(QWidget& page) { page.addAction("")->setSeparator(true); }

}  // namespace

TracePage::TracePage(const QStringList& paths, int height)
    : runs_(open_runs(paths)), state_(end_of(runs_), opening_of(runs_)), pointed_at_(runs_.front().get()) {
  if (runs_.size() > 1) {
    auto* differences = new Sheet;
    differences->setObjectName("differences");
    differences->write([this](Sheet& sheet) { write_differences(sheet, runs_[0]->report(), runs_[1]->report()); });
    sheets_->addTab(differences, "Differences");
  }
  const int each = ((height * kTimelinePercent / 100) - kChromeHeight) / static_cast<int>(runs_.size());
  for (const auto& run : runs_) add_side(*run, (each - kRulerHeight) / kRowHeight);
  selection_->setObjectName("selection");
  hardware_->setObjectName("hardware");
  sheets_->addTab(selection_, "Selection");
  for (QTabWidget* tabs : {sources_, hardware_, sheets_}) {
    tabs->setDocumentMode(true);
    tabs->setFocusPolicy(Qt::TabFocus);
  }

  auto* below = new QSplitter;
  arrange(*below, Qt::Horizontal, {{sources_, 52}, {hardware_, 48}});
  auto* above = new QSplitter;
  arrange(*above, Qt::Horizontal, {{lay_out_timelines(), 76}, {sheets_, 24}});
  arrange(*this, Qt::Vertical, {{above, kTimelinePercent}, {below, 100 - kTimelinePercent}});
  setFocusProxy(sides_.front().timeline);
  note_widgets();

  add_view_actions();
  add_selection_actions();
  add_track_actions();
  range_settled_.setSingleShot(true);
  connect(&range_settled_, &QTimer::timeout, this, &TracePage::show_selection);
  connect(&state_, &ViewState::selection_changed, this, [this] {
    constexpr int kSettleMilliseconds = 60;
    state_.range() ? range_settled_.start(kSettleMilliseconds) : show_selection();
  });
  show_selection();
  for (const auto& run : runs_) run->throw_if_damaged();
}

// The widgets use the runs and the state, which would otherwise go first.
TracePage::~TracePage() {
  while (count() > 0) delete widget(0);
}

std::vector<const Run*> TracePage::runs() const {
  std::vector<const Run*> all;
  all.reserve(runs_.size());
  for (const auto& run : runs_) all.push_back(run.get());
  return all;
}

const TracePage::Side& TracePage::side_of(const Run& run) const { return sides_.at(&run == runs_[0].get() ? 0 : 1); }

ShowLine TracePage::line_shower(const Run& run) {
  return [this, &run](const QString& file, int line) {
    sources_->setCurrentWidget(side_of(run).source);
    if (!side_of(run).source->show_line(file, line)) Q_EMIT remarked("The trace does not hold " + file + ".");
  };
}

void TracePage::add_side(const Run& run, int room) {
  const Side side{new TimelineView(run, state_, room), new SourcePane(run),
                  new BanksPane(run, state_, line_shower(run)), new SchedulePane(run, line_shower(run))};
  sides_.push_back(side);
  auto* summary = new Sheet;
  summary->setObjectName("summary");
  const auto add_ports = [&run, timeline = side.timeline](Sheet& sheet) {
    write_busiest_ports(sheet, run, [&run, timeline](trace::TrackId port) {
      if (!timeline->go_to(port, covering(timeline->scene().axis.range))) timeline->go_to(port, run.whole());
    });
  };
  summary->write(
      [this, &run, add_ports](Sheet& sheet) { write_summary(sheet, run.report(), line_shower(run), add_ports); });
  const QString of = run.tag().isEmpty() ? "" : " " + run.tag();
  sheets_->addTab(summary, run.tag().isEmpty() ? "Summary" : "Run" + of);
  sources_->addTab(side.source, "Source" + of);
  hardware_->addTab(side.banks, "Banks" + of);
  hardware_->addTab(side.schedule, "Schedule" + of);
  connect(side.timeline, &TimelineView::entered, this, [this, &run] { pointed_at_ = &run; });
  connect(search_, &QLineEdit::textChanged, side.timeline, &TimelineView::search);
  // Queued, since damage shows while a widget is being painted.
  connect(&run, &Run::damaged, this, &Page::failed, Qt::QueuedConnection);
}

QWidget* TracePage::lay_out_timelines() {
  search_->setPlaceholderText("Search tracks");
  search_->setClearButtonEnabled(true);
  search_->setFixedWidth(kNamesWidth - 14);
  connect(search_, &QLineEdit::returnPressed, this, qOverload<>(&QWidget::setFocus));
  Legend legend;
  std::vector<std::pair<QWidget*, int>> timelines;
  for (const Side& side : sides_) {
    const Run& run = side.timeline->run();
    legend.add_tracks(run, select_tracks(run.contents(), {}), run.whole());
    timelines.emplace_back(side.timeline, 1);
  }
  auto* stack = new QSplitter;
  arrange(*stack, Qt::Vertical, timelines);
  auto* all = new QWidget;
  lay_out_pane(*all, {search_, new Overview(runs(), state_)}, 1, stack);
  all->layout()->addWidget(new LegendBar(legend));
  return all;
}

void TracePage::add_view_actions() {
  const auto pan = [this](double share) {
    state_.show(state_.view().moved(share * state_.view().length()), ViewState::Move::Pan);
  };
  add_command(*this, "Zoom in at the pointer", {"W", "+"}, [this] { zoom(kZoomPerKey); });
  add_command(*this, "Zoom out", {"S", "-"}, [this] { zoom(1 / kZoomPerKey); });
  add_command(*this, "Pan left", {"A"}, [pan] { pan(-kPanPerKey); });
  add_command(*this, "Pan right", {"D"}, [pan] { pan(kPanPerKey); });
  add_command(*this, "Fit the selection", {"F"},
              [this] { state_.show(state_.selected_time().value_or(state_.whole()).padded(kFitMargin)); });
  add_command(*this, "Show the whole run", {"0"}, [this] { state_.show(state_.whole()); });
  add_command(*this, "Undo zoom or pan", {"Ctrl+Z", "Backspace"}, [this] { state_.undo(); });
  add_command(*this, "Redo", {"Ctrl+Shift+Z", "Ctrl+Y"}, [this] { state_.redo(); });
  add_command(*this, "Switch between cycles and time", {"T"}, [this] { state_.set_shows_time(!state_.shows_time()); });
}

void TracePage::add_selection_actions() {
  add_separator(*this);
  add_command(*this, "Next event", {"."}, [this] { current().timeline->step_along(1); });
  add_command(*this, "Previous event", {","}, [this] { current().timeline->step_along(-1); });
  add_command(*this, "Track above", {"["}, [this] { current().timeline->step_across(-1); });
  add_command(*this, "Track below", {"]"}, [this] { current().timeline->step_across(1); });
  add_command(*this, "Go to the source of the stall", {"B"}, [this] { go_to_source_of_stall(); });
  add_command(*this, "Jump to the slowest line", {"J"}, [this] {
    sources_->setCurrentWidget(current().source);
    current().source->show_slowest_line();
  });
  add_command(*this, "Clear the selection or the search", {"Esc"}, [this] {
    search_->hasFocus() || !state_.selected_time() ? search_->clear() : state_.clear_selection();
    setFocus();
  });
}

void TracePage::add_track_actions() {
  add_separator(*this);
  add_command(*this, "Search tracks", {"/", "Ctrl+F"}, [this] {
    search_->setFocus();
    search_->selectAll();
  });
  add_command(*this, "Pin or unpin the track", {"P"}, [this] {
    if (!side_of(*pointed_at_).timeline->toggle_pin() && !current().timeline->toggle_pin())
      Q_EMIT remarked("Point at a track to pin it.");
  });
  for (const bool folded : {true, false}) {
    add_command(*this, folded ? "Fold all groups" : "Unfold all groups", {folded ? "C" : "E"}, [this, folded] {
      for (const Side& side : sides_) side.timeline->fold_all(folded);
    });
  }
}

void TracePage::zoom(double factor) {
  const Interval view = state_.view();
  const double selected = state_.selected_time().value_or(view).middle();
  const double fixed = selected > view.from && selected < view.until ? selected : view.middle();
  state_.show(view.zoomed(factor, side_of(*pointed_at_).timeline->pointer_time().value_or(fixed)));
}

void TracePage::go_to_source_of_stall() {
  const std::optional<Pick> pick = state_.pick();
  if (!pick || pick->event.blame == kNone) {
    Q_EMIT remarked("Select a stall that waits for another track.");
  } else if (!current().timeline->go_to(pick->event.blame, pick->event.time)) {
    Q_EMIT remarked(pick->run->path_of(pick->event.blame) + " has no event during this stall.");
  }
}

void TracePage::show_selection() {
  range_settled_.stop();
  selection_->write([this, pick = state_.pick(), range = state_.range()](Sheet& sheet) {
    if (pick) return write_event(sheet, *pick, line_shower(*pick->run), [this] { go_to_source_of_stall(); });
    if (range) return write_range(sheet, runs(), *range);
    sheet.add_note("Click an event for its details. Drag along the ruler, or with Shift, for the totals of a range.");
  });
  if (state_.selected_time()) {
    sheets_->setCurrentWidget(selection_);
  } else if (sheets_->currentWidget() == selection_) {
    sheets_->setCurrentIndex(0);
  }
  if (!state_.pick()) return;
  const auto& [run, track, event] = *state_.pick();
  const trace::Place place = run->contents().labels.at(event.label).place;
  if (place.line > 0) line_shower (*run)(run->file_of(place), place.line);
  for (const trace::TrackId bank : {track, event.blame}) current().banks->show_bank(bank);
  current().schedule->show_loop_at(place);
}

Picture TracePage::picture() const {
  std::vector<Scene> scenes;
  scenes.reserve(sides_.size());
  for (const Side& side : sides_) scenes.push_back(side.timeline->scene());
  return timeline_picture(scenes);
}

void TracePage::take_state(const Page& earlier) {
  const auto* before = qobject_cast<const TracePage*>(&earlier);
  state_.continue_from(before->state_);
  search_->setText(before->search_->text());
  for (std::size_t i = 0; i < sides_.size(); ++i) sides_[i].timeline->continue_from(*before->sides_[i].timeline);
  if (state_.range()) show_selection();
}

}  // namespace fsim::viewer
