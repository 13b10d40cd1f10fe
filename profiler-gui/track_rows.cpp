#include "profiler-gui/track_rows.h"

#include <QRegularExpression>
#include <algorithm>

#include "profiler-gui/opening_view.h"
#include "profiler-gui/words.h"

namespace fsim::viewer {
namespace {

using trace::TrackId;
using Type = trace::Track::Type;

bool lies_under(const Run& run, TrackId track, TrackId group) {
  while (track != kNone && track != group) track = run.track(track).parent;
  return track == group;
}

}  // namespace

std::vector<Row> rows_for(const Run& run, const std::vector<TrackId>& tracks) {
  std::set<TrackId> listed;
  for (TrackId track : tracks) {
    while (track != kNone && listed.insert(track).second) track = run.track(track).parent;
  }
  std::vector<Row> rows;
  for (const TrackId track : listed) {
    rows.push_back({.track = track, .name = qt(run.track(track).name)});
    for (TrackId above = run.track(track).parent; above != kNone; above = run.track(above).parent) ++rows.back().depth;
  }
  return rows;
}

TrackRows::TrackRows(const Run& run, int room) : run_(run), folded_(opening_folds(run, room)) { list(); }

std::optional<int> TrackRows::row_of(TrackId track) const {
  const auto found = std::ranges::find(rows_, track, &Row::track);
  return found == rows_.end() ? std::nullopt : std::optional<int>(found - rows_.begin());
}

void TrackRows::toggle_fold(TrackId group) {
  if (folded().erase(group) == 0) folded().insert(group);
  list();
}

void TrackRows::fold_all(bool is_folded) {
  folded().clear();
  for (TrackId track = 0; is_folded && track < std::ssize(run_.contents().tracks); ++track) {
    if (run_.track(track).type == Type::Group) folded().insert(track);
  }
  list();
}

void TrackRows::toggle_pin(TrackId track) {
  if (std::erase(pinned_, track) == 0) pinned_.push_back(track);
  list();
}

void TrackRows::search(const QString& words) {
  std::vector<QRegularExpression> patterns;
  // A number belongs to the word before it, as in "core 1".
  static const QRegularExpression gap(R"(\s+(?![\s\d]))");
  for (const QString& word : words.split(gap, Qt::SkipEmptyParts)) {
    patterns.emplace_back(QRegularExpression::escape(word).replace("\\*", ".*"),
                          QRegularExpression::CaseInsensitiveOption);
  }
  folded_in_search_.clear();
  found_.reset();
  if (!patterns.empty()) found_.emplace();
  for (TrackId track = 0; found_ && track < std::ssize(run_.contents().tracks); ++track) {
    const QString path = qt(run_.contents().path_of(track) + " " + run_.track(track).note);
    if (std::ranges::all_of(patterns, [&](const QRegularExpression& pattern) { return path.contains(pattern); }))
      found_->push_back(track);
  }
  list();
}

void TrackRows::reveal(TrackId track) {
  if (row_of(track)) return;
  if (found_) found_->push_back(track);
  for (; track != kNone; track = run_.track(track).parent) folded().erase(track);
  list();
}

void TrackRows::continue_from(const TrackRows& earlier) {
  std::map<std::string, TrackId> by_path;
  for (TrackId track = 0; track < std::ssize(run_.contents().tracks); ++track)
    by_path.emplace(run_.contents().path_of(track), track);
  const auto same = [&](TrackId track) {
    const auto found = by_path.find(earlier.run_.contents().path_of(track));
    return found == by_path.end() || run_.track(found->second).type != earlier.run_.track(track).type ? kNone
                                                                                                      : found->second;
  };
  for (TrackId track = 0; track < std::ssize(earlier.run_.contents().tracks); ++track) {
    folded_.erase(same(track));
    if (earlier.folded_.contains(track) && same(track) != kNone) folded_.insert(same(track));
  }
  for (const TrackId track : earlier.pinned_) {
    if (same(track) != kNone) pinned_.push_back(same(track));
  }
  list();
}

const std::vector<TrackId>& TrackRows::preview_of(TrackId group) {
  const auto [entry, is_new] = previews_.try_emplace(group);
  if (!is_new) return entry->second;
  std::vector<TrackId> under;
  for (TrackId track = group + 1; track < std::ssize(run_.contents().tracks) && lies_under(run_, track, group);
       ++track) {
    if (run_.track(track).type != Type::Group) under.push_back(track);
  }
  return entry->second = most_telling(run_, under, 3);
}

void TrackRows::list() {
  rows_.clear();
  for (const TrackId track : pinned_) rows_.push_back({.track = track, .name = run_.path_of(track), .is_pinned = true});
  std::vector<TrackId> all(run_.contents().tracks.size());
  std::iota(all.begin(), all.end(), 0);
  std::optional<int> folded_depth;
  for (Row& row : rows_for(run_, found_.value_or(all))) {
    if (folded_depth && row.depth > *folded_depth) continue;
    row.is_folded = folded().contains(row.track);
    row.is_pinned = std::ranges::count(pinned_, row.track) > 0;
    if (row.is_folded) row.preview = preview_of(row.track);
    folded_depth = row.is_folded ? std::optional(row.depth) : std::nullopt;
    rows_.push_back(std::move(row));
  }
}

}  // namespace fsim::viewer
