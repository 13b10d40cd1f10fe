#include "model/hls/interfaces.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/hls/directives.h"
#include "model/text.h"

namespace fsim {
namespace {

enum class Mode : std::uint8_t { Master, Lite, Axis, Fifo, Handshake, Ram, Bram };
constexpr const char* kModes = "m_axi s_axilite axis ap_fifo ap_hs ap_memory bram";
constexpr const char* kPlainModes = "ap_none ap_ack ap_vld ap_ovld ap_stable ap_ctrl_hs ap_ctrl_chain ap_ctrl_none";

bool names(const Directive& directive, const std::string& argument) {
  const std::string port = directive.word("port");
  return directive.name == "interface" && directive.call == 0 &&
         (argument == port || argument.starts_with(port + ".") || "&" + argument == port);
}

const Directive* find_mode(const Kernel& kernel, const std::string& argument, Mode mode) {
  const auto found = std::ranges::find_if(kernel.hls.directives, [&](const Directive& directive) {
    return names(directive, argument) && directive.choice("mode", kModes) == static_cast<int>(mode);
  });
  return found == kernel.hls.directives.end() ? nullptr : &*found;
}

bool is_off_chip(const Kernel& kernel, ArrayId id, const Tool& tool) {
  const Array& array = kernel.arrays[id];
  if (!array.settable || array.is_stream_port() || array.space != Space::Global) return false;
  if (find_mode(kernel, array.name, Mode::Master) != nullptr ||
      std::ranges::any_of(kernel.ops, [&](const Op& op) { return op.array == id && op.code == Opcode::Request; })) {
    return true;
  }
  // Beside a master, s_axilite only carries its address.
  return tool.habits.pointers_are_masters &&
         std::ranges::none_of(kernel.hls.directives, [&](const Directive& directive) {
           return names(directive, array.name) && directive.choice("mode", kModes) != static_cast<int>(Mode::Lite);
         });
}

void attach_master(Hardware& hardware, const Kernel& kernel, Memory& memory, const Design& design, const Tool& tool) {
  const Directive* found = find_mode(kernel, memory.name, Mode::Master);
  const Directive directive = found != nullptr ? *found : Directive{};
  std::string bundle = directive.word("bundle");
  if (bundle.empty())
    bundle = tool.habits.port_for_each_pointer ? fmt::format("gmem{}", hardware.ports.size()) : "gmem";
  memory.port = static_cast<int>(std::ranges::find(hardware.ports, bundle, &Port::name) - hardware.ports.begin());
  if (memory.port == count_of(hardware.ports))
    hardware.ports.push_back(
        {bundle, {}, 1, tool.port_burst, tool.port_outstanding, tool.axi_latency, tool.port_bits / 8});
  Port& port = hardware.ports[memory.port];
  port.buffers.push_back(memory.name);
  const auto read = [&](int& value, const Setting<int>& setting, const char* key, int most) {
    value = setting.value_or(number_in(kernel, directive, key, 1, most).value_or(value));
  };
  read(port.burst[0], design.port_burst, "max_read_burst_length", 256);
  read(port.burst[1], design.port_burst, "max_write_burst_length", 256);
  read(port.outstanding[0], design.port_outstanding, "num_read_outstanding", 1024);
  read(port.outstanding[1], design.port_outstanding, "num_write_outstanding", 1024);
  port.latency = number_in(kernel, directive, "latency", 0, 1 << 16).value_or(port.latency);
  port.widest_bytes = design.port_bits.value_or(
                          number_in(kernel, directive, "max_widen_bitwidth", 0, 1024).value_or(port.widest_bytes * 8)) /
                      8;
}

void attach_on_chip(const Kernel& kernel, Memory& memory) {
  const auto has = [&](Mode mode) { return find_mode(kernel, memory.name, mode) != nullptr; };
  memory.external = true;
  if (has(Mode::Axis) || has(Mode::Fifo) || (has(Mode::Handshake) && memory.words() > 1))
    memory.kind = Memory::Kind::Stream;
  if (has(Mode::Lite)) {
    memory.storage = Storage::Ram1P;
    memory.directed = true;
  }
  for (const Directive& directive : kernel.hls.directives) {
    if (!names(directive, memory.name)) continue;
    if (const auto storage = storage_named(directive.word("storage_type")))
      std::tie(memory.storage, memory.fabric) = std::pair{*storage, Memory::Fabric::Bram};
    if (memory.kind != Memory::Kind::Stream)
      memory.read_latency = number_in(kernel, directive, "latency", 1, 64).value_or(memory.read_latency);
  }
}

// A bundle is one adapter, with one value for each option.
void check_bundle(const Kernel& kernel, const Directive& directive, Warnings& warnings) {
  const auto is_master = [](const Directive& one) {
    return one.choice("mode", kModes) == static_cast<int>(Mode::Master);
  };
  for (const Directive* other = kernel.hls.directives.data(); other != &directive && is_master(directive); ++other) {
    if (!is_master(*other) || other->word("bundle") != directive.word("bundle")) continue;
    for (const auto& [key, value] : directive.numbers) {
      if (other->number(key).value_or(value) == value) continue;
      warnings.add("directive-ignored", kernel.locate(directive.position),
                   fmt::format("line {} gives this bundle another {}; that of its last argument holds",
                               other->position.line, key));
    }
  }
}

void check_names(const Kernel& kernel, Warnings& warnings) {
  std::vector<std::string> arguments{"return"};
  for (const Parameter& parameter : kernel.parameters) arguments.push_back(parameter.name);
  for (const Array& array : kernel.arrays) {
    if (array.settable) arguments.push_back(array.name);
  }
  for (const Directive& directive : kernel.hls.directives) {
    if (directive.name != "interface") continue;
    const Location where = kernel.locate(directive.position);
    if (directive.call != 0) {
      warnings.add("directive-ignored", where, "interface has no effect outside the top function");
    } else if (std::ranges::none_of(arguments, [&](const std::string& name) { return names(directive, name); })) {
      warnings.add("directive-ignored", where,
                   fmt::format("'{}' has no argument '{}'{}", kernel.name, directive.word("port"),
                               suggest(directive.word("port"), arguments)));
    } else if (directive.words.contains("mode") && !directive.choice("mode", kModes) &&
               !directive.choice("mode", kPlainModes)) {
      throw Error(ExitCode::BadSource, "bad-directive", where,
                  fmt::format("interface has no mode '{}'{}", directive.word("mode"),
                              suggest(directive.word("mode"), split(kModes, ' '))));
    }
    check_bundle(kernel, directive, warnings);
  }
}

}  // namespace

std::optional<Storage> storage_named(const std::string& word) {
  const std::vector<std::string> all = split("ram_1p ram_2p ram_s2p ram_t2p ram_1wnr rom_1p rom_2p rom_np", ' ');
  const auto found =
      std::ranges::find_if(all, [&](const std::string& name) { return lower_case(word).starts_with(name); });
  return found == all.end() ? std::nullopt : std::optional(static_cast<Storage>(found - all.begin()));
}

std::set<ArrayId> channel_arrays(const Kernel& kernel, const Habits& habits) {
  std::set<ArrayId> channels;
  if (!habits.streams_arrays) return channels;
  const auto look_in = [&](const Nodes& region) {
    std::map<ArrayId, const Node*> first_user;
    for (const Node& process : region) {
      walk(process, [&](const Node& node) {
        const ArrayId array = node.kind == Node::Kind::Op ? kernel.ops[node.value].array : kNone;
        if (array != kNone && !kernel.arrays[array].settable &&
            first_user.try_emplace(array, &process).first->second != &process)
          channels.insert(array);
      });
    }
  };
  for (const Directive& directive : kernel.hls.directives) {
    if (directive.name != "dataflow") continue;
    if (directive.loop == kNone && directive.call == 0) look_in(kernel.body);
    walk(kernel.body, [&](const Node& node) {
      if (directive.loop != kNone ? node.kind == Node::Kind::Loop && node.index == directive.loop
                                  : node.kind == Node::Kind::Task && node.index == directive.call)
        look_in(node.body);
    });
  }
  return channels;
}

std::vector<bool> streamed_arrays(const Kernel& kernel, const Habits& habits) {
  const std::set<ArrayId> channels = channel_arrays(kernel, habits);
  std::vector<bool> streamed(kernel.arrays.size());
  for (ArrayId id = 0; id < count_of(kernel.arrays); ++id) {
    const Array& array = kernel.arrays[id];
    const auto streams = [&](const Directive& directive) {
      return directive.name == "stream" && directive.array == id;
    };
    streamed[id] =
        array.members.size() == 1 && !array.members[0].stream_depth &&
        (channels.contains(id) || std::ranges::any_of(kernel.hls.directives, streams) ||
         find_mode(kernel, array.name, Mode::Axis) != nullptr || find_mode(kernel, array.name, Mode::Fifo) != nullptr);
  }
  return streamed;
}

std::vector<bool> off_chip_arrays(const Kernel& kernel, const Tool& tool) {
  std::vector<bool> off_chip(kernel.arrays.size());
  for (ArrayId id = 0; id < count_of(kernel.arrays); ++id) off_chip[id] = is_off_chip(kernel, id, tool);
  return off_chip;
}

void make_interfaces(Hardware& hardware, const Kernel& kernel, const Design& design, const Tool& tool,
                     Warnings& warnings) {
  check_names(kernel, warnings);
  const auto in_lite_block = [&](const std::string& name) {
    return tool.habits.pointers_are_masters || find_mode(kernel, name, Mode::Lite) != nullptr;
  };
  bool has_block = in_lite_block("return");
  int words = 0;
  for (const Parameter& parameter : kernel.parameters)
    words += in_lite_block(parameter.name) ? static_cast<int>(ceil_div(parameter.scalar.bytes, 4)) : 0;
  for (Memory& memory : hardware.memories) {
    const ArrayId id = memory.array;
    memory.external = memory.name == "return";
    // The __local and __constant arguments of OpenCL lie within the kernel.
    if (!kernel.arrays[id].settable || kernel.arrays[id].space != Space::Global) continue;
    if (!is_off_chip(kernel, id, tool)) {
      attach_on_chip(kernel, memory);
      words += find_mode(kernel, memory.name, Mode::Lite) != nullptr ? 2 : 0;
      continue;
    }
    memory.kind = Memory::Kind::Global;
    attach_master(hardware, kernel, memory, design, tool);
    const Directive* master = find_mode(kernel, memory.name, Mode::Master);
    if (master == nullptr || master->choice("offset", "off direct").value_or(2) == 2)
      words += tool.name == "vivado" ? 1 : 2;
  }
  if (has_block || words > 0) hardware.program.control_words = words;
}

}  // namespace fsim
