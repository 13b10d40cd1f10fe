#include "model/kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace fsim {

std::int64_t Array::declared_bytes() const {
  std::int64_t bytes = element.bytes;
  for (const std::int64_t dim : dims) bytes *= dim;
  return bytes;
}

Location Kernel::locate(const Position& at) const {
  const Position& known = at.line > 0 ? at : position;
  return {files.empty() ? "" : files[known.file], known.line, known.column};
}

std::string Kernel::loop_name(const Loop& loop) const {
  if (!loop.label.empty()) return loop.label;
  const Location where = locate(loop.position);
  return fmt::format("{}:{}", std::filesystem::path(where.file).filename().string(), where.line);
}

std::optional<std::int64_t> Kernel::constant(ValueId value) const {
  if (ops[value].code != Opcode::Constant) return std::nullopt;
  return ops[value].literal;
}

bool contains(const Node& node, Node::Kind kind) {
  return node.kind == kind || std::ranges::any_of(node.body, [&](const Node& child) { return contains(child, kind); });
}

bool contains_cut(const Node& node) {
  return node.kind == Node::Kind::Barrier || node.kind == Node::Kind::Fence || node.kind == Node::Kind::Task ||
         std::ranges::any_of(node.body, contains_cut);
}

bool leaves_loop(const Node& node) {
  return node.kind == Node::Kind::Exit ||
         (node.kind != Node::Kind::Loop && std::ranges::any_of(node.body, leaves_loop));
}

}  // namespace fsim
