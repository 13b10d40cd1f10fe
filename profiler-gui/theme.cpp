#include "profiler-gui/theme.h"

#include <QApplication>
#include <QStyle>
#include <QToolTip>

namespace fsim::viewer {

const Theme& light_theme() {
  static const Theme theme{.paper = 0xFFFFFF,
                           .panel = 0xF1F3F6,
                           .stripe = 0xF8F9FB,
                           .rule = 0xD9DDE3,
                           .ink = 0x1C2128,
                           .faint = 0x626B77,
                           .accent = 0x0B62A8,
                           .blue = 0x0072B2,
                           .sky = 0x56B4E9,
                           .green = 0x009E73,
                           .yellow = 0xF0E442,
                           .orange = 0xE69F00,
                           .vermilion = 0xD55E00,
                           .purple = 0xCC79A7,
                           .grey = 0xC3C8CF};
  return theme;
}

const Theme& dark_theme() {
  static const Theme theme = [] {
    Theme dark = light_theme();
    dark.is_dark = true;
    dark.paper = 0x181B20;
    dark.panel = 0x23272E;
    dark.stripe = 0x1D2026;
    dark.rule = 0x373D46;
    dark.ink = 0xE4E7EB;
    dark.faint = 0x9AA3AF;
    dark.accent = 0x6CB6F5;
    dark.blue = 0x1479BC;
    dark.grey = 0x515964;
    return dark;
  }();
  return theme;
}

const Theme& theme_of(const QWidget& widget) {
  return widget.palette().color(QPalette::Base).lightnessF() < 0.5F ? dark_theme() : light_theme();
}

void apply_theme(const Theme& theme) {
  // Other styles ignore parts of a palette.
  if (QApplication::style()->name() != "fusion") QApplication::setStyle("fusion");
  QPalette palette(theme.panel, theme.panel);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, theme.ink);
    palette.setColor(QPalette::Disabled, role, mix(theme.panel, theme.faint, 0.6));
  }
  palette.setColor(QPalette::Base, theme.paper);
  palette.setColor(QPalette::ToolTipBase, theme.paper);
  palette.setColor(QPalette::AlternateBase, theme.stripe);
  palette.setColor(QPalette::PlaceholderText, theme.faint);
  palette.setColor(QPalette::Link, theme.accent);
  palette.setColor(QPalette::Highlight, mix(theme.paper, theme.accent, 0.3));
  palette.setColor(QPalette::HighlightedText, theme.ink);
  palette.setColor(QPalette::Mid, theme.rule);
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
}

QColor mix(const QColor& from, const QColor& to, double share) {
  const auto between = [&](int a, int b) { return qRound(a + ((b - a) * share)); };
  return {between(from.red(), to.red()), between(from.green(), to.green()), between(from.blue(), to.blue())};
}

QColor with_alpha(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

QColor ink_on(const QColor& fill) {
  const double luma = (0.299 * fill.red()) + (0.587 * fill.green()) + (0.114 * fill.blue());
  return luma > 135 ? QColor(0x14181D) : QColor(Qt::white);
}

QFont text_font(int pixels, bool bold) {
  QFont font;
  font.setFamilies({"Liberation Sans", "Arial", "Helvetica"});
  font.setStyleHint(QFont::SansSerif);
  font.setPixelSize(pixels);
  font.setBold(bold);
  return font;
}

QFont code_font() {
  QFont font;
  font.setFamilies({"Liberation Mono", "DejaVu Sans Mono"});
  font.setStyleHint(QFont::Monospace);
  font.setPixelSize(12);
  return font;
}

}  // namespace fsim::viewer
