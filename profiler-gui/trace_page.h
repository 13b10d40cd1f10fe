// One trace, or two on one time axis: the timelines, with the panes below and beside them.
#pragma once

#include <QLineEdit>
#include <QTabWidget>
#include <QTimer>
#include <memory>

#include "profiler-gui/banks_pane.h"
#include "profiler-gui/page.h"
#include "profiler-gui/schedule_pane.h"
#include "profiler-gui/source_pane.h"
#include "profiler-gui/timeline_view.h"

namespace fsim::viewer {

// Its actions() are the commands of the timeline, with their keys.
class TracePage : public Page {
  Q_OBJECT

 public:
  // `height` is that of the window, in pixels.
  TracePage(const QStringList& paths, int height);
  ~TracePage() override;

  [[nodiscard]] const ViewState& state() const { return state_; }
  [[nodiscard]] Picture picture() const override;

 protected:
  void take_state(const Page& earlier) override;

 private:
  // The widgets of one run.
  struct Side {
    TimelineView* timeline;
    SourcePane* source;
    BanksPane* banks;
    SchedulePane* schedule;
  };

  [[nodiscard]] std::vector<const Run*> runs() const;
  [[nodiscard]] const Side& side_of(const Run& run) const;
  // That of the picked event, or else the one last under the pointer.
  [[nodiscard]] const Side& current() const { return side_of(state_.pick() ? *state_.pick()->run : *pointed_at_); }
  [[nodiscard]] ShowLine line_shower(const Run& run);
  void add_side(const Run& run, int room);
  QWidget* lay_out_timelines();
  void add_view_actions();
  void add_selection_actions();
  void add_track_actions();
  void zoom(double factor);
  void go_to_source_of_stall();
  void show_selection();

  std::vector<std::unique_ptr<Run>> runs_;
  ViewState state_;
  std::vector<Side> sides_;
  const Run* pointed_at_;
  QLineEdit* search_ = new QLineEdit;
  QTabWidget* sources_ = new QTabWidget;
  QTabWidget* hardware_ = new QTabWidget;
  QTabWidget* sheets_ = new QTabWidget;
  Sheet* selection_ = new Sheet;
  QTimer range_settled_;  // a range's totals wait for its drag to rest
};

}  // namespace fsim::viewer
