#include "profiler-gui/picture.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPdfWriter>
#include <QSaveFile>
#include <QSvgGenerator>

#include "model/diagnostic.h"
#include "profiler-gui/theme.h"

namespace fsim::viewer {
namespace {

// The default picture is then 7 in wide, as two columns of a paper are, and its type is 7 pt.
constexpr int kPixelsPerInch = 126;
constexpr int kPngScale = 3;

[[noreturn]] void refuse(const QString& path, const QString& reason) {
  throw Error(ExitCode::BadConfig, "cannot-write", {}, ("cannot write '" + path + "': " + reason).toStdString());
}

void paint_on(QPaintDevice& device, const Picture& picture) {
  QPainter painter(&device);
  picture.paint(painter);
}

void write_svg(const Picture& picture, QIODevice& out) {
  QSvgGenerator svg;
  svg.setOutputDevice(&out);
  svg.setResolution(kPixelsPerInch);
  svg.setSize(picture.size);
  svg.setViewBox(QRect({}, picture.size));
  svg.setTitle("fsim");
  svg.setDescription("Drawn by fsim-view");
  paint_on(svg, picture);
}

void write_pdf(const Picture& picture, QIODevice& out) {
  // Fonts are embedded in the order of a hash table.
  QHashSeed::setDeterministicGlobalSeed();
  QPdfWriter pdf(&out);
  pdf.setCreator("fsim-view");
  pdf.setResolution(kPixelsPerInch);
  pdf.setPageSize(QPageSize(QSizeF(picture.size) / kPixelsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
  pdf.setPageMargins({});
  paint_on(pdf, picture);
}

// Qt stamps a PDF with the time, so that equal pictures would differ. Spaces keep the offsets of its objects.
void blank_date(QByteArray& pdf) {
  const qsizetype start = pdf.indexOf("/CreationDate (");
  if (start >= 0) std::fill(pdf.begin() + start, pdf.begin() + pdf.indexOf(')', start) + 1, ' ');
}

bool write_png(const Picture& picture, QIODevice& out) {
  constexpr double kInchesPerMetre = 39.37;
  constexpr int kMostPixels = 32000;  // of a side, for Qt's painter
  const int scale = std::min(kPngScale, kMostPixels / std::max(picture.size.width(), picture.size.height()));
  QImage image(picture.size * scale, QImage::Format_RGB32);
  if (image.isNull()) return false;
  image.setDevicePixelRatio(scale);
  paint_on(image, picture);
  image.setDotsPerMeterX(qRound(kPixelsPerInch * scale * kInchesPerMetre));
  image.setDotsPerMeterY(image.dotsPerMeterX());
  return image.save(&out, "PNG");
}

QString format_of(const QString& path) { return QFileInfo(path).suffix().toLower(); }

}  // namespace

void require_picture_name(const QString& path) {
  if (QStringList{"svg", "pdf", "png"}.contains(format_of(path))) return;
  throw Error(ExitCode::BadConfig, "command-line", {},
              ("a picture's name ends in .svg, .pdf or .png, which '" + path + "' does not").toStdString());
}

void write_picture(const Picture& picture, const QString& path, const QStringList& inputs) {
  require_picture_name(path);
  for (const QString& input : inputs) {
    if (QFileInfo(input) == QFileInfo(path)) refuse(path, "it is also the input");
  }
  if (QFontInfo(text_font()).family().isEmpty()) refuse(path, "no font is installed; install fonts-liberation");
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  if (format_of(path) == "svg") write_svg(picture, bytes);
  if (format_of(path) == "pdf") {
    write_pdf(picture, bytes);
    blank_date(bytes.buffer());
  }
  if (format_of(path) == "png" && !write_png(picture, bytes))
    refuse(path, "the picture is too tall for a PNG file; choose fewer tracks");
  QSaveFile file(path);
  if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data()) != bytes.size() || !file.flush() || !file.commit())
    refuse(path, file.errorString());
}

}  // namespace fsim::viewer
