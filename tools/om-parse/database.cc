#include "tools/om-parse/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include "common/base/os/files.h"
#include "common/base/text/percent.h"
#include "common/base/util/hash.h"
#include "tools/om-parse/stop.h"

namespace om::parse {
namespace {

Error database_failure(sqlite3* connection) {
  // SQLite's messages name tables and columns, never their contents.
  const std::string cause = fmt::format("cannot read the database ({})", sqlite3_errmsg(connection));
  switch (sqlite3_errcode(connection)) {
    case SQLITE_BUSY: return Error(cause, "try again when its program is idle");
    case SQLITE_ERROR: return Error(cause, "its format has likely changed: upgrade OneMemory");
    default:
      return Error(cause, "check that the file, and any -wal and -shm beside it, are whole and readable");
  }
}

// Even a read-only connection to a database in WAL mode creates the log and its index, and leaves them
// behind. If there is no log, nobody has the database open, so only the main file is read.
bool is_closed_wal_database(const Path& path) {
  constexpr std::size_t kReadVersion = 19;
  return !stamp_of(path.string() + "-wal") && File::open_to_read(path).read_at(kReadVersion, 1) == "\2";
}

std::string read_only_uri(const std::string& path) {
  std::error_code ignored;
  const Path real = std::filesystem::canonical(path, ignored);  // The log is next to a link's target.
  const Path file = real.empty() ? Path(path) : real;
  return "file:" + percent_encode(file.native(), "/") +
         (is_closed_wal_database(file) ? "?immutable=1" : "?mode=ro");
}

}  // namespace

Query::Query(sqlite3_stmt* statement) : statement_(statement, sqlite3_finalize) {}

Query& Query::with(std::string_view argument) {
  sqlite3_reset(statement_.get());
  argument_ = argument;
  sqlite3_bind_text(statement_.get(), 1, argument_.data(), static_cast<int>(argument_.size()), nullptr);
  return *this;
}

bool Query::next() {
  throw_if_stopped();
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE)
    throw database_failure(sqlite3_db_handle(statement_.get()));
  return status == SQLITE_ROW;
}

std::string_view Query::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  if (bytes == nullptr) return "";
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

std::int64_t Query::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::uint64_t Query::hash_rows() {
  std::uint64_t digest = 0;
  while (next()) {
    for (int column = 0; column < sqlite3_column_count(statement_.get()); ++column) {
      digest = hash(text(column), digest);
    }
  }
  return digest;
}

Database::Database(const std::string& path) : connection_(nullptr, sqlite3_close) {
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(read_only_uri(path).c_str(), &connection,
                                     SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  if (status != SQLITE_OK) throw database_failure(connection);
  sqlite3_busy_timeout(connection, 3000);
  // Sorts stay in memory: a temporary file would hold unredacted text.
  // The schema is loaded before it is distrusted, or SQLite 3.40 rejects Kilo's index on json_extract().
  constexpr const char* kSetUp =
      "PRAGMA temp_store = MEMORY; BEGIN; SELECT 1 FROM sqlite_master LIMIT 1; PRAGMA trusted_schema = OFF";
  if (sqlite3_exec(connection, kSetUp, nullptr, nullptr, nullptr) != SQLITE_OK)
    throw database_failure(connection);
}

bool Database::has_table(std::string_view name) const {
  return query("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?1").with(name).next();
}

std::string Database::column_or_null(std::string_view table, std::string_view column) const {
  Query columns = query(fmt::format("PRAGMA table_info({})", table));
  while (columns.next()) {
    if (columns.text(1) == column) return std::string(column);
  }
  return "NULL";
}

Query Database::query(std::string_view sql) const {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr) !=
      SQLITE_OK) {
    throw database_failure(connection_.get());
  }
  return Query(statement);
}

}  // namespace om::parse
