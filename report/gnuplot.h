// Runs gnuplot on a figure's script.
#pragma once

#include "model/diagnostic.h"
#include "report/figures.h"

namespace fsim {

// Sets `pdf` and `svg`, or throws and sets neither. It works in a temporary folder, so a gnuplot that fails leaves no
// half of a picture behind. `script` is where the user will find the script.
void draw(Figure& figure, const Location& script);

}  // namespace fsim
