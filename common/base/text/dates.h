// Parsing and formatting of dates in everyday English.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/util/time.h"

namespace om {

// The half-open interval [begin, end).
struct Period {
  Time begin = Time::min();
  Time end = Time::max();

  bool holds(Time time) const { return time >= begin && time < end; }
  bool operator==(const Period&) const = default;
};

enum class Zone { kLocal, kUtc };

struct DateMention {
  std::size_t begin = 0;  // Byte offsets in the text.
  std::size_t end = 0;
  Period period;
  bool relative = false;  // True for "last week", false for "in March".
  bool has_year = true;   // If false, `period` is the most recent match that has begun by `today`.
};

// Finds an English date in running text: "yesterday", "last week", "3 days ago", "on Monday", "in March", "7
// May 2023", "2026-03-01", "in 2024". Returns the first one that states its year, or else the first one.
std::optional<DateMention> find_date(std::string_view text, Time today, Zone zone);

// Parses all of `text` as one of the above, an RFC 3339 time, or an age such as "3d". Throws Error if it is
// ambiguous or not a date.
Period parse_period(std::string_view text, Time today, Zone zone);

// Formats the date in that zone, as in "2026-02-21".
std::string format_day(Time time, Zone zone);

// Returns, for example, "3 days ago".
std::string format_age(Time time, Time today);

}  // namespace om
