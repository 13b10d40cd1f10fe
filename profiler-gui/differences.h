// What differs between the JSON reports of two runs: settings, sources and figures.
#pragma once

#include <QJsonObject>

#include "profiler-gui/sheet.h"

namespace fsim::viewer {

// The runs are called A and B.
void write_differences(Sheet& sheet, const QJsonObject& a, const QJsonObject& b);

}  // namespace fsim::viewer
