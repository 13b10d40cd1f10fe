// A JSON report as a sheet: the bottleneck first, then cycles by cause, resources and each kernel's tables.
#pragma once

#include <QJsonObject>
#include <functional>

#include "profiler-gui/sheet.h"

namespace fsim::viewer {

using ShowLine = std::function<void(const QString& file, int line)>;

// "kernel.cu:17", which is a link if there is a `show_line`.
Cell place_cell(const QString& file, int line, const ShowLine& show_line);

// A bar for the share of the time in which a port is busy.
Cell load_cell(double busy, const Theme& theme);

// `more` adds what only a trace knows, above the kernels' tables.
void write_summary(Sheet& sheet, const QJsonObject& report, const ShowLine& show_line, const Sheet::Writer& more = {});

}  // namespace fsim::viewer
