#include "profiler-gui/words.h"

#include <QFileInfo>
#include <QLocale>
#include <array>
#include <cmath>

#include "report/study_words.h"

namespace fsim::viewer {

QString count_text(double count) {
  static const QLocale english(QLocale::English, QLocale::UnitedStates);
  return english.toString(count, 'f', 0);
}

QString counted(double count, const QString& noun) {
  if (std::round(count) == 1) return "1 " + noun;
  return count_text(count) + " " + noun + (noun.endsWith('s') ? "es" : "s");
}

QString time_text(double seconds) {
  for (const TimeUnit unit : std::array<TimeUnit, 3>{{{"s", 1}, {"ms", 1e3}, {"µs", 1e6}}}) {
    if (seconds * unit.per_second >= 1) return qt(three_digits(seconds * unit.per_second)) + " " + unit.name;
  }
  return qt(three_digits(seconds * 1e9)) + " ns";
}

QString percent_text(double share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return QString::number(share * 100, 'f', share > 0 && share < 0.0995 ? 1 : 0) + "%";
}

QString place_text(const QString& file, int line) {
  return line > 0 ? QFileInfo(file).fileName() + ":" + QString::number(line) : QString();
}

QString plain_tip(const QString& text) { return "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>"; }

}  // namespace fsim::viewer
