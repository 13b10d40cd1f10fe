// What the window says about itself.
#pragma once

#include <QMainWindow>

namespace fsim::viewer {

constexpr const char* kTimelineHint =
    "W/S or Ctrl+wheel zooms  ·  A/D or a drag pans  ·  A click shows details  ·  Shift+drag measures  ·  "
    "0 shows the whole run  ·  ? lists the keys";

// For a window with nothing open.
QWidget* welcome_page();

// A dialog with the mouse's gestures, and the keys of every command in the window's menus.
void show_keys(QMainWindow& window);

}  // namespace fsim::viewer
