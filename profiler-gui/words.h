// How the viewer writes numbers, times and places.
#pragma once

#include <QString>
#include <cstdint>
#include <string>

namespace fsim::viewer {

inline QString qt(const std::string& text) { return QString::fromStdString(text); }

// "1,234,567"
QString count_text(double count);
// "1 cycle", "1,024 cycles"
QString counted(double count, const QString& noun);
// "5.35 ms"
QString time_text(double seconds);
// "49%", "1.5%", "<0.1%"
QString percent_text(double share);
// "kernel.cu:17", without the folder. Empty for line 0.
QString place_text(const QString& file, int line);
// For a tool tip, which Qt would otherwise read as HTML if it looked like it.
QString plain_tip(const QString& text);

}  // namespace fsim::viewer
