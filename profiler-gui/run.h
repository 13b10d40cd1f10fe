// An open trace, as the widgets use it.
#pragma once

#include <QJsonObject>
#include <QObject>
#include <functional>

#include "model/diagnostic.h"
#include "profiler-gui/axis.h"
#include "report/trace/trace_reader.h"

namespace fsim::viewer {

// The whole cycles that an interval touches.
trace::Range covering(Interval interval);
Interval interval_of(trace::Range range);

class Run : public QObject {
  Q_OBJECT

 public:
  // Throws an Error. A `tag` tells compared runs apart. The axis that they share counts the cycles of the `first`.
  explicit Run(const QString& path, QString tag = {}, const Run* first = nullptr);

  [[nodiscard]] const QString& tag() const { return tag_; }
  [[nodiscard]] const QString& file_name() const { return file_name_; }
  [[nodiscard]] const trace::Contents& contents() const { return reader_.contents(); }
  [[nodiscard]] const QJsonObject& report() const { return report_; }
  [[nodiscard]] const trace::Track& track(trace::TrackId id) const { return contents().tracks.at(id); }
  [[nodiscard]] bool has_several_kernels() const { return report_["kernels"][1].isObject(); }
  [[nodiscard]] trace::Range whole() const { return {0, contents().cycles}; }
  [[nodiscard]] double cycle_seconds() const { return contents().clock_ns * 1e-9; }
  // Empty if the place has none.
  [[nodiscard]] QString file_of(trace::Place place) const;
  // "core 0 / tasks / fetch"
  [[nodiscard]] QString path_of(trace::TrackId id) const;

  // Between the shared axis and this run's cycles.
  [[nodiscard]] Interval own(Interval shared) const { return {shared.from * pace_, shared.until * pace_}; }
  [[nodiscard]] Interval shared(Interval own) const { return {own.from / pace_, own.until / pace_}; }

  // Calls a member of the reader. No exception may pass through Qt's event loop, so damage gives an empty answer, and
  // the first is signalled.
  template <typename Member, typename... Arguments>
  auto ask(Member member, const Arguments&... arguments) const {
    try {
      return std::invoke(member, reader_, arguments...);
    } catch (const Error& error) {
      note_damage(error);
      return decltype(std::invoke(member, reader_, arguments...)){};
    }
  }
  void throw_if_damaged() const;

 Q_SIGNALS:
  void damaged(const QString& message) const;

 private:
  void note_damage(const Error& error) const;

  trace::Reader reader_;
  QString tag_;
  QString file_name_;
  QJsonObject report_;
  double pace_;
  mutable std::optional<Error> damage_;
};

}  // namespace fsim::viewer
