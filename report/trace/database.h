// The little of SQLite that a trace needs, with its failures as Errors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/diagnostic.h"

struct sqlite3;
struct sqlite3_stmt;

namespace fsim::trace {

using Bytes = std::span<const std::uint8_t>;

class Database {
 public:
  using Failure = std::function<Error(const std::string& reason)>;

  // It takes no locks: a trace is written under another name, and never changed.
  Database(const std::filesystem::path& path, bool writes, Failure failure);

  void execute(const std::string& sql) const;
  [[noreturn]] void fail(const std::string& reason) const { throw failure_(reason); }

 private:
  friend class Statement;
  void check(int status) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  Failure failure_;
};

// A row's columns are taken in turn. One that has the wrong type or is out of range is a failure.
class Statement {
 public:
  Statement(const Database& database, const std::string& sql);

  // Starts anew with these parameters, of which texts and bytes must outlive the rows.
  template <typename... Values>
  Statement& with(const Values&... values) {
    reset();
    int index = 0;
    (bind(++index, values), ...);
    return *this;
  }
  template <typename... Values>
  void run(const Values&... values) {
    with(values...).next_row();
  }
  bool next_row();

  std::int64_t integer(std::int64_t least, std::int64_t most);
  // Below `count`, or kNone for NULL.
  std::int64_t optional_index(std::int64_t count);
  bool flag() { return integer(0, 1) != 0; }
  double real();
  std::string text();
  Bytes bytes();

 private:
  void reset();
  void bind(int index, std::int64_t value);
  void bind(int index, int value) { bind(index, std::int64_t{value}); }
  void bind(int index, double value);
  void bind(int index, const std::optional<std::int64_t>& value);
  void bind(int index, std::string_view text);
  void bind(int index, Bytes bytes);
  int take(int type);
  [[noreturn]] void reject(int column) const;

  const Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  int column_ = 0;
};

}  // namespace fsim::trace
