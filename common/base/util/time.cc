#include "common/base/util/time.h"

#include <fmt/core.h>

#include <cmath>

#include "common/base/util/strings.h"

namespace om {
namespace {

namespace chrono = std::chrono;

constexpr Time kEarliest = chrono::sys_days(chrono::year(1) / 1 / 1);
constexpr Time kLatest = chrono::sys_days(chrono::year(10000) / 1 / 1);

std::optional<int> take_digits(std::string_view& text, std::size_t count, int largest) {
  if (text.size() < count || !is_digit(text.front())) return std::nullopt;
  const auto value = parse_integer<int>(text.substr(0, count));
  text.remove_prefix(count);
  return value <= largest ? value : std::nullopt;
}

std::optional<chrono::sys_days> take_date(std::string_view& text) {
  const auto year = take_digits(text, 4, 9999);
  const auto month = consume(text, "-") ? take_digits(text, 2, 12) : std::nullopt;
  const auto day = consume(text, "-") ? take_digits(text, 2, 31) : std::nullopt;
  if (!year || !month || !day) return std::nullopt;
  const chrono::year_month_day date = chrono::year(*year) / *month / *day;
  if (!date.ok()) return std::nullopt;
  return date;
}

std::optional<chrono::milliseconds> take_clock(std::string_view& text) {
  const auto hours = take_digits(text, 2, 23);
  const auto minutes = consume(text, ":") ? take_digits(text, 2, 59) : std::nullopt;
  const auto seconds = consume(text, ":") ? take_digits(text, 2, 60) : 0;
  if (!hours || !minutes || !seconds) return std::nullopt;
  chrono::milliseconds clock = chrono::hours(*hours) + chrono::minutes(*minutes) + chrono::seconds(*seconds);
  if (consume(text, ".") || consume(text, ",")) {
    for (int unit = 100; !text.empty() && is_digit(text.front()); unit /= 10, text.remove_prefix(1)) {
      clock += chrono::milliseconds(unit * (text.front() - '0'));
    }
  }
  return clock;
}

std::optional<chrono::minutes> parse_zone(std::string_view text) {
  if (text.empty() || text == "Z" || text == "z" || text == "UTC") return chrono::minutes(0);
  const bool west = consume(text, "-");
  if (!west && !consume(text, "+")) return std::nullopt;
  const auto hours = take_digits(text, 2, 23);
  consume(text, ":");
  const auto minutes = text.empty() ? 0 : take_digits(text, 2, 59);
  if (!hours || !minutes || !text.empty()) return std::nullopt;
  return chrono::minutes((west ? -1 : 1) * (*hours * 60 + *minutes));
}

std::optional<Time> if_in_range(Time time) {
  if (time < kEarliest || time >= kLatest) return std::nullopt;
  return time;
}

}  // namespace

Time now() { return chrono::floor<chrono::milliseconds>(chrono::system_clock::now()); }

std::optional<Time> parse_time(std::string_view text) {
  text = trim(text);
  const auto date = take_date(text);
  if (!date) return std::nullopt;
  if (text.empty()) return if_in_range(*date);
  if (!consume(text, "T") && !consume(text, "t") && !consume(text, " ")) return std::nullopt;
  const auto clock = take_clock(text);
  const auto zone = parse_zone(trim(text));
  if (!clock || !zone) return std::nullopt;
  return if_in_range(*date + *clock - *zone);
}

std::optional<Time> from_unix_time(double seconds_or_milliseconds) {
  if (!(seconds_or_milliseconds >= 0 && seconds_or_milliseconds < 1e14)) return std::nullopt;
  const double scale = seconds_or_milliseconds < 1e11 ? 1000 : 1;
  return Time(chrono::milliseconds(std::llround(seconds_or_milliseconds * scale)));
}

std::string format_time(Time time) {
  const chrono::hh_mm_ss clock(time - chrono::floor<chrono::days>(time));
  const auto fraction = clock.subseconds().count();
  return fmt::format("{}T{:02}:{:02}:{:02}{}Z", format_date(time), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(),
                     fraction == 0 ? "" : fmt::format(".{:03}", fraction));
}

std::string format_date(Time time) {
  const chrono::year_month_day date(chrono::floor<chrono::days>(time));
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

}  // namespace om
