#include "profiler-gui/timeline_view.h"

#include <QApplication>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>
#include <cmath>

#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

using trace::Reader;
using Move = ViewState::Move;

constexpr double kWheelNotch = 120;
constexpr double kZoomPerNotch = 1.3;
constexpr double kPanPerNotch = 0.1;
// A click this near to a narrow event means it.
constexpr int kReachPixels = 3;

bool is_group(const Run& run, const Row& row) { return run.track(row.track).type == trace::Track::Type::Group; }

// The event at `time`, or else the nearest that is at most `reach` away. Idle ones are passed over.
std::optional<trace::Event> event_near(const Run& run, trace::TrackId track, Cycles time, double reach) {
  const auto distance = [&](const trace::Event& event) {
    return std::abs(time - std::clamp(time, event.time.start, event.time.end - 1));
  };
  std::optional<trace::Event> nearest = run.ask(&Reader::previous_event, track, time + 1);
  const std::optional<trace::Event> next = run.ask(&Reader::next_event, track, time);
  if (next && (!nearest || distance(*next) < distance(*nearest))) nearest = next;
  return nearest && distance(*nearest) <= reach ? nearest : std::nullopt;
}

}  // namespace

TimelineView::TimelineView(const Run& run, ViewState& state, int room) : run_(run), state_(state), rows_(run, room) {
  setFrameShape(NoFrame);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  setMinimumSize(kNamesWidth + 120, Scene::top_of(2));
  viewport()->setMouseTracking(true);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  for (const auto signal : {&ViewState::view_changed, &ViewState::selection_changed})
    connect(&state, signal, viewport(), qOverload<>(&QWidget::update));
}

Axis TimelineView::axis() const {
  return {run_.own(state_.view()), kNamesWidth, std::max(viewport()->width() - kNamesWidth, 1)};
}

int TimelineView::room() const { return std::max((viewport()->height() - kRulerHeight) / kRowHeight, 1); }

// Pinned tracks that would leave too little room scroll with the rest.
int TimelineView::fixed_rows() const { return rows_.pinned_count() + 2 <= room() ? rows_.pinned_count() : 0; }

const Row* TimelineView::row_at(QPoint place) const {
  if (place.y() < kRulerHeight) return nullptr;
  int row = (place.y() - kRulerHeight) / kRowHeight;
  if (row >= fixed_rows()) row += verticalScrollBar()->value();
  return row < std::ssize(rows_.rows()) ? &rows_.rows()[row] : nullptr;
}

std::optional<Pick> TimelineView::own_pick() const {
  return state_.pick() && state_.pick()->run == &run_ ? state_.pick() : std::nullopt;
}

Scene TimelineView::scene() const {
  Scene scene{
      .run = &run_, .axis = axis(), .shows_time = state_.shows_time(), .fixed_rows = fixed_rows(), .pick = own_pick()};
  while (scene.height() < viewport()->height()) {
    const Row* row = row_at({0, scene.height()});
    if (row == nullptr) break;
    if (pointer_ && row == row_at(*pointer_)) scene.hovered_row = scene.rows.size();
    scene.rows.push_back(*row);
  }
  if (state_.range()) scene.range = run_.own(*state_.range());
  return scene;
}

std::optional<double> TimelineView::pointer_time() const {
  if (!pointer_ || pointer_->x() < kNamesWidth) return std::nullopt;
  return run_.shared({0, axis().cycle(pointer_->x())}).until;
}

std::optional<Pick> TimelineView::pick_at(QPoint place) const {
  const Row* row = row_at(place);
  if (row == nullptr || place.x() < kNamesWidth || (is_group(run_, *row) && row->preview.empty())) return std::nullopt;
  const int within_row = (place.y() - kRulerHeight) % kRowHeight;
  const trace::TrackId track =
      row->is_folded ? row->preview[within_row * row->preview.size() / kRowHeight] : row->track;
  const auto event = event_near(run_, track, static_cast<Cycles>(axis().cycle(place.x() + 0.5)),
                                kReachPixels * axis().cycles_per_pixel());
  return event ? std::optional(Pick{&run_, track, *event}) : std::nullopt;
}

QString TimelineView::tip_at(QPoint place) const {
  if (const std::optional<Pick> pick = pick_at(place)) {
    const trace::Label& label = run_.contents().labels.at(pick->event.label);
    const QString where = place_text(run_.file_of(label.place), label.place.line);
    return qt(label.text) + (where.isEmpty() ? "" : "  " + where) + "\n" +
           (pick->event.repeat == kNone ? name_of(pick->event.kind).title : "Fast-forwarded") + ", " +
           length_text(run_, pick->event.time.length(), state_.shows_time());
  }
  const Row* row = row_at(place);
  if (row == nullptr || place.x() >= kNamesWidth) return {};
  return (run_.path_of(row->track) + "\n" + qt(run_.track(row->track).note)).trimmed();
}

void TimelineView::rows_changed() {
  verticalScrollBar()->setRange(0, std::max<int>(std::ssize(rows_.rows()) - room(), 0));
  verticalScrollBar()->setPageStep(room());
  viewport()->update();
}

void TimelineView::search(const QString& words) {
  rows_.search(words);
  verticalScrollBar()->setValue(0);
  rows_changed();
}

void TimelineView::fold_all(bool folded) {
  rows_.fold_all(folded);
  rows_changed();
}

bool TimelineView::toggle_pin() {
  const Row* row = pointer_ ? row_at(*pointer_) : nullptr;
  const trace::TrackId track = row != nullptr && !is_group(run_, *row) ? row->track : own_pick().value_or(Pick{}).track;
  if (track == kNone) return false;
  rows_.toggle_pin(track);
  rows_changed();
  return true;
}

void TimelineView::show_pick(trace::TrackId track, const trace::Event& event) {
  rows_.reveal(track);
  rows_changed();
  QScrollBar& bar = *verticalScrollBar();
  if (const int row = *rows_.row_of(track); row >= fixed_rows())
    bar.setValue(std::clamp(bar.value(), row + 1 - room(), row - fixed_rows()));
  state_.select(Pick{&run_, track, event});
  state_.reveal(*state_.selected_time());
}

void TimelineView::step_along(int way) {
  if (const std::optional<Pick> pick = own_pick()) {
    const auto event =
        run_.ask(way > 0 ? &Reader::next_event : &Reader::previous_event, pick->track, pick->event.time.start);
    if (event) show_pick(pick->track, *event);
    return;
  }
  for (const Row& row : scene().rows) {
    if (!is_group(run_, row) && go_to(row.track, covering(axis().range))) return;
  }
}

void TimelineView::step_across(int way) {
  const std::optional<Pick> pick = own_pick();
  const std::optional<int> start = pick ? rows_.row_of(pick->track) : std::nullopt;
  if (!start) return verticalScrollBar()->setValue(verticalScrollBar()->value() + way);
  const Interval view = axis().range;
  const auto time = static_cast<Cycles>(std::clamp(interval_of(pick->event.time).middle(), view.from, view.until));
  for (int index = *start + way; index >= 0 && index < std::ssize(rows_.rows()); index += way) {
    const Row& row = rows_.rows()[index];
    // A pinned track is visited in its pinned row.
    if (is_group(run_, row) || rows_.row_of(row.track) != index) continue;
    if (const auto event = event_near(run_, row.track, time, view.length() / 2)) return show_pick(row.track, *event);
  }
}

bool TimelineView::go_to(trace::TrackId track, trace::Range time) {
  constexpr int kMostLookedAt = 64;
  std::vector<trace::Event> events = run_.ask(&Reader::events, track, time, kMostLookedAt);
  std::erase_if(events, [](const trace::Event& event) { return event.kind == trace::Kind::Idle; });
  if (events.empty()) return false;
  const auto source = std::ranges::find_if(events, &trace::Event::causes_stall);
  const bool seeks_source = own_pick() && own_pick()->event.blame == track;
  show_pick(track, seeks_source && source != events.end() ? *source : events.front());
  return true;
}

void TimelineView::continue_from(const TimelineView& earlier) {
  rows_.continue_from(earlier.rows_);
  rows_changed();
  const std::optional<Pick> pick = earlier.own_pick();
  for (trace::TrackId track = 0; pick && track < std::ssize(run_.contents().tracks); ++track) {
    if (run_.path_of(track) != earlier.run_.path_of(pick->track)) continue;
    if (const auto event = event_near(run_, track, pick->event.time.start, 0))
      state_.select(Pick{&run_, track, *event});
  }
}

bool TimelineView::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::Leave) {
    pointer_.reset();
    viewport()->update();
  }
  if (event->type() != QEvent::ToolTip) return QAbstractScrollArea::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const QString tip = tip_at(help->pos());
  QToolTip::showText(help->globalPos(), tip.isEmpty() ? tip : plain_tip(tip), viewport(),
                     QRect(help->pos(), QSize()).adjusted(-4, -4, 4, 4));
  return true;
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  const Scene shown = scene();
  paint_timeline(painter, shown, viewport()->height(), theme_of(*this));
  if (!shown.rows.empty()) return;
  painter.setPen(theme_of(*this).faint);
  painter.setFont(text_font());
  painter.drawText(10, kRulerHeight + 20, "No track matches.");
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) { rows_changed(); }

void TimelineView::wheelEvent(QWheelEvent* event) {
  pointer_ = event->position().toPoint();
  const QPointF notches = QPointF(event->angleDelta()) / kWheelNotch;
  const Interval view = state_.view();
  if (event->modifiers().testFlag(Qt::ControlModifier)) {
    state_.show(view.zoomed(std::pow(kZoomPerNotch, notches.y()), pointer_time().value_or(view.middle())),
                notches.y() > 0 ? Move::WheelIn : Move::WheelOut);
  } else if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(notches.x()) > std::abs(notches.y())) {
    state_.show(view.moved(-(notches.x() + notches.y()) * kPanPerNotch * view.length()), Move::Pan);
  } else {
    QAbstractScrollArea::wheelEvent(event);
  }
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::RightButton) return;
  Q_EMIT entered();
  state_.end_move();
  drag_ = {.start = event->pos(),
           .view = state_.view(),
           .scrolled = verticalScrollBar()->value(),
           .measures = event->pos().y() < kRulerHeight || event->modifiers().testFlag(Qt::ShiftModifier)};
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
  const std::optional<QPoint> before = std::exchange(pointer_, event->pos());
  if (!before) Q_EMIT entered();
  if (!before || row_at(*before) != row_at(*pointer_)) viewport()->update();
  if (drag_ && drag_->start.x() >= kNamesWidth) drag_to(event->pos());
  const bool measures = drag_ ? drag_->measures : pointer_->y() < kRulerHeight && pointer_->x() >= kNamesWidth;
  viewport()->setCursor(measures                    ? Qt::SplitHCursor
                        : drag_ && drag_->has_moved ? Qt::ClosedHandCursor
                                                    : Qt::ArrowCursor);
}

void TimelineView::drag_to(QPoint place) {
  const QPoint way = place - drag_->start;
  drag_->has_moved |= way.manhattanLength() > kReachPixels;
  if (!drag_->has_moved) return;
  const Axis scale = axis();
  if (!drag_->measures) {
    state_.show(drag_->view.moved(-way.x() * drag_->view.length() / scale.width), Move::Pan);
    verticalScrollBar()->setValue(drag_->scrolled - (way.y() / kRowHeight));
    return;
  }
  const auto cycle = [&](int x) { return std::round(scale.cycle(std::clamp(x, scale.left, scale.right()))); };
  const Interval range{cycle(std::min(place.x(), drag_->start.x())), cycle(std::max(place.x(), drag_->start.x()))};
  if (range.length() > 0) state_.select(run_.shared(range));
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  viewport()->unsetCursor();
  if (drag && !drag->has_moved) click(event->pos());
}

void TimelineView::click(QPoint place) {
  if (const std::optional<Pick> pick = pick_at(place)) return state_.select(*pick);
  const Row* row = row_at(place);
  if (place.x() >= kNamesWidth) return state_.clear_selection();
  if (place.y() < kRulerHeight) return state_.set_shows_time(!state_.shows_time());
  if (row == nullptr) return;
  if (is_group(run_, *row)) {
    rows_.toggle_fold(row->track);
  } else if (place.x() >= kPinLeft) {
    rows_.toggle_pin(row->track);
  } else {
    go_to(row->track, covering(axis().range));
  }
  rows_changed();
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
  const std::optional<Pick> pick = pick_at(event->pos());
  if (!pick) return mousePressEvent(event);
  state_.select(*pick);
  state_.show(state_.selected_time()->padded(kFitMargin));
}

}  // namespace fsim::viewer
