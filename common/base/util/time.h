// Points in time with millisecond precision, in the years 1 to 9999.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace om {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

Time now();

// Parses RFC 3339 and its common variants: a space for the T, no seconds, an offset without a colon, or only
// a date. A time without a zone is UTC.
std::optional<Time> parse_time(std::string_view text);

// Converts Unix time in seconds or milliseconds. The magnitude decides the unit, which is correct for any
// date from 1973 to 5138.
std::optional<Time> from_unix_time(double seconds_or_milliseconds);

// Returns, for example, "2026-02-21T07:37:21Z". Milliseconds are included only if they are not zero.
std::string format_time(Time time);

// Returns the date in UTC, as in "2026-02-21".
std::string format_date(Time time);

}  // namespace om
