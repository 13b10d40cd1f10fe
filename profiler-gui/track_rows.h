// Which tracks of a run are listed, and in what order: folding, searching and pinning.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "profiler-gui/run.h"

namespace fsim::viewer {

struct Row {
  trace::TrackId track = kNone;
  QString name;
  int depth = 0;
  bool is_folded = false;
  bool is_pinned = false;
  std::vector<trace::TrackId> preview;  // of a folded group: the few tracks that are drawn in its place
};

// These tracks, each under the groups that hold it.
std::vector<Row> rows_for(const Run& run, const std::vector<trace::TrackId>& tracks);

class TrackRows {
 public:
  // Groups are folded until the list has about `room` rows.
  TrackRows(const Run& run, int room);

  // Copies of the pinned tracks come first.
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] int pinned_count() const { return static_cast<int>(pinned_.size()); }
  [[nodiscard]] std::optional<int> row_of(trace::TrackId track) const;

  void toggle_fold(trace::TrackId group);
  void fold_all(bool folded);
  void toggle_pin(trace::TrackId track);
  // Lists only the tracks with every word in their path. `*` stands for any text.
  void search(const QString& words);
  // Unfolds what hides the track, and lists it whatever the search.
  void reveal(trace::TrackId track);
  // Tracks are matched by their paths.
  void continue_from(const TrackRows& earlier);

 private:
  [[nodiscard]] std::set<trace::TrackId>& folded() { return found_ ? folded_in_search_ : folded_; }
  const std::vector<trace::TrackId>& preview_of(trace::TrackId group);
  void list();

  const Run& run_;
  std::set<trace::TrackId> folded_;
  std::set<trace::TrackId> folded_in_search_;
  std::vector<trace::TrackId> pinned_;
  std::optional<std::vector<trace::TrackId>> found_;
  std::map<trace::TrackId, std::vector<trace::TrackId>> previews_;
  std::vector<Row> rows_;
};

}  // namespace fsim::viewer
