// Buffers as files: .npy, text (.csv, .txt) and raw .bin.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "cli/entry.h"
#include "frontend/execute.h"
#include "model/kernel.h"

namespace fsim {

Number get_scalar(const std::uint8_t* place, const Scalar& scalar);
// Fails, leaving the place as it was, if an integer would lose a fraction or not fit.
bool put_scalar(std::uint8_t* place, const Scalar& scalar, Number value);
std::string type_name(const Scalar& scalar);
std::string format_scalar(Number value, const Scalar& scalar);

// By its extension.
bool is_data_file(const std::filesystem::path& file);
// `file` is for messages.
std::vector<Number> parse_npy(std::string content, const std::string& file);
// The fields of all elements in order, row by row. A .bin file holds elements as they lie in memory. `count` is
// the number of elements that is expected, or 0.
std::vector<Number> read_numbers(const std::filesystem::path& file, const Element& element, std::int64_t count,
                                 const Location& wanted_at);
std::string encode_buffer(const std::filesystem::path& file, const Bytes& buffer, const Element& element,
                          const Location& wanted_at);

}  // namespace fsim
