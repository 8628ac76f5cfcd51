// Dates as people write them.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/util/time.h"

namespace om {

// From `begin` up to, but without, `end`.
struct Period {
  Time begin = Time::min();
  Time end = Time::max();

  bool holds(Time time) const { return time >= begin && time < end; }
  bool operator==(const Period&) const = default;
};

enum class Zone { kLocal, kUtc };

struct DateMention {
  std::size_t begin = 0;  // Where it stands in the text, in bytes.
  std::size_t end = 0;
  Period period;
  bool relative = false;  // Like "last week", unlike "in March".
  bool has_year = true;   // Without one, `period` is the latest that has begun by `today`.
};

// The first English date in running text, though one with its year goes before any other: "yesterday", "last
// week", "3 days ago", "on Monday", "in March", "7 May 2023", "2026-03-01", "in 2024".
std::optional<DateMention> find_date(std::string_view text, Time today, Zone zone);

// The whole of `text` as a date: any of those, an RFC 3339 time, or an age such as "3d". Throws Error,
// naming the cause, for one that is ambiguous or no date.
Period parse_period(std::string_view text, Time today, Zone zone);

// "2026-02-21", as the calendar of that zone has it.
std::string format_day(Time time, Zone zone);

// "3 days ago".
std::string format_age(Time time, Time today);

}  // namespace om
