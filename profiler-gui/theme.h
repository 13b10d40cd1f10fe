// The light and the dark look. The hues are Okabe and Ito's, which readers with any common colour blindness tell apart.
#pragma once

#include <QColor>
#include <QFont>
#include <QWidget>

namespace fsim::viewer {

// A port or a channel this busy is picked out. It is the report's mark for a memory-bandwidth bottleneck.
constexpr double kSaturated = 0.8;

struct Theme {
  bool is_dark = false;
  QColor paper;   // behind tracks, text and plots
  QColor panel;   // behind bars and headings
  QColor stripe;  // behind every other row
  QColor rule;
  QColor ink;
  QColor faint;  // text of less weight
  QColor accent;

  QColor blue;
  QColor sky;
  QColor green;
  QColor yellow;
  QColor orange;
  QColor vermilion;
  QColor purple;
  QColor grey;
};

const Theme& light_theme();
const Theme& dark_theme();
// The one that the widget's palette came from.
const Theme& theme_of(const QWidget& widget);
// To the whole application. Every widget then gets a PaletteChange event.
void apply_theme(const Theme& theme);

QColor mix(const QColor& from, const QColor& to, double share);
QColor with_alpha(QColor colour, int alpha);
// Black or white, whichever reads better.
QColor ink_on(const QColor& fill);

// Sizes are in pixels, so that a picture is laid out alike on the screen and in a file.
QFont text_font(int pixels = 12, bool bold = false);
QFont code_font();

}  // namespace fsim::viewer
