// The command line of fsim-view.
#pragma once

#include <QStringList>
#include <optional>
#include <string>
#include <vector>

#include "model/numeric.h"

namespace fsim::viewer {

struct Options {
  QString answer;  // to --help or --version; nothing else is then to be done
  QStringList paths;
  std::optional<QString> to;
  std::optional<Cycles> from;
  std::optional<Cycles> until;
  std::vector<std::string> tracks;
};

// The arguments begin with the program's name. Throws an Error.
Options parse_options(const QStringList& arguments);

}  // namespace fsim::viewer
