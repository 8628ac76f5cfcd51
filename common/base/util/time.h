// Instants, to the millisecond, in the years 1 to 9999.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace om {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

Time now();

// RFC 3339, and its usual loose forms: a blank for the T, no seconds, an offset without its colon, a
// date alone. Without a zone the time is UTC.
std::optional<Time> parse_time(std::string_view text);

// Unix time. Sources disagree on the unit, but no chat was held before 1973 or after 5138, so the size
// of the number tells seconds from milliseconds.
std::optional<Time> from_unix_time(double seconds_or_milliseconds);

// "2026-02-21T07:37:21Z", with milliseconds only if there are any.
std::string format_time(Time time);

// "2026-02-21", in UTC.
std::string format_date(Time time);

}  // namespace om
