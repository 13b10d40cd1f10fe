#include "profiler-gui/run.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <cmath>

#include "profiler-gui/words.h"

namespace fsim::viewer {

trace::Range covering(Interval interval) {
  return {static_cast<Cycles>(std::floor(interval.from)), static_cast<Cycles>(std::ceil(interval.until))};
}

Interval interval_of(trace::Range range) { return {static_cast<double>(range.start), static_cast<double>(range.end)}; }

Run::Run(const QString& path, QString tag, const Run* first)
    : reader_(path.toStdString()),
      tag_(std::move(tag)),
      file_name_(QFileInfo(path).fileName()),
      report_(QJsonDocument::fromJson(QByteArray::fromStdString(contents().report)).object()),
      pace_(first == nullptr ? 1 : first->contents().clock_ns / contents().clock_ns) {
  if (!report_.contains("cycles"))
    throw Error(ExitCode::BadConfig, "bad-trace", {path.toStdString()}, "this trace is damaged: its report is not one");
}

QString Run::file_of(trace::Place place) const {
  return place.source == kNone ? QString() : qt(contents().sources.at(place.source).path);
}

QString Run::path_of(trace::TrackId id) const {
  QStringList names;
  for (; id != kNone; id = track(id).parent) names.prepend(qt(track(id).name));
  return names.join(" / ");
}

void Run::throw_if_damaged() const {
  if (damage_) throw Error(*damage_);
}

void Run::note_damage(const Error& error) const {
  if (damage_) return;
  damage_ = error;
  Q_EMIT damaged(error.what());
}

}  // namespace fsim::viewer
