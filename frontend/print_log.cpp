#include "frontend/print_log.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <string_view>
#include <utility>

namespace fsim {
namespace {

template <typename Value>
std::string formatted(const std::string& conversion, Value value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

class Formatter {
 public:
  Formatter(std::span<const std::int64_t> arguments, const std::function<std::string(std::int64_t)>& text_at)
      : arguments_(arguments), text_at_(text_at) {}

  std::string run(std::string_view format) {
    std::string text;
    for (std::size_t start = format.find('%'); start != std::string_view::npos; start = format.find('%')) {
      const std::size_t end = format.find_first_not_of("-+ #0123456789.*hljzt", start + 1);
      if (end == std::string_view::npos) break;
      text += format.substr(0, start);
      text += convert(format.substr(start, end - start), format[end]);
      format.remove_prefix(end + 1);
    }
    return text += format;
  }

 private:
  // An argument that is missing is 0.
  std::int64_t next() { return used_ < arguments_.size() ? arguments_[used_++] : 0; }

  std::string convert(std::string_view options, char kind) {
    std::string conversion;
    for (const char letter : options) {
      if (letter == '*') {
        conversion += std::to_string(static_cast<int>(next()));
      } else if (std::string_view("ljzt").find(letter) == std::string_view::npos) {
        conversion += letter;
      }
    }
    const auto is_one_of = [&](std::string_view kinds) { return kinds.find(kind) != std::string_view::npos; };
    if (is_one_of("diuoxX") && options.find_first_of("ljzt") != std::string_view::npos)
      return formatted(conversion + "l" + kind, next());
    if (is_one_of("diuoxXc")) return formatted(conversion + kind, static_cast<int>(next()));
    if (is_one_of("fFeEgGaA")) return formatted(conversion + kind, std::bit_cast<double>(next()));
    if (kind == 's') return formatted(conversion + kind, text_at_(next()).c_str());
    if (kind == 'p') return formatted(conversion + kind, std::bit_cast<void*>(next()));
    return kind == '%' ? "%" : std::string(options) + kind;
  }

  std::span<const std::int64_t> arguments_;
  const std::function<std::string(std::int64_t)>& text_at_;
  std::size_t used_ = 0;
};

}  // namespace

Printed drain_log(std::span<std::int64_t> log, const std::function<std::string(std::int64_t)>& text_at) {
  // Records that find no room all land at the end, where they spoil the last that did.
  constexpr std::int64_t kLongestRecord = 1024;
  const std::int64_t words = std::exchange(log[0], 0);
  Printed printed{.overflowed = words >= std::ssize(log)};
  std::span<const std::int64_t> rest = log.subspan(1, printed.overflowed ? log.size() - kLongestRecord : words);
  while (rest.size() >= 2 && std::cmp_less_equal(rest[1], rest.size() - 2)) {
    printed.text += Formatter(rest.subspan(2, rest[1]), text_at).run(text_at(rest[0]));
    rest = rest.subspan(2 + rest[1]);
  }
  return printed;
}

}  // namespace fsim
