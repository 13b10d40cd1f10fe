#include "profiler-gui/syntax.h"

#include <QRegularExpression>

namespace fsim::viewer {
namespace {

// The groups of the pattern.
enum Token : std::uint8_t { Comment = 1, OpenComment, Literal, Keyword };

QRegularExpressionMatchIterator tokens_of(const QString& line, bool in_comment) {
  static const QRegularExpression pattern(
      R"((//.*|/\*.*?\*/)|(/\*.*)|("(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])'|\b\d[\w.]*)|(^\s*#\s*\w+|\b(?:__\w+__|)"
      R"(__kernel|__global|__local|__constant|auto|bool|break|case|char|class|const|constexpr|continue|default|do|double|)"
      R"(else|enum|extern|false|float|for|goto|if|inline|int|long|namespace|return|short|signed|sizeof|static|struct|)"
      R"(switch|template|true|typedef|typename|union|unsigned|using|void|volatile|while)\b))");
  return pattern.globalMatch(in_comment ? "/*" + line : line);
}

}  // namespace

QList<QTextLayout::FormatRange> highlights(const QString& line, bool in_comment, const Theme& theme) {
  QList<QTextLayout::FormatRange> ranges;
  const int added = in_comment ? 2 : 0;
  for (const QRegularExpressionMatch& match : tokens_of(line, in_comment)) {
    const int token = match.lastCapturedIndex();
    QTextCharFormat format;
    format.setForeground(token == Keyword   ? theme.accent
                         : token == Literal ? mix(theme.green, theme.ink, 0.25)
                                            : theme.faint);
    const int start = std::max<int>(match.capturedStart() - added, 0);
    ranges.push_back({start, static_cast<int>(match.capturedEnd()) - added - start, format});
  }
  return ranges;
}

bool ends_in_comment(const QString& line, bool in_comment) {
  if (!line.contains('*')) return in_comment;
  bool is_open = false;
  for (const QRegularExpressionMatch& match : tokens_of(line, in_comment))
    is_open = match.lastCapturedIndex() == OpenComment;
  return is_open;
}

}  // namespace fsim::viewer
