#include "cli/data_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <regex>

#include "cli/files.h"
#include "cli/text_numbers.h"
#include "model/fold.h"
#include "model/text.h"

namespace fsim {
namespace {

enum class Format : std::uint8_t { Npy, Text, Raw };

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr std::string_view kNpyKinds = "iufb";  // in the order of Scalar::Kind

template <typename T>
T read_as(const std::uint8_t* place, std::size_t bytes = sizeof(T)) {
  T value{};
  std::memcpy(&value, place, bytes);
  return value;
}

int bits_of(const Scalar& scalar) { return scalar.bits > 0 ? scalar.bits : std::min(scalar.bytes, 8) * 8; }

Error bad_data(const std::filesystem::path& file, const std::string& text) {
  return {ExitCode::BadConfig, "bad-data", {file.string()}, text};
}

std::optional<Format> format_by_name(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".npy") return Format::Npy;
  if (extension == ".bin") return Format::Raw;
  if (extension == ".csv" || extension == ".txt" || extension == ".tsv") return Format::Text;
  return std::nullopt;
}

Format format_of(const std::filesystem::path& file, const Location& wanted_at) {
  if (const std::optional<Format> format = format_by_name(file)) return *format;
  throw Error(ExitCode::BadConfig, "bad-data", wanted_at,
              fmt::format("'{}' must end in .npy, .csv, .txt or .bin", file.string()));
}

std::vector<Number> decode_elements(std::string_view bytes, const Element& element) {
  std::vector<Number> numbers;
  for (std::size_t place = 0; place < bytes.size(); place += element.bytes) {
    for (const Scalar& field : element.fields)
      numbers.push_back(get_scalar(reinterpret_cast<const std::uint8_t*>(bytes.data() + place), field));
  }
  return numbers;
}

std::vector<Number> to_row_order(const std::vector<Number>& columns_first, const std::vector<std::size_t>& shape) {
  std::vector<Number> numbers(columns_first.size());
  for (std::size_t from = 0; from < numbers.size(); ++from) {
    std::size_t to = 0;
    std::size_t rest = from;
    for (const std::size_t extent : shape) {
      to = (to * extent) + (rest % extent);
      rest /= extent;
    }
    numbers[to] = columns_first[from];
  }
  return numbers;
}

std::string encode_npy(const Bytes& buffer, const Element& element) {
  const auto like_first = [&](const Scalar& field) {
    return field.kind == element.fields[0].kind && field.bytes == element.fields[0].bytes && field.fraction_bits == 0;
  };
  const Scalar scalar = std::ranges::all_of(element.fields, like_first)
                            ? Scalar{element.fields[0].kind, element.fields[0].bytes}
                            : Scalar{Scalar::Kind::Float, 8};
  const std::size_t count = buffer.size() / element.bytes;
  std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},{}), }}",
                                   kNpyKinds[static_cast<std::size_t>(scalar.kind)], scalar.bytes, count,
                                   element.fields.size() == 1 ? "" : fmt::format(" {}", element.fields.size()));
  header.resize(117, ' ');  // with the 10 bytes before it and its newline, a multiple of 64
  std::string content = std::string(kNpyMagic) + std::string{1, 0, 118, 0} + header + "\n";
  std::array<std::uint8_t, 8> bytes{};
  for (std::size_t place = 0; place < buffer.size(); place += element.bytes) {
    for (const Scalar& field : element.fields) {
      put_scalar(bytes.data(), scalar, get_scalar(&buffer[place], field));
      content.append(bytes.begin(), bytes.begin() + scalar.bytes);
    }
  }
  return content;
}

}  // namespace

Number get_scalar(const std::uint8_t* place, const Scalar& scalar) {
  place += scalar.offset;
  if (scalar.kind == Scalar::Kind::Float && scalar.bytes == 2) return static_cast<float>(read_as<_Float16>(place));
  if (scalar.kind == Scalar::Kind::Float) return scalar.bytes == 4 ? read_as<float>(place) : read_as<double>(place);
  const int unused = 64 - bits_of(scalar);
  const auto high = read_as<std::uint64_t>(place, std::min(scalar.bytes, 8)) << unused;
  const Number whole = scalar.kind == Scalar::Kind::Signed
                           ? static_cast<Number>(static_cast<std::int64_t>(high) >> unused)
                           : static_cast<Number>(high >> unused);
  return std::ldexp(whole, -scalar.fraction_bits);
}

bool put_scalar(std::uint8_t* place, const Scalar& scalar, Number value) {
  place += scalar.offset;
  if (scalar.kind == Scalar::Kind::Float) {
    const auto put = [&](auto real) { std::memcpy(place, &real, sizeof real); };
    if (scalar.bytes == 2) put(static_cast<_Float16>(static_cast<double>(value)));
    if (scalar.bytes == 4) put(static_cast<float>(value));
    if (scalar.bytes == 8) put(static_cast<double>(value));
    return true;
  }
  const int bits = scalar.kind == Scalar::Kind::Bool ? 1 : bits_of(scalar);
  // A fixed-point number takes the nearest below, as its default rounding does.
  if (scalar.fraction_bits != 0) value = std::floor(std::ldexp(value, scalar.fraction_bits));
  const auto half = static_cast<Number>(std::uint64_t{1} << (bits - 1));
  const Number least = scalar.kind == Scalar::Kind::Signed ? -half : 0;
  if (std::isnan(value) || value < least || value >= least + (2 * half)) return false;
  const std::uint64_t whole = value < 0 ? static_cast<std::int64_t>(value) : static_cast<std::uint64_t>(value);
  if ((value < 0 ? static_cast<Number>(static_cast<std::int64_t>(whole)) : static_cast<Number>(whole)) != value)
    return false;
  std::memcpy(place, &whole, std::min(scalar.bytes, 8));
  return true;
}

std::string type_name(const Scalar& scalar) {
  constexpr std::array kKinds{"int", "uint", "float"};
  const char* sign = scalar.kind == Scalar::Kind::Signed ? "" : "u";
  if (scalar.fraction_bits != 0)
    return fmt::format("ap_{}fixed<{}, {}>", sign, scalar.bits, scalar.bits - scalar.fraction_bits);
  if (scalar.bits > 0) return fmt::format("ap_{}int<{}>", sign, scalar.bits);
  return scalar.kind == Scalar::Kind::Bool
             ? "bool"
             : fmt::format("{}{}", kKinds.at(static_cast<std::size_t>(scalar.kind)), scalar.bytes * 8);
}

std::string format_scalar(Number value, const Scalar& scalar) {
  if (scalar.kind != Scalar::Kind::Float && value == std::floor(value)) return fmt::format("{:.0f}", value);
  return scalar.bytes == 4 && scalar.bits == 0 ? fmt::format("{}", static_cast<float>(value))
                                               : fmt::format("{}", static_cast<double>(value));
}

bool is_data_file(const std::filesystem::path& file) { return format_by_name(file).has_value(); }

std::vector<Number> parse_npy(std::string content, const std::string& file) {
  constexpr std::size_t kLongestHeader = 4096;
  if (!content.starts_with(kNpyMagic) || content.size() < 12) throw bad_data(file, "this is not a .npy file");
  const std::size_t length_bytes = content[6] == 1 ? 2 : 4;
  const auto length = read_as<std::uint32_t>(reinterpret_cast<const std::uint8_t*>(content.data() + 8), length_bytes);
  const std::string header = content.substr(8 + length_bytes, std::min<std::size_t>(length, kLongestHeader));
  std::smatch type;
  std::smatch dims;
  if (!std::regex_search(header, type, std::regex(R"('descr':\s*'([<>|=])([iu][1248]|f[48]|b1)')")) ||
      !std::regex_search(header, dims, std::regex(R"('shape':\s*\(([\d, L]*)\))"))) {
    throw bad_data(file, "fsim reads .npy files of integers, bools, float32 and float64, and this is none of those");
  }
  const Scalar scalar{static_cast<Scalar::Kind>(kNpyKinds.find(type.str(2)[0])), type.str(2)[1] - '0'};
  std::vector<std::size_t> shape;
  double count = 1;
  for (const std::string& extent : split(dims.str(1), ',')) {
    if (trim(extent).empty()) continue;
    shape.push_back(std::strtoull(extent.c_str(), nullptr, 10));
    count *= static_cast<double>(shape.back());
  }
  content.erase(0, 8 + length_bytes + length);
  if (count * scalar.bytes != static_cast<double>(content.size())) {
    throw bad_data(
        file, fmt::format("its header promises {} bytes of data, but it has {}", count * scalar.bytes, content.size()));
  }
  for (auto place = content.begin(); type.str(1) == ">" && place != content.end(); place += scalar.bytes)
    std::reverse(place, place + scalar.bytes);
  const std::vector<Number> numbers = decode_elements(content, {scalar.bytes, {scalar}});
  return std::regex_search(header, std::regex(R"('fortran_order':\s*True)")) ? to_row_order(numbers, shape) : numbers;
}

std::vector<Number> read_numbers(const std::filesystem::path& file, const Element& element, std::int64_t count,
                                 const Location& wanted_at) {
  const Format format = format_of(file, wanted_at);
  if (format == Format::Text) {
    const bool fractions = std::ranges::any_of(element.fields, [](const Scalar& field) {
      return field.kind == Scalar::Kind::Float || field.fraction_bits > 0;
    });
    const std::int64_t fields = std::ssize(element.fields);
    return parse_text_numbers(read_text(file, wanted_at), file.string(), {count * fields, fields, fractions});
  }
  std::string content = read_file(file, wanted_at);
  if (format == Format::Npy) return parse_npy(std::move(content), file.string());
  if (content.size() % element.bytes != 0) {
    throw bad_data(
        file, fmt::format("its {} bytes are not a whole number of {}-byte elements", content.size(), element.bytes));
  }
  return decode_elements(content, element);
}

std::string encode_buffer(const std::filesystem::path& file, const Bytes& buffer, const Element& element,
                          const Location& wanted_at) {
  const Format format = format_of(file, wanted_at);
  if (format == Format::Raw) return {buffer.begin(), buffer.end()};
  if (format == Format::Npy) return encode_npy(buffer, element);
  const char separator = lower_case(file.extension().string()) == ".csv" ? ',' : '\t';
  std::string text;
  for (std::size_t place = 0; place < buffer.size(); place += element.bytes) {
    for (const Scalar& field : element.fields)
      text += format_scalar(get_scalar(&buffer[place], field), field) + separator;
    text.back() = '\n';
  }
  return text;
}

}  // namespace fsim
