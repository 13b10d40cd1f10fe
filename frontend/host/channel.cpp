#include "frontend/host/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace fsim {
namespace {

struct Header {
  std::int64_t kind;
  std::array<std::int64_t, 7> numbers;
  std::size_t text_bytes;
};

bool receive_all(int socket, void* place, std::size_t bytes) {
  for (auto* next = static_cast<char*>(place); bytes > 0;) {
    const ssize_t got = recv(socket, next, bytes, 0);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) return false;
    next += got;
    bytes -= got;
  }
  return true;
}

}  // namespace

std::string Message::take_word() {
  std::string word = text.substr(0, text.find('\0'));
  text.erase(0, word.size() + 1);
  return word;
}

Message fault_message(ExitCode code, const Diagnostic& fault) {
  return {Message::Kind::Fault,
          {static_cast<int>(code), fault.where.line, fault.where.column},
          fault.id + '\0' + fault.where.file + '\0' + fault.text};
}

Diagnostic fault_in(Message message) {
  return {message.take_word(),
          Severity::Error,
          {message.take_word(), static_cast<int>(message.numbers[1]), static_cast<int>(message.numbers[2])},
          message.text};
}

void Channel::send(const Message& message) const {
  const Header header{static_cast<std::int64_t>(message.kind), message.numbers, message.text.size()};
  const std::string bytes = std::string(reinterpret_cast<const char*>(&header), sizeof header) + message.text;
  for (std::size_t sent = 0; sent < bytes.size();) {
    const ssize_t more = ::send(socket_, bytes.data() + sent, bytes.size() - sent, MSG_NOSIGNAL);
    if (more < 0 && errno != EINTR) return;
    if (more > 0) sent += more;
  }
}

std::optional<Message> Channel::receive() const {
  constexpr std::size_t kLongestText = 1 << 24;
  Header header{};
  if (!receive_all(socket_, &header, sizeof header) || header.text_bytes > kLongestText) return std::nullopt;
  Message message{static_cast<Message::Kind>(header.kind), header.numbers, std::string(header.text_bytes, '\0')};
  if (!receive_all(socket_, message.text.data(), message.text.size())) return std::nullopt;
  return message;
}

bool Channel::is_ready(int milliseconds) const {
  pollfd wanted{socket_, POLLIN, 0};
  return poll(&wanted, 1, milliseconds) > 0;
}

}  // namespace fsim
