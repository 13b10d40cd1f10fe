// Colours for a line of CUDA, OpenCL or HLS C++. `in_comment` says that it begins inside a block comment.
#pragma once

#include <QTextLayout>

#include "profiler-gui/theme.h"

namespace fsim::viewer {

QList<QTextLayout::FormatRange> highlights(const QString& line, bool in_comment, const Theme& theme);
bool ends_in_comment(const QString& line, bool in_comment);

}  // namespace fsim::viewer
