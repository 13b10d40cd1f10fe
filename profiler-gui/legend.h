// The key to the timeline's colours and marks.
#pragma once

#include <QPainter>
#include <QWidget>

#include "profiler-gui/run.h"
#include "profiler-gui/theme.h"

namespace fsim::viewer {

// It lists only the kinds and marks that occur.
class Legend {
 public:
  void add_tracks(const Run& run, const std::vector<trace::TrackId>& tracks, trace::Range range);

  [[nodiscard]] int height_for(int width) const;
  void paint(QPainter& painter, const QRect& area, const Theme& theme) const;

 private:
  enum class Mark : std::uint8_t { None, Victim, Source, Merged, Repeat };
  struct Entry {
    QString text;
    trace::Kind kind;
    Mark mark;
    QPoint at;
  };

  [[nodiscard]] std::vector<Entry> entries(int width) const;

  trace::Shares seen_;
  bool has_sources_ = false;
  bool has_repeats_ = false;
};

class LegendBar : public QWidget {
 public:
  explicit LegendBar(const Legend& legend);

  [[nodiscard]] int heightForWidth(int width) const override { return legend_.height_for(width); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Legend legend_;
};

}  // namespace fsim::viewer
