#include "translate/bench.h"

#include <algorithm>
#include <bit>

#include "model/fold.h"

namespace fsim::translation {
namespace {

// From byte `first`, with zeros up to a multiple of `unit` bytes.
std::string content_of(const std::vector<std::uint8_t>& bytes, std::int64_t first, std::int64_t unit) {
  std::string content(std::max<std::int64_t>(-first, 0), '\0');
  content.append(bytes.begin() + std::clamp<std::int64_t>(first, 0, std::ssize(bytes)), bytes.end());
  content.resize(std::max<std::int64_t>(ceil_div(std::ssize(content), unit), 1) * unit);
  return content;
}

}  // namespace

Bench::Bench(const Chosen& chosen, const KernelSource& source)
    : launch_(chosen.launch), source_(source), has_one_core_(chosen.hardware.cores == 1) {
  for (const Argument& argument : source.arguments) {
    if (!argument.is_scalar() && !keys_.contains(argument.shared_name)) add_buffer(argument);
    args_ += fmt::format("  {}: {}\n", argument.name,
                         argument.is_scalar() ? yaml_scalar(argument) : keys_.at(argument.shared_name));
  }
}

std::string Bench::add_file(const std::string& name, std::string content) {
  return data_.emplace_back(ProjectFile{"data/" + name + ".bin", std::move(content)}).path;
}

// A config has a file for each argument, from its pointer on. The test bench needs more only if that is not all.
void Bench::add_buffer(const Argument& argument) {
  const Kernel& kernel = launch_.kernel;
  const ArrayId id = argument.symbol.source;
  const ArrayId first = kernel.buffer_of(id);
  const Declared& memory = argument.memory;
  const std::string& name = argument.shared_name;
  LaunchRecord::Data data = launch_.buffers[id];
  if (!kernel.arrays[id].settable) {
    data.before = kernel.arrays[id].initial;
    data.before.resize(kernel.arrays[id].declared_bytes());
  }
  const std::int64_t unit = memory.cell.bytes() * memory.cells() * std::max(memory.beat_cells, 1);
  const bool is_written =
      kernel.arrays[id].settable && std::ranges::any_of(source_.arguments, [&](const Argument& other) {
        return !other.is_scalar() && other.memory.written && kernel.buffer_of(other.symbol.source) == first;
      });
  std::string input = add_file(name, content_of(data.before, data.pointer, unit));
  std::string output = is_written ? add_file(name + ".expected", content_of(data.after, data.pointer, unit)) : "";
  // fsim gives each argument a buffer of its own, so only one that a single port writes ends up whole.
  keys_[name] =
      fmt::format("{{file: {}{}}}", input, is_written && memory.written && has_one_core_ ? ", expect: " + output : "");
  if (!buffers_.try_emplace(first, name + "_buffer").second) return;
  if (data.pointer != 0) {
    input = add_file(name + ".whole", content_of(data.before, 0, 1));
    if (is_written) output = add_file(name + ".whole.expected", content_of(data.after, 0, 1));
  }
  reads_.add("fsim::Buffer {}(\"{}\");", buffers_.at(first), input);
  std::vector<std::string> reals;
  const Element& element = kernel.arrays[id].element;
  for (const Scalar& field : element.fields) {
    if (field.kind == Scalar::Kind::Float && field.bytes >= 4)
      reals.push_back(fmt::format("{{{}, {}}}", field.offset, field.bytes));
  }
  if (is_written)
    checks_.add("passed &= {}.matches(\"{}\", {}, {{{}}});", buffers_.at(first), output, element.bytes,
                fmt::join(reals, ", "));
}

std::pair<std::string, std::int64_t> Bench::place(const Argument& argument) const {
  return {buffers_.at(launch_.kernel.buffer_of(argument.symbol.source)),
          launch_.buffers[argument.symbol.source].pointer};
}

std::int64_t Bench::bits_of(const Argument& scalar) const {
  return scalar.grid_dim != kNone ? launch_.profile.launch.grid.at(scalar.grid_dim)
                                  : launch_.scalars[scalar.symbol.source];
}

std::string Bench::scalar(const Argument& argument) const {
  const bool is_real = argument.symbol.type == "float" || argument.symbol.type == "double";
  const int bytes = argument.grid_dim != kNone ? 4 : launch_.kernel.parameters[argument.symbol.source].scalar.bytes;
  return literal({bytes * 8, is_real}, bits_of(argument)).text;
}

std::string Bench::yaml_scalar(const Argument& argument) const {
  const std::int64_t bits = bits_of(argument);
  if (argument.grid_dim != kNone) return std::to_string(bits);
  if (argument.symbol.type == "float") return fmt::format("{}", std::bit_cast<float>(static_cast<std::int32_t>(bits)));
  if (argument.symbol.type == "double") return fmt::format("{}", std::bit_cast<double>(bits));
  const Scalar& declared = launch_.kernel.parameters[argument.symbol.source].scalar;
  if (declared.kind == Scalar::Kind::Signed) return std::to_string(bits);
  return std::to_string(static_cast<std::uint64_t>(bits) & (~std::uint64_t{0} >> (64 - (8 * declared.bytes))));
}

Code Bench::main_body(const Code& launch, const std::string& passed) const {
  Code body = reads_;
  body.append(launch);
  body.add("bool passed = {};", passed);
  body.append(checks_);
  body.add("return fsim::verdict(passed);");
  return body;
}

}  // namespace fsim::translation
