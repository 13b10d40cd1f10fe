#include "profiler-gui/view_state.h"

#include <algorithm>

namespace fsim::viewer {

ViewState::ViewState(double end, Interval view) : end_(end), view_(view.within(end)) {}

void ViewState::show(Interval view, Move move) {
  view = view.within(end_);
  if (view == view_) return;
  if (move == Move::Jump || move != last_move_) past_.push_back(view_);
  future_.clear();
  last_move_ = move;
  view_ = view;
  Q_EMIT view_changed();
}

void ViewState::reveal(Interval wanted) {
  const double seen = std::min(wanted.until, view_.until) - std::max(wanted.from, view_.from);
  const double enough = std::min(wanted.length(), view_.length() / 2);
  if (seen < enough) show(view_.moved(wanted.from + (enough / 2) - view_.middle()), Move::Pan);
}

void ViewState::travel(std::vector<Interval>& from, std::vector<Interval>& to) {
  if (from.empty()) return;
  to.push_back(view_);
  view_ = from.back().within(end_);
  from.pop_back();
  last_move_ = Move::Jump;
  Q_EMIT view_changed();
}

void ViewState::set_shows_time(bool shows_time) {
  shows_time_ = shows_time;
  Q_EMIT view_changed();
}

std::optional<Interval> ViewState::selected_time() const {
  return pick_ ? pick_->run->shared(interval_of(pick_->event.time)) : range_;
}

void ViewState::set_selection(const std::optional<Pick>& pick, const std::optional<Interval>& range) {
  pick_ = pick;
  range_ = range;
  Q_EMIT selection_changed();
}

void ViewState::continue_from(const ViewState& earlier) {
  view_ = earlier.view_.within(end_);
  past_ = earlier.past_;
  future_ = earlier.future_;
  set_shows_time(earlier.shows_time_);
  if (earlier.range_ && earlier.range_->until <= end_) select(*earlier.range_);
}

}  // namespace fsim::viewer
