// What a kernel's printf leaves in memory, and the text that the host makes of it.
//
// The log is 64-bit words. The first counts the words that follow. A record is the address of its format, the number
// of its arguments, and their bits.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace fsim {

constexpr const char* kPrintLog = "fsim.log";
constexpr std::int64_t kPrintLogWords = 1 << 18;

struct Printed {
  std::string text;
  bool overflowed = false;
};

// Empties the log. `text_at` reads the string at an address.
Printed drain_log(std::span<std::int64_t> log, const std::function<std::string(std::int64_t)>& text_at);

}  // namespace fsim
