#include "cli/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <random>

#include "cli/data_file.h"
#include "model/fold.h"
#include "model/slice.h"
#include "model/text.h"

namespace fsim {
namespace {

constexpr std::int64_t kMostUnfilledBytes = std::int64_t{1} << 48;

class ArgumentReader {
 public:
  ArgumentReader(const Entry& config, const Kernel& kernel, const Limits& limits, Warnings& warnings, bool timing_only)
      : kernel_(kernel),
        limits_(limits),
        warnings_(warnings),
        timing_only_(timing_only),
        slice_(timing_only ? slice_for_timing(kernel) : whole_slice(kernel)),
        args_at_(config.find("args") == nullptr ? config.where : config["args"].where) {
    if (const Entry* seed = config.find("seed")) seed_ = seed->integer(0, std::numeric_limits<std::int64_t>::max());
    for (const Parameter& parameter : kernel.parameters) names_.push_back(parameter.name);
    for (const Array& array : kernel.arrays) {
      if (array.settable) names_.push_back(array.name);
    }
    collect(config["args"], "");
  }

  Data run() {
    for (const Parameter& parameter : kernel_.parameters) data_.arguments.scalars.push_back(read_scalar(parameter));
    data_.arguments.buffers.resize(kernel_.arrays.size());
    for (ArrayId array = 0; array < count_of(kernel_.arrays); ++array) {
      if (kernel_.arrays[array].settable) read_buffer(array);
    }
    return std::move(data_);
  }

 private:
  // The fields of a struct may be nested, or have dotted names.
  void collect(const Entry& map, const std::string& prefix) {
    for (int index = 0; index < count_of(prefix.empty() ? map.members() : map.items); ++index) {
      const Entry& entry = map.items[index];
      const std::string name = prefix + (map.kind == Entry::Kind::List ? std::to_string(index) : entry.key);
      if (std::ranges::find(names_, name) != names_.end()) {
        given_[name] = &entry;
      } else if (!entry.items.empty() &&
                 std::ranges::any_of(names_, [&](const std::string& one) { return one.starts_with(name + "."); })) {
        collect(entry, name + ".");
      } else {
        throw Error(ExitCode::BadConfig, "unknown-name", entry.where,
                    fmt::format("kernel '{}' has no argument '{}'{}", kernel_.name, name, suggest(name, names_)));
      }
    }
  }

  static Number value_of(const Entry& entry, const Scalar& scalar) {
    if (scalar.kind == Scalar::Kind::Bool && !parse_number(entry.text)) return entry.flag() ? 1 : 0;
    // As C spells a float.
    const auto suffixed = entry.text.ends_with('f') && !entry.text.starts_with("0x")
                              ? parse_number(entry.text.substr(0, entry.text.size() - 1))
                              : std::nullopt;
    return suffixed ? *suffixed : entry.number();
  }

  [[nodiscard]] std::int64_t read_scalar(const Parameter& parameter) const {
    if (!given_.contains(parameter.name)) {
      throw Error(ExitCode::BadConfig, "missing-key", args_at_,
                  fmt::format("args needs a value for '{}' ({})", parameter.name, type_name(parameter.scalar)));
    }
    const Entry& entry = *given_.at(parameter.name);
    std::int64_t bits = 0;
    if (!put_scalar(reinterpret_cast<std::uint8_t*>(&bits), parameter.scalar, value_of(entry, parameter.scalar))) {
      throw entry.must_be("a value of type " + type_name(parameter.scalar));
    }
    return wrap(bits, parameter.scalar.bytes * 8);
  }

  std::vector<Number> read(const Entry& name, const Array& array, std::int64_t count) {
    data_.inputs.push_back(name.file());
    std::error_code ignored;
    // Its numbers are held at full width while they are converted.
    const std::uintmax_t bytes = std::filesystem::file_size(name.file(), ignored);
    if (!ignored && bytes > static_cast<std::uintmax_t>(limits_.memory_bytes()) / 8)
      throw limits_.memory_error(name.where, fmt::format("reading '{}'", name.text));
    std::vector<Number> numbers = read_numbers(name.file(), array.element, count, name.where);
    if (numbers.empty()) throw bad_data(name, fmt::format("'{}' has no numbers", name.text));
    return numbers;
  }

  static Error bad_data(const Entry& entry, const std::string& text) {
    return {ExitCode::BadConfig, "bad-data", entry.where, text};
  }

  static std::string source_of(const Entry& entry) {
    return entry.key == "file" || entry.key == "expect" ? "'" + entry.text + "'" : entry.path;
  }

  static void check_length(const Entry& source, const std::vector<Number>& numbers, const Array& array,
                           std::int64_t count) {
    const auto fields = std::ssize(array.element.fields);
    if (std::ssize(numbers) == count * fields) return;
    throw bad_data(source,
                   fmt::format("{} has {} values, but '{}' needs {}{}", source_of(source), numbers.size(), array.name,
                               count * fields, fields == 1 ? "" : fmt::format(" ({} for each element)", fields)));
  }

  template <typename Value>
  static void fill_with(Bytes& buffer, const Array& array, std::int64_t count, const Entry& source,
                        const Value& value) {
    std::int64_t index = 0;
    for (std::int64_t element = 0; element < count; ++element) {
      for (const Scalar& field : array.element.fields) {
        const Number number = value(index++, field);
        if (put_scalar(&buffer[element * array.element.bytes], field, number)) continue;
        throw bad_data(source, fmt::format("value {} of {} is {:g}, which the {} buffer '{}' cannot hold", index - 1,
                                           source_of(source), number, type_name(field), array.name));
      }
    }
  }

  // Each buffer has a stream of its own, so that its data does not depend on the other buffers.
  void fill_randomly(Bytes& buffer, const Array& array, std::int64_t count, const Entry& entry) const {
    std::uint64_t seed = hash_combine(0, seed_);
    for (const char letter : array.name) seed = hash_combine(seed, letter);
    std::mt19937_64 random(seed);
    const auto bound = [&](const char* key) {
      return entry.find(key) == nullptr ? std::nullopt : std::optional(entry[key].number(-1e300, 1e300));
    };
    const double low = bound("min").value_or(0);
    const std::optional<double> high = bound("max");
    fill_with(buffer, array, count, entry, [&](std::int64_t /*index*/, const Scalar& field) -> double {
      const bool real = field.kind == Scalar::Kind::Float || field.fraction_bits != 0;
      double most = real || field.kind == Scalar::Kind::Bool ? 1 : 99;
      if (field.bits > 0) {
        const int whole_bits = field.bits - field.fraction_bits - (field.kind == Scalar::Kind::Signed ? 1 : 0);
        most = std::min(most, std::ldexp(1.0, whole_bits) - (real ? 0 : 1));
      }
      most = high.value_or(most);
      if (low > most) throw entry.error(fmt::format("min is {}, which is more than max, {}", low, most));
      // No more bits than a float holds, or it could round up to 1.
      const double unit = real && field.bytes == 4 ? static_cast<double>(random() >> 40U) * 0x1p-24
                                                   : static_cast<double>(random() >> 11U) * 0x1p-53;
      return low + (real ? unit * (most - low) : std::floor(unit * (most - low + 1)));
    });
  }

  void fill(Bytes& buffer, const Array& array, std::int64_t count, const Entry& entry) const {
    const Entry& how = entry["fill"];
    const std::string word = entry.find("fill") == nullptr ? "random" : lower_case(how.word());
    if (word == "random") {
      fill_randomly(buffer, array, count, entry);
    } else if (word == "iota") {
      fill_with(buffer, array, count, how, [](std::int64_t index, const Scalar& /*field*/) { return index; });
    } else if (word == "zeros") {
      std::fill_n(buffer.begin(), count * array.element.bytes, 0);
    } else if (const auto number = parse_number(word)) {
      fill_with(buffer, array, count, how, [&](std::int64_t /*index*/, const Scalar& /*field*/) { return *number; });
    } else {
      throw how.must_be("random, zeros, iota or a number");
    }
  }

  void report_unused(const Entry& entry) {
    const bool has_file = entry.find("file") != nullptr;
    const bool random = !has_file && (entry.find("fill") == nullptr || lower_case(entry["fill"].text) == "random");
    for (const auto& [key, applies] : {std::pair{"fill", !has_file},
                                       {"min", random},
                                       {"max", random},
                                       {"tolerance", entry.find("expect") != nullptr}}) {
      if (!applies && entry.find(key) != nullptr)
        warnings_.add("setting-unused", entry[key].where, entry[key].path + " has no effect with the keys beside it");
    }
  }

  void read_output(ArrayId id, const Entry& entry) {
    if (timing_only_) {
      for (const char* key : {"save", "expect"}) {
        if (const Entry* unused = entry.find(key))
          warnings_.add("setting-unused", unused->where,
                        unused->path + " is ignored: --timing-only computes no results");
      }
      return;
    }
    const Array& array = kernel_.arrays[id];
    Output output{id};
    if (const Entry* save = entry.find("save")) {
      encode_buffer(save->file(), {}, array.element, save->where);
      output.save = *save;
    }
    if (const Entry* expect = entry.find("expect")) {
      output.expect = *expect;
      const std::int64_t count = std::ssize(data_.arguments.buffers[id]) / array.element.bytes;
      output.expected = read(*expect, array, array.is_stream_port() ? 0 : count);
      if (!array.is_stream_port()) check_length(*expect, output.expected, array, count);
    }
    if (const Entry* tolerance = entry.find("tolerance")) output.tolerance = tolerance->number(0, 1e300);
    data_.outputs.push_back(std::move(output));
  }

  // A variable starts as the source says, unless the config asks for other content.
  [[nodiscard]] bool keeps_initial(ArrayId id, const Entry& entry) const {
    const bool streamed = kernel_.fcuda.stream && kernel_.fcuda.stream->source == id;
    return !kernel_.arrays[id].dims.empty() && !streamed && !kernel_.is_hls() &&
           std::ranges::none_of(split("count fill min max", ' '),
                                [&](const std::string& key) { return entry.find(key) != nullptr; });
  }

  [[nodiscard]] bool is_output_stream(ArrayId id) const {
    return kernel_.arrays[id].is_stream_port() &&
           std::ranges::none_of(kernel_.ops, [&](const Op& op) { return op.array == id && op.code == Opcode::Pop; });
  }

  void read_buffer(ArrayId id) {
    const Array& array = kernel_.arrays[id];
    if (array.element.fields.empty())
      throw Error(ExitCode::BadSource, "unsupported", kernel_.locate(array.position),
                  fmt::format("'{}' points to a type with no known fields", array.name));
    const Entry given = given_.contains(array.name) ? *given_.at(array.name) : Entry{.where = args_at_};
    const bool written_out =
        given.kind == Entry::Kind::List || (given.kind == Entry::Kind::Scalar && !array.dims.empty());
    if (given.kind == Entry::Kind::Scalar && (!written_out || array.is_stream_port()))
      throw given.must_be("a map such as {count: 1024}, since it is a pointer");
    const Entry entry = written_out ? Entry{} : given;
    entry.allow_only("count file fill min max save expect tolerance");
    report_unused(entry);
    const bool from_stream = kernel_.fcuda.stream && kernel_.fcuda.stream->local == id;
    if (from_stream && given_.contains(array.name)) {
      warnings_.add("setting-unused", given.where,
                    fmt::format("the stream overwrites '{}' from '{}'", array.name,
                                kernel_.arrays[kernel_.fcuda.stream->source].name));
    }

    const bool sized = !array.dims.empty() && !array.is_stream_port();
    const std::int64_t declared = sized ? array.declared_bytes() / array.element.bytes : 0;
    const Entry* asked = entry.find("count");
    std::int64_t count = asked == nullptr ? declared : asked->integer(1, std::int64_t{1} << 48);
    std::vector<Number> numbers;
    if (const Entry* file = entry.find("file")) numbers = read(*file, array, count);
    for (const Entry& item : written_out ? given.as_list() : std::vector<Entry>{})
      numbers.push_back(value_of(item, array.element.fields[0]));
    if (asked == nullptr && !numbers.empty()) count = ceil_div(std::ssize(numbers), std::ssize(array.element.fields));
    if (count == 0 && !is_output_stream(id))
      throw Error(ExitCode::BadConfig, "missing-key", given.where,
                  fmt::format("args needs a count or a file for the {1} '{0}', such as {0}: {{count: 1024}}",
                              array.name, array.is_stream_port() ? "stream" : "pointer"));
    // In C, the first dimension of a parameter is no bound.
    if (declared > 0 && count > declared && !kernel_.is_hls())
      throw bad_data(given,
                     fmt::format("'{}' is declared with {} elements, but is given {}", array.name, declared, count));
    if (asked == nullptr && count < declared)
      warnings_.add("short-data", given.where,
                    fmt::format("'{}' is declared with {} elements, but is given {}, so the rest are not set",
                                array.name, declared, count));
    std::int64_t held = std::max(count, declared);
    // The words of a stream are counted as they flow.
    if (!slice_.filled[id] && numbers.empty() && !array.is_stream_port()) {
      if (held > kMostUnfilledBytes / array.element.bytes)
        throw bad_data(given, fmt::format("'{}' is given more than 2^48 bytes", array.name));
      data_.arguments.unfilled_bytes[id] = held * array.element.bytes;
      // One element is still filled, which checks the keys.
      held = count = 1;
    }
    total_bytes_ += static_cast<double>(held) * array.element.bytes;
    if (total_bytes_ > static_cast<double>(limits_.memory_bytes()))
      throw limits_.memory_error(given.where, fmt::format("with '{}', the kernel's data", array.name));

    Bytes& buffer = data_.arguments.buffers[id] = array.initial;
    buffer.resize(held * array.element.bytes);
    if (!numbers.empty()) {
      const Entry& source = written_out ? given : entry["file"];
      check_length(source, numbers, array, count);
      fill_with(buffer, array, count, source,
                [&](std::int64_t index, const Scalar& /*field*/) { return numbers[index]; });
    } else if (!keeps_initial(id, entry) && array.space != Space::Shared) {
      fill(buffer, array, count, entry);
    } else if (array.space == Space::Constant && array.initial.empty() && !from_stream &&
               std::ranges::find(kernel_.ops, id, &Op::array) != kernel_.ops.end()) {
      warnings_.add("constant-unset", kernel_.locate(array.position),
                    fmt::format("'{}' is all zeros, since args gives it no content", array.name));
    }
    read_output(id, entry);
  }

  const Kernel& kernel_;
  const Limits& limits_;
  Warnings& warnings_;
  bool timing_only_;
  Slice slice_;
  Location args_at_;
  std::int64_t seed_ = 1;
  std::vector<std::string> names_;
  std::map<std::string, const Entry*> given_;
  double total_bytes_ = 0;
  Data data_;
};

}  // namespace

Data read_arguments(const Entry& config, const Kernel& kernel, const Limits& limits, Warnings& warnings,
                    bool timing_only) {
  return ArgumentReader(config, kernel, limits, warnings, timing_only).run();
}

}  // namespace fsim
