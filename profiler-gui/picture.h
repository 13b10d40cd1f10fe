// A drawing, and its file for a paper.
#pragma once

#include <QPainter>
#include <functional>

namespace fsim::viewer {

// SVG files ignore a painter's clip, so `paint` must keep within bounds by itself.
struct Picture {
  QSize size;
  std::function<void(QPainter&)> paint;
};

// Throws an Error unless the name ends in .svg, .pdf or .png.
void require_picture_name(const QString& path);
// An existing file is replaced only once the new one is whole, and never one of the `inputs`. Throws an Error.
void write_picture(const Picture& picture, const QString& path, const QStringList& inputs);

}  // namespace fsim::viewer
