// Another program's SQLite database, read in place while that program may be writing it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace om::parse {

constexpr std::string_view kSqliteMagic{"SQLite format 3\0", 16};

// A statement and its current row. Must not outlive its Database.
class Query {
 public:
  // Starts again, with `argument` for each "?1".
  Query& with(std::string_view argument);
  // Moves to the next row, if there is one.
  bool next();

  // The bytes of a text, blob or number, valid until the next row; "" for NULL.
  std::string_view text(int column) const;
  std::int64_t integer(int column) const;
  // Of all the remaining rows.
  std::uint64_t hash_rows();

 private:
  friend class Database;
  explicit Query(sqlite3_stmt* statement);

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  std::string argument_;
};

// Read-only, and one snapshot from first query to last, rows in the write-ahead log included. Failures throw
// Error, with no place.
class Database {
 public:
  explicit Database(const std::string& path);

  bool has_table(std::string_view name) const;
  // `column` if `table` has it, else "NULL": for columns that only some versions have.
  std::string column_or_null(std::string_view table, std::string_view column) const;
  Query query(std::string_view sql) const;

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace om::parse
