// Makes UTF-8 text, such as a name from the user's code, stand for itself in a command or a study's report.
#pragma once

#include <string>
#include <string_view>

namespace fsim {

// Quoted only if it must be.
std::string shell_word(const std::string& word);

// The rest turn control characters into spaces.
std::string html_text(std::string_view text);
std::string markdown_text(std::string_view text);
// A character that pdflatex may have no glyph for is spelt as its code, [U+4E2D].
std::string latex_text(std::string_view text);
// With its quotes. It is for a terminal in noenhanced mode.
std::string gnuplot_string(std::string_view text);
// As gnuplot_string, for the label of a tick, which gnuplot takes as a format.
std::string gnuplot_tick(std::string_view text);

}  // namespace fsim
