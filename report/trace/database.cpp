#include "report/trace/database.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cstring>

#include "model/numeric.h"

namespace fsim::trace {

Database::Database(const std::filesystem::path& path, bool writes, Failure failure)
    : handle_(nullptr, sqlite3_close), failure_(std::move(failure)) {
  sqlite3* opened = nullptr;
  // A relative name might be taken for a URI.
  const int status =
      sqlite3_open_v2(std::filesystem::absolute(path).c_str(), &opened,
                      (writes ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY) | SQLITE_OPEN_NOMUTEX, "unix-none");
  handle_.reset(opened);
  check(status);
}

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_DONE || status == SQLITE_ROW) return;
  const int cause = status == SQLITE_IOERR ? sqlite3_system_errno(handle_.get()) : 0;
  fail(cause != 0 ? std::strerror(cause) : sqlite3_errmsg(handle_.get()));
}

void Database::execute(const std::string& sql) const {
  check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

Statement::Statement(const Database& database, const std::string& sql)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.check(sqlite3_prepare_v2(database.handle_.get(), sql.c_str(), -1, &prepared, nullptr));
  handle_.reset(prepared);
}

void Statement::reset() { sqlite3_reset(handle_.get()); }

void Statement::bind(int index, std::int64_t value) { sqlite3_bind_int64(handle_.get(), index, value); }

void Statement::bind(int index, double value) { sqlite3_bind_double(handle_.get(), index, value); }

void Statement::bind(int index, const std::optional<std::int64_t>& value) {
  if (value) {
    bind(index, *value);
  } else {
    sqlite3_bind_null(handle_.get(), index);
  }
}

void Statement::bind(int index, std::string_view text) {
  database_.check(sqlite3_bind_text64(handle_.get(), index, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Statement::bind(int index, Bytes bytes) {
  database_.check(sqlite3_bind_blob64(handle_.get(), index, bytes.data(), bytes.size(), SQLITE_STATIC));
}

bool Statement::next_row() {
  const int status = sqlite3_step(handle_.get());
  database_.check(status);
  column_ = 0;
  return status == SQLITE_ROW;
}

void Statement::reject(int column) const {
  database_.fail(fmt::format("'{}' has a value that it cannot have", sqlite3_column_name(handle_.get(), column)));
}

int Statement::take(int type) {
  if (sqlite3_column_type(handle_.get(), column_) != type) reject(column_);
  return column_++;
}

std::int64_t Statement::integer(std::int64_t least, std::int64_t most) {
  const int column = take(SQLITE_INTEGER);
  const std::int64_t value = sqlite3_column_int64(handle_.get(), column);
  if (value < least || value > most) reject(column);
  return value;
}

std::int64_t Statement::optional_index(std::int64_t count) {
  if (sqlite3_column_type(handle_.get(), column_) != SQLITE_NULL) return integer(0, count - 1);
  ++column_;
  return kNone;
}

double Statement::real() { return sqlite3_column_double(handle_.get(), take(SQLITE_FLOAT)); }

std::string Statement::text() {
  const int column = take(SQLITE_TEXT);
  const auto* const first = sqlite3_column_text(handle_.get(), column);
  return {first, first + sqlite3_column_bytes(handle_.get(), column)};
}

Bytes Statement::bytes() {
  const int column = take(SQLITE_BLOB);
  const auto* const first = static_cast<const std::uint8_t*>(sqlite3_column_blob(handle_.get(), column));
  return {first, first + sqlite3_column_bytes(handle_.get(), column)};
}

}  // namespace fsim::trace
