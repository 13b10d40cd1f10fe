#include "profiler-gui/file_watch.h"

#include <sys/stat.h>

#include <QFile>

namespace fsim::viewer {
namespace {

constexpr int kPollMilliseconds = 200;
// A file that never rests, as those of a running study do not, is still reported this often.
constexpr int kMostPollsInFlux = 15;

}  // namespace

FileWatch::FileWatch() {
  connect(&timer_, &QTimer::timeout, this, &FileWatch::poll);
  timer_.start(kPollMilliseconds);
}

void FileWatch::watch(const QStringList& paths, const Stamp& stamp) {
  paths_ = paths;
  reported_ = last_seen_ = stamp;
  polls_in_flux_ = 0;
}

FileWatch::Stamp FileWatch::stamp_of(const QStringList& paths) {
  Stamp all;
  for (const QString& path : paths) {
    struct stat facts{};
    if (stat(QFile::encodeName(path).constData(), &facts) == 0)
      all += QString("%1 %2 %3.%4")
                 .arg(facts.st_ino)
                 .arg(facts.st_size)
                 .arg(facts.st_mtim.tv_sec)
                 .arg(facts.st_mtim.tv_nsec);
    all += ';';
  }
  return all;
}

void FileWatch::poll() {
  const Stamp now = stamp_of(paths_);
  const bool is_at_rest = now == std::exchange(last_seen_, now);
  if (now == reported_ || (!is_at_rest && ++polls_in_flux_ < kMostPollsInFlux)) return;
  reported_ = now;
  polls_in_flux_ = 0;
  Q_EMIT changed();
}

}  // namespace fsim::viewer
