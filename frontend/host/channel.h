// The messages between a program's process and fsim's, over a socket. The program asks, and waits for each answer.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "model/diagnostic.h"

namespace fsim {

struct Message {
  // Numbers are listed in order, and the text after a semicolon; the answer follows an arrow.
  enum class Kind : std::uint8_t {
    Answer,
    // These have no answer. Only a Fault can still come once the code is compiled.
    Source,  // ; file, NUL, hash
    Place,   // line; file. Places are numbered from 1
    Fault,   // exit code, line, column; id, NUL, file, NUL, text
    NoMain,
    Compiled,
    // While running.
    Start,
    Variable,     // bytes; symbol → address
    NamedSymbol,  // ; the source's name → address, or 0
    Allocate,     // bytes, DeviceMemory::Kind → address
    Release,      // address, whether it is pinned → whether there was such an allocation
    Find,         // address → start or 0, bytes, DeviceMemory::Kind, the bytes that cudaMalloc has given
    Copy,         // to, its span, from or 0 for a fill, its span, bytes, cudaMemcpyKind → ; why it cannot be made
    Signature,    // ; kernel → static shared bytes; the size of each argument, in 64 bits
    Launch,       // grid, block, shared bytes; kernel, NUL, arguments
    Warn,         // ; id, NUL, text
    Reset,
    OutOfMemory,
  };
  Kind kind = Kind::Answer;
  std::array<std::int64_t, 7> numbers{};
  std::string text;

  // Takes the text up to its first NUL.
  std::string take_word();
};

Message fault_message(ExitCode code, const Diagnostic& fault);
Diagnostic fault_in(Message message);

// What the program's process writes as it goes, so that it can be read after a crash.
struct HostStatus {
  volatile std::int32_t place = 0;  // of the user's code that ran last
  std::int32_t exit_place = 0;      // that called exit()
  bool read_clock = false;
  bool made_stream = false;
};

class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  // Nothing happens if the other side has gone.
  void send(const Message& message) const;
  // None if the other side has gone.
  [[nodiscard]] std::optional<Message> receive() const;
  // Whether receive() would return at once, after waiting at most this long.
  [[nodiscard]] bool is_ready(int milliseconds) const;

 private:
  int socket_;
};

}  // namespace fsim
