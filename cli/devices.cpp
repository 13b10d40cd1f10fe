#include "cli/devices.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <ranges>
#include <regex>

#include "model/text.h"
#include "report/table.h"

namespace fsim {
namespace {

// So that PYNQ-Z2, pynq_z2 and "Alveo U200" all find their board.
std::string board_key(const std::string& name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return key.starts_with("alveo") ? key.substr(5) : key;
}

Family read_family(const Entry& entry, const std::string& speed) {
  Family family{.name = entry.key,
                .logic_delay = entry.required("adder_ns").number(0.01, 100),
                .lutram_bits = entry.required("lutram_bits").integer(0, 1 << 20),
                .cascades_bram = entry.required("cascades_bram").flag()};
  for (const Entry& other : entry["like"].as_list()) family.like.push_back(other.word());
  if (const Entry* bits = entry["lutram_bits_by_speed"].find(speed)) family.lutram_bits = bits->integer(0, 1 << 20);
  const auto lists_speed = [&](const char* key) {
    return std::ranges::any_of(entry[key].as_list(), [&](const Entry& grade) { return grade.word() == speed; });
  };
  family.is_intel = entry.find("intel") != nullptr && entry["intel"].flag();
  for (const Entry& shape : entry["block_shapes"].as_list())
    family.block_shapes.push_back(
        {shape.required("words").integer(1, 1 << 20), shape.required("bits").small_integer(1, 1024)});
  family.wide_dual_port = lists_speed("wide_dual_port");
  family.prefers_uram = lists_speed("prefers_uram");
  return family;
}

}  // namespace

bool is_device_file(const std::string& name) {
  const std::string lower = lower_case(name);
  return lower.ends_with(".yaml") || lower.ends_with(".yml");
}

Resources read_resources(const Entry& entry) {
  entry.allow_only("bram18k dsp lut ff uram");
  Resources resources;
  for (const ResourceKind& kind : kResourceKinds) {
    if (const Entry* count = entry.find(kind.key))
      resources.*kind.count = count->integer(0, std::numeric_limits<int>::max());
  }
  return resources;
}

DeviceCatalog::DeviceCatalog(std::filesystem::path configs)
    : configs_(std::move(configs)),
      families_(load_yaml(configs_ / "families.yaml", {})),
      chips_(configs_ / "chips.csv") {}

std::map<std::string, double> DeviceCatalog::logic_delays() const {
  std::map<std::string, double> delays;
  for (const Entry& family : families_.members()) delays[family.key] = read_family(family, "").logic_delay;
  return delays;
}

std::filesystem::path DeviceCatalog::board_file(const std::string& name) const {
  return configs_ / "boards" / (name + ".yaml");
}

std::vector<std::string> DeviceCatalog::board_names() const {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(configs_ / "boards")) {
    if (file.path().extension() == ".yaml") names.push_back(file.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

Resources DeviceCatalog::capacity_of(std::size_t chip) const {
  Resources capacity;
  for (const ResourceKind& kind : kResourceKinds) capacity.*kind.count = chips_.integer(chip, kind.key);
  return capacity;
}

std::optional<Part> DeviceCatalog::find_part(const std::string& name) const {
  // The automotive and defence grades, xa and xq, are the same dies as xc.
  std::string die = lower_case(name);
  if (die.starts_with("xa") || die.starts_with("xq")) die[1] = 'c';
  Part part{.name = name, .speed = "-1"};
  for (std::size_t row = 0; row < chips_.rows(); ++row) {
    const std::string& chip = chips_.text(row, "chip");
    if (!die.starts_with(chip) || std::isdigit(static_cast<unsigned char>(die[chip.size()])) != 0) continue;
    part.capacity = capacity_of(row);
    part.speed = chips_.text(row, "speed");
  }
  for (const std::string& field : split(name, '-') | std::views::drop(1)) {
    if (field.empty() || std::isdigit(static_cast<unsigned char>(field[0])) == 0) continue;
    part.speed = "-" + field;
    std::ranges::transform(part.speed, part.speed.begin(), [](unsigned char letter) { return std::toupper(letter); });
  }
  for (const Entry& family : families_.members()) {
    if (!std::regex_search(die, std::regex(family.required("chips").word()), std::regex_constants::match_continuous))
      continue;
    part.family = read_family(family, part.speed);
    return part;
  }
  return std::nullopt;
}

Board DeviceCatalog::read_board(const Entry& memory, std::string name) const {
  memory.allow_only(
      "dram channels channel_bits rate_mts ports port_bits port_mhz latency_ns write_latency_ns write_gap efficiency");
  Board board{.name = std::move(name),
              .channels = memory.required("channels").small_integer(1, 256),
              .channel_bits = memory.required("channel_bits").small_integer(8, 1024),
              .rate_mts = memory.required("rate_mts").number(1, 1e5),
              .ports = memory.required("ports").small_integer(1, 256),
              .port_bits = memory.required("port_bits").small_integer(8, 4096),
              .latency_ns = memory.required("latency_ns").number(0, 1e6)};
  board.write_latency_ns =
      memory.find("write_latency_ns") != nullptr ? memory["write_latency_ns"].number(0, 1e6) : board.latency_ns;
  if (const Entry* gap = memory.find("write_gap")) board.write_gap = gap->integer(0, 1024);
  if (const Entry* clock = memory.find("port_mhz")) board.port_mhz = clock->number(1, 1e4);
  if (const Entry* share = memory.find("efficiency")) board.efficiency = share->number(0.01, 1);
  const Entry& wanted = memory.required("dram");
  const DataTable table(configs_ / "dram.csv");
  std::vector<std::string> names;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    names.push_back(table.text(row, "name"));
    if (lower_case(names.back()) != lower_case(wanted.word())) continue;
    const auto field = [&](const char* column) { return table.integer(row, column); };
    board.dram = {field("device_bits"), field("cl"),    field("rcd"),        field("rp"),          field("ras"),
                  field("rfc"),         field("refi"),  field("wtr"),        field("wr"),          field("rrd"),
                  field("faw"),         field("banks"), field("page_bytes"), field("burst_length")};
    return board;
  }
  throw wanted.error(fmt::format("unknown DRAM '{}'{}", wanted.text, suggest(wanted.text, names)));
}

Device DeviceCatalog::read_device(const std::filesystem::path& file, const Location& wanted_at) const {
  const Entry entry = load_yaml(file, wanted_at);
  entry.allow_only("part resources clock_mhz flow memory");
  const std::optional<Part> part = find_part(entry.required("part").word());
  if (!part) throw entry["part"].must_be("a part of a family in families.yaml");
  Device device{*part};
  if (const Entry* resources = entry.find("resources")) device.part.capacity = read_resources(*resources);
  if (const Entry* clock = entry.find("clock_mhz")) device.clock_ns = 1000 / clock->number(1, 2000);
  if (const Entry* flow = entry.find("flow")) device.flow = flow->choice("vivado vitis") == 0 ? "vivado" : "vitis";
  if (part->family.is_intel) device.flow = "intel";
  if (const Entry* memory = entry.find("memory")) device.board = read_board(*memory, file.stem().string());
  return device;
}

Device DeviceCatalog::find(const Entry& name, Warnings& warnings) const {
  std::vector<std::string> known = board_names();
  Device device;
  if (is_device_file(name.word())) {
    device = read_device(name.file(), name.where);
  } else if (const auto board = std::ranges::find(known, board_key(name.text), board_key); board != known.end()) {
    device = read_device(board_file(*board), name.where);
  } else if (const auto part = find_part(name.text)) {
    device.part = *part;
    if (part->family.is_intel) device.flow = "intel";
  } else {
    for (std::size_t row = 0; row < chips_.rows(); ++row) known.push_back(chips_.text(row, "chip"));
    throw Error(ExitCode::BadConfig, "unknown-device", name.where,
                fmt::format("unknown device '{}'{}", name.text, suggest(name.text, known)));
  }
  if (!device.part.capacity) {
    warnings.add(
        "unknown-chip", name.where,
        fmt::format(
            "there are no resource counts for '{}'; it is timed as a {} part, and whether the design fits is unknown",
            device.part.name, device.part.family.name));
  }
  return device;
}

std::string DeviceCatalog::listing() const {
  std::vector<TableRow> boards{{"Board", "Part", "MHz", "Flow", "Channels", "Peak GB/s", "Ports"}};
  for (const std::string& name : board_names()) {
    const Device device = read_device(board_file(name), {});
    const Board board = device.board.value_or(Board{});
    boards.push_back({name, device.part.name, fmt::format("{:.0f}", 1000 / device.clock_ns), device.flow,
                      std::to_string(board.channels),
                      fmt::format("{:.1f}", board.rate_mts * board.channels * board.channel_bits / 8000),
                      fmt::format("{} x {} bits", board.ports, board.port_bits)});
  }
  std::vector<TableRow> chips{{"Chip", "Family"}};
  for (const ResourceKind& kind : kResourceKinds) chips[0].emplace_back(kind.title);
  for (std::size_t row = 0; row < chips_.rows(); ++row) {
    const std::string& name = chips_.text(row, "chip");
    chips.push_back({name, find_part(name).value_or(Part{}).family.name});
    for (const ResourceKind& kind : kResourceKinds) chips.back().push_back(with_commas(capacity_of(row).*kind.count));
  }
  return format_table(boards, "llrlrrl") + "\n" + format_table(chips, "llrrrrr") +
         "\n'device' takes a board, a chip in any package and speed grade (xc7z020clg400-1), or a YAML file.\n"
         "For an Intel chip, BRAM18K counts M20K blocks and LUT counts ALMs.\n";
}

}  // namespace fsim
