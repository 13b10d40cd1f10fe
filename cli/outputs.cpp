#include "cli/outputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "cli/data_file.h"
#include "cli/devices.h"
#include "cli/files.h"

namespace fsim {
namespace {

bool agrees(Number got, Number expected, const Scalar& field, double tolerance) {
  if (field.fraction_bits != 0) return std::abs(got - expected) <= tolerance * std::max<Number>(1, std::abs(expected));
  if (field.kind != Scalar::Kind::Float) return got == expected;
  // A text file holds the nearest decimal, not the float itself.
  const Number nearest = field.bytes == 4 ? static_cast<float>(expected) : static_cast<double>(expected);
  if (got == nearest || (std::isnan(got) && std::isnan(expected))) return true;
  return std::isfinite(expected) && std::abs(got - expected) <= tolerance * std::max<Number>(1, std::abs(expected));
}

void check(const Output& output, const Entry& expect, const Array& array, const Bytes& buffer) {
  const std::size_t fields = array.element.fields.size();
  if (const std::size_t got = buffer.size() / array.element.bytes * fields; got != output.expected.size()) {
    throw Error(ExitCode::RunFailed, "expect-mismatch", expect.where,
                fmt::format("{} values were written to '{}', but '{}' has {}", got, array.name, expect.text,
                            output.expected.size()));
  }
  std::string first;
  std::int64_t wrong = 0;
  for (std::size_t index = 0; index < output.expected.size(); ++index) {
    const Scalar& field = array.element.fields[index % fields];
    const Number got = get_scalar(&buffer[index / fields * array.element.bytes], field);
    if (agrees(got, output.expected[index], field, output.tolerance) || wrong++ > 0) continue;
    first = fmt::format("{}[{}]{} is {}, but '{}' has {}", array.name, index / fields,
                        fields == 1 ? "" : fmt::format(", field {},", index % fields), format_scalar(got, field),
                        expect.text, format_scalar(output.expected[index], field));
  }
  if (wrong > 0)
    throw Error(ExitCode::RunFailed, "expect-mismatch", expect.where,
                fmt::format("{}; {} of {} values differ", first, wrong, output.expected.size()));
}

// In `fsim run --json a.cu b.cu`, the first source is not an input of the run.
bool may_replace_with_json(const std::filesystem::path& path) {
  std::error_code ignored;
  if (path.extension() == ".json" || path.string().starts_with("/dev/") ||
      !std::filesystem::is_regular_file(path, ignored))
    return true;
  char first = '{';
  std::ifstream(path) >> first;
  return first == '{';
}

}  // namespace

void check_outputs(const RunOptions& options, const Entry& config, const std::map<std::string, std::string>& sources,
                   const Data& data) {
  std::vector<std::filesystem::path> taken = data.inputs;
  if (!options.config.empty()) taken.emplace_back(options.config);
  for (const auto& [source, hash] : sources) taken.emplace_back(source);
  if (is_device_file(config["device"].text)) taken.push_back(config["device"].file());
  // Any of a program's arguments may name a file that it reads.
  for (const std::string& argument : options.program_arguments) {
    if (!argument.empty()) taken.emplace_back(argument);
  }
  const auto claim = [&](const std::filesystem::path& file, const Location& where) {
    if (std::ranges::any_of(taken, [&](const auto& other) { return same_file(file, other); })) {
      throw Error(ExitCode::BadConfig, "cannot-write", where,
                  fmt::format("writing '{}' would overwrite another file of this run", file.string()));
    }
    taken.push_back(file);
  };
  for (const Output& output : data.outputs) {
    if (output.save) claim(output.save->file(), output.save->where);
  }
  if (!options.json.empty() && options.json != "-") {
    claim(options.json, {});
    if (!may_replace_with_json(options.json))
      throw Error(ExitCode::BadConfig, "cannot-write", {},
                  fmt::format("--json would overwrite '{}', which is not JSON", options.json));
  }
  if (!options.trace.empty()) claim(options.trace, {});
}

void save_and_check(const Data& data, const Kernel& kernel) {
  for (const Output& output : data.outputs) {
    if (!output.save) continue;
    const Entry& save = *output.save;
    write_file(save.file(),
               encode_buffer(save.file(), data.arguments.buffers[output.array], kernel.arrays[output.array].element,
                             save.where),
               save.where);
  }
  for (const Output& output : data.outputs) {
    if (output.expect) check(output, *output.expect, kernel.arrays[output.array], data.arguments.buffers[output.array]);
  }
}

}  // namespace fsim
