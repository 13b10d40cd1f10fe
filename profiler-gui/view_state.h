// What all panes of a page share: the interval in view with its history, and the selection.
#pragma once

#include <QObject>
#include <optional>
#include <vector>

#include "profiler-gui/run.h"

namespace fsim::viewer {

struct Pick {
  const Run* run = nullptr;
  trace::TrackId track = kNone;
  trace::Event event;
};

// Intervals are on the shared axis.
class ViewState : public QObject {
  Q_OBJECT

 public:
  // Moves of one kind in a row are undone together, but for jumps.
  enum class Move : std::uint8_t { Jump, Pan, WheelIn, WheelOut };

  ViewState(double end, Interval view);

  [[nodiscard]] Interval whole() const { return Interval{0, end_}.within(end_); }
  [[nodiscard]] Interval view() const { return view_; }
  void show(Interval view, Move move = Move::Jump);
  // Pans only if too little of it is in view.
  void reveal(Interval wanted);
  // The next move is undone by itself, whatever its kind.
  void end_move() { last_move_ = Move::Jump; }
  void undo() { travel(past_, future_); }
  void redo() { travel(future_, past_); }

  [[nodiscard]] bool shows_time() const { return shows_time_; }
  void set_shows_time(bool shows_time);

  // There is an event or a range, never both.
  [[nodiscard]] const std::optional<Pick>& pick() const { return pick_; }
  [[nodiscard]] const std::optional<Interval>& range() const { return range_; }
  [[nodiscard]] std::optional<Interval> selected_time() const;
  void select(const Pick& pick) { set_selection(pick, {}); }
  void select(Interval range) { set_selection({}, range); }
  void clear_selection() { set_selection({}, {}); }

  // All but the picked event, which belongs to a run.
  void continue_from(const ViewState& earlier);

 Q_SIGNALS:
  void view_changed();
  void selection_changed();

 private:
  void travel(std::vector<Interval>& from, std::vector<Interval>& to);
  void set_selection(const std::optional<Pick>& pick, const std::optional<Interval>& range);

  double end_;
  Interval view_;
  std::vector<Interval> past_;
  std::vector<Interval> future_;
  Move last_move_ = Move::Jump;
  bool shows_time_ = false;
  std::optional<Pick> pick_;
  std::optional<Interval> range_;
};

}  // namespace fsim::viewer
