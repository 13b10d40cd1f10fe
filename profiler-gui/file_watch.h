// Tells when files have changed, also by being replaced, removed or made anew.
#pragma once

#include <QObject>
#include <QTimer>

namespace fsim::viewer {

// It polls, since the kernel's notices follow neither a rename nor a writer on another machine of a cluster.
class FileWatch : public QObject {
  Q_OBJECT

 public:
  using Stamp = QString;

  FileWatch();

  static Stamp stamp_of(const QStringList& paths);
  // In place of those watched before. The stamp is from before they were read, so that no change is missed.
  void watch(const QStringList& paths, const Stamp& stamp);

 Q_SIGNALS:
  void changed();

 private:
  void poll();

  QStringList paths_;
  Stamp reported_;
  Stamp last_seen_;
  int polls_in_flux_ = 0;
  QTimer timer_;
};

}  // namespace fsim::viewer
