// Oghma: one table of memories.
#include "tools/om-parse/database.h"
#include "tools/om-parse/imports.h"
#include "tools/om-parse/reading.h"
#include "tools/om-parse/text.h"

namespace om::parse::oghma {
namespace {

std::vector<Place> places(const Store& /*store*/) { return {{home_directory() / ".oghma/oghma.db"}}; }

bool recognises(const Database& database) {
  return database.has_table("memories") && database.column_or_null("memories", "source_tool") != "NULL";
}

std::optional<Time> time_in(std::string_view cell) {
  const auto number = parse_double(cell);
  return number ? from_unix_time(*number) : parse_time(cell);
}

void read(const Database& database, Reading& reading) {
  Query rows = database.query(
      "SELECT content, category, status, confidence, created_at, updated_at FROM memories ORDER BY id");
  while (rows.next()) {
    const auto status = status_like(rows.text(2));
    if (!status) continue;
    Memory memory{.text = std::string(rows.text(0)),
                  .category = category_like(rows.text(1)),
                  .status = *status,
                  .created = time_in(rows.text(4)),
                  .updated = time_in(rows.text(5))};
    set_confidence(memory, parse_double(rows.text(3)));
    reading.memories.push_back(std::move(memory));
  }
}

}  // namespace

extern constexpr Source kSource{.name = "oghma", .places = places, .database = {recognises, read}};

}  // namespace om::parse::oghma
