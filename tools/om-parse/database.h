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
  // Restarts the query, with `argument` bound to "?1".
  Query& with(std::string_view argument);
  // Moves to the next row. Returns false if there is none.
  bool next();

  // The bytes of a text, blob or number, valid until the next row; "" for NULL.
  std::string_view text(int column) const;
  std::int64_t integer(int column) const;
  // Returns a hash of all the remaining rows.
  std::uint64_t hash_rows();

 private:
  friend class Database;
  explicit Query(sqlite3_stmt* statement);

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  std::string argument_;
};

// A read-only connection. All its queries see one snapshot, which includes the rows in the write-ahead log.
// Failures throw an Error that names no file; the caller adds that.
class Database {
 public:
  explicit Database(const std::string& path);

  bool has_table(std::string_view name) const;
  // Returns `column` if `table` has it, else "NULL". Use it for columns that only some versions have.
  std::string column_or_null(std::string_view table, std::string_view column) const;
  Query query(std::string_view sql) const;

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace om::parse
