#include "profiler-gui/overview.h"

#include <QMouseEvent>

#include "profiler-gui/opening_view.h"
#include "profiler-gui/track_painter.h"

namespace fsim::viewer {
namespace {

constexpr int kHeight = 34;
constexpr int kMargin = 4;
constexpr int kLanes = 4;

}  // namespace

Overview::Overview(std::vector<const Run*> runs, ViewState& state) : runs_(std::move(runs)), state_(state) {
  setObjectName("overview");
  setFixedHeight(kHeight);
  setCursor(Qt::PointingHandCursor);
  setToolTip("The whole run. Click or drag to move the view");
  setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&state, &ViewState::view_changed, this, qOverload<>(&QWidget::update));
}

void Overview::paint_runs() {
  const Theme& theme = theme_of(*this);
  strip_is_dark_ = theme.is_dark;
  strip_ = QPixmap(size() * devicePixelRatioF());
  strip_.setDevicePixelRatio(devicePixelRatioF());
  strip_.fill(theme.paper);
  QPainter painter(&strip_);
  const int run_height = (kHeight - (2 * kMargin)) / static_cast<int>(runs_.size());
  int top = kMargin;
  for (const Run* run : runs_) {
    const std::vector<trace::TrackId> tracks = leading_tasks(*run, kLanes / static_cast<int>(runs_.size()));
    const int pitch = std::min(run_height / std::max<int>(tracks.size(), 1), 12);
    for (int lane = 0; lane < std::ssize(tracks); ++lane)
      paint_track(painter, *run, tracks[lane], {run->own(state_.whole()), 0, width()}, top + (lane * pitch), pitch - 1,
                  theme);
    top += run_height + 1;
  }
}

void Overview::paintEvent(QPaintEvent* /*event*/) {
  constexpr int kNarrowest = 5;
  const Theme& theme = theme_of(*this);
  if (strip_.size() != size() * devicePixelRatioF() || strip_is_dark_ != theme.is_dark) paint_runs();
  QPainter painter(this);
  painter.drawPixmap(0, 0, strip_);
  const int left = std::min(axis().edge(state_.view().from), width() - kNarrowest);
  const QRect frame(left, 0, std::max(axis().edge(state_.view().until) - left, kNarrowest), height());
  painter.fillRect(frame, with_alpha(theme.accent, 30));
  painter.setPen(QPen(theme.ink, 2, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
  painter.drawRect(frame.adjusted(1, 1, -1, -1));
}

void Overview::mousePressEvent(QMouseEvent* event) {
  state_.end_move();
  grip_ = axis().cycle(event->position().x()) - state_.view().middle();
  if (std::abs(grip_) > state_.view().length() / 2) grip_ = 0;
  mouseMoveEvent(event);
}

void Overview::mouseMoveEvent(QMouseEvent* event) {
  const Interval view = state_.view();
  state_.show(view.moved(axis().cycle(event->position().x()) - grip_ - view.middle()), ViewState::Move::Pan);
}

}  // namespace fsim::viewer
