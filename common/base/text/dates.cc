#include "common/base/text/dates.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <span>
#include <tuple>
#include <vector>

#include "common/base/util/error.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

namespace chrono = std::chrono;
using Day = chrono::sys_days;

constexpr auto kMonths =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                     "september", "october", "november", "december"});
constexpr auto kWeekdays = std::to_array<std::string_view>(
    {"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"});
constexpr auto kCounts = std::to_array<std::string_view>(
    {"a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"});

std::optional<int> index_in(std::span<const std::string_view> names, std::string_view word) {
  const auto found = std::ranges::find(names, word);
  return found == names.end() ? std::nullopt : std::optional(static_cast<int>(found - names.begin()));
}

std::optional<int> month_number(std::string_view word) {
  const auto found = std::ranges::find_if(kMonths, [&](std::string_view name) {
    return word == name || ((word.size() == 3 || word == "sept") && name.starts_with(word));
  });
  return found == kMonths.end() ? std::nullopt : std::optional(static_cast<int>(found - kMonths.begin()) + 1);
}

std::optional<int> number_within(std::string_view word, int least, int most) {
  const auto number = parse_integer<int>(word);
  return number >= least && number <= most ? number : std::nullopt;
}

std::optional<int> year_number(std::string_view word) { return number_within(word, 1970, 2100); }

std::optional<int> day_number(std::string_view word) {
  for (const std::string_view suffix : {"st", "nd", "rd", "th"}) {
    if (word.ends_with(suffix)) word.remove_suffix(2);
  }
  return number_within(word, 1, 31);
}

chrono::seconds zone_offset(Time time, Zone zone) {
  const auto seconds =
      static_cast<std::time_t>(chrono::floor<chrono::seconds>(time).time_since_epoch().count());
  std::tm local{};
  return chrono::seconds(zone == Zone::kLocal && ::localtime_r(&seconds, &local) != nullptr ? local.tm_gmtoff
                                                                                            : 0);
}

struct Token {
  std::string text;
  std::size_t begin;
  std::size_t end;
};

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t begin = at;
    while (at < text.size() && (is_alnum(text[at]) || (at > begin && text[at] == '-'))) ++at;
    if (at > begin) tokens.push_back({to_lower(text.substr(begin, at - begin)), begin, at});
  }
  return tokens;
}

// Tries each supported date format at the start of a list of tokens.
class DateReader {
 public:
  DateReader(Time today, Zone zone)
      : now_(today), zone_(zone), today_(chrono::floor<chrono::days>(today + zone_offset(today, zone))) {}

  // If `alone` is true the text is known to be a date, so "May" and "2024" need no "in" before them.
  std::optional<DateMention> read(std::span<const Token> tokens, bool alone) {
    tokens_ = tokens;
    if (auto relative = read_relative(alone)) return relative;
    const bool has_preposition =
        word(0) == "in" || word(0) == "on" || word(0) == "during" || word(0) == "last";
    if (has_preposition) tokens_ = tokens.subspan(1);
    auto mention = read_calendar(alone || has_preposition);
    if (mention) mention->begin = tokens.front().begin;
    return mention;
  }

 private:
  std::string_view word(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at].text : std::string_view();
  }

  Time start_of(Day day) const { return day - zone_offset(day - zone_offset(day, zone_), zone_); }
  Period days(Day first, int count) const { return {start_of(first), start_of(first + chrono::days(count))}; }
  Period months(chrono::year_month first, int count) const {
    return {start_of(first / 1), start_of((first + chrono::months(count)) / 1)};
  }

  DateMention found(std::size_t words, Period period, bool relative = false, bool has_year = true) const {
    return {tokens_.front().begin, tokens_[words - 1].end, period, relative, has_year};
  }

  // Returns the day, week, month or year that is `back` units before the current one. Weeks begin on Monday.
  std::optional<Period> unit_back(std::string_view unit, int back) const {
    if (unit.ends_with('s')) unit.remove_suffix(1);
    const chrono::year_month_day date(today_);
    const Day monday = today_ - (chrono::weekday(today_) - chrono::Monday);
    if (unit == "minute") return Period{now_ - chrono::minutes(back), now_ - chrono::minutes(back - 1)};
    if (unit == "hour") return Period{now_ - chrono::hours(back), now_ - chrono::hours(back - 1)};
    if (unit == "day" || unit == "night") return days(today_ - chrono::days(back), 1);
    if (unit == "week") return days(monday - chrono::weeks(back), 7);
    if (unit == "weekend") return days(monday - chrono::weeks(back) + chrono::days(5), 2);
    if (unit == "month") return months(date.year() / date.month() - chrono::months(back), 1);
    if (unit == "year") return months((date.year() - chrono::years(back)) / 1, 12);
    return std::nullopt;
  }

  std::optional<DateMention> read_relative(bool alone) const {
    const std::string_view first = word(0);
    if (first == "today") return found(1, days(today_, 1), true);
    if (first == "yesterday") return found(1, days(today_ - chrono::days(1), 1), true);
    if (first == "tomorrow") return found(1, days(today_ + chrono::days(1), 1), true);
    if (first == "this" && word(1) == "morning") return found(2, days(today_, 1), true);
    if (first == "last" || first == "this" || first == "next") {
      const int back = first == "last" ? 1 : first == "this" ? 0 : -1;
      if (const auto period = unit_back(word(1), back)) return found(2, *period, true);
    }

    const std::size_t lead = first == "last" || first == "on" ? 1 : 0;
    if (const auto weekday = index_in(kWeekdays, word(lead)); weekday && (lead == 1 || alone)) {
      const Day from = today_ - chrono::days(first == "last" ? 1 : 0);
      const Day day = from - (chrono::weekday(from) - chrono::weekday(static_cast<unsigned>(*weekday)));
      return found(lead + 1, days(day, 1), first == "last");
    }

    const bool recent = first == "last" || first == "past";
    const std::string_view numeral = word(recent ? 1 : 0);
    const auto spelled_out = index_in(kCounts, numeral == "an" ? "a" : numeral);
    const auto count = spelled_out ? std::max(*spelled_out, 1) : number_within(numeral, 1, 999);
    const auto period = count ? unit_back(word(recent ? 2 : 1), *count) : std::nullopt;
    if (period && recent) return found(3, {period->begin, start_of(today_ + chrono::days(1))}, true);
    if (period && word(2) == "ago") return found(3, *period, true);
    return std::nullopt;
  }

  std::optional<DateMention> read_calendar(bool is_expected) const {
    if (word(0).size() == 10 || word(0).size() == 7) {
      const bool whole_month = word(0).size() == 7;
      if (const auto time = parse_time(std::string(word(0)) + (whole_month ? "-01" : ""))) {
        const chrono::year_month_day date(chrono::floor<chrono::days>(*time));
        return found(1, whole_month ? months(date.year() / date.month(), 1) : days(date, 1));
      }
    }
    if (const auto year = year_number(word(0)); year && is_expected) {
      return found(1, months(chrono::year(*year) / 1, 12));
    }

    std::size_t used = 0;
    auto day = day_number(word(0));
    if (day) used = word(1) == "of" ? 2 : 1;
    const auto month = month_number(word(used++));
    if (!month) return std::nullopt;
    if (!day) {
      day = day_number(word(used));
      if (day) ++used;
    }
    const auto year = year_number(word(used));
    if (year) ++used;
    if (!is_expected && !day && !year) return std::nullopt;

    chrono::year_month_day date =
        (year ? chrono::year(*year) : chrono::year_month_day(today_).year()) / *month / day.value_or(1);
    if (!year && Day(date) > today_) date -= chrono::years(1);
    if (!date.ok()) return std::nullopt;
    return found(used, day ? days(date, 1) : months(date.year() / date.month(), 1), false, year.has_value());
  }

  Time now_;
  Zone zone_;
  Day today_;
  std::span<const Token> tokens_;
};

// Parses an age such as "3d" or "12 hours".
std::optional<chrono::minutes> parse_age(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto count = number_within(text.substr(0, digits), 0, 99'999);
  std::string_view unit = trim(text.substr(digits));
  if (!count) return std::nullopt;
  if (unit == "m") {
    throw Error(fmt::format("\"{}\" could be minutes or months", text),
                fmt::format("write {0}min or {0}mo", *count));
  }
  if (unit.size() > 1 && unit.ends_with('s')) unit.remove_suffix(1);
  if (unit == "min" || unit == "minute") return chrono::minutes(*count);
  if (unit == "h" || unit == "hour") return chrono::hours(*count);
  if (unit == "d" || unit == "day") return chrono::days(*count);
  if (unit == "w" || unit == "week") return chrono::weeks(*count);
  if (unit == "mo" || unit == "month") return chrono::days(30) * *count;
  if (unit == "y" || unit == "year") return chrono::days(365) * *count;
  return std::nullopt;
}

// Rewrites dates such as 2026/3/1, 25.12.2026 and 12/25/2026 as YYYY-MM-DD. Returns other text unchanged.
std::string in_iso_order(const std::string& text) {
  std::string dashed = text;
  std::ranges::replace_if(
      dashed, [](char c) { return c == '/' || c == '.'; }, '-');
  std::vector<int> numbers;
  for (const std::string_view piece : split(dashed, '-'))
    numbers.push_back(parse_integer<int>(piece).value_or(0));
  if (numbers.size() != 3 || std::ranges::count(numbers, 0) != 0) return text;
  const auto iso = [](int year, int month, int day) {
    return fmt::format("{:04}-{:02}-{:02}", year, month, day);
  };
  const auto [a, b, c] = std::tuple(numbers[0], numbers[1], numbers[2]);
  if (a > 999) return iso(a, b, c);
  if (c < 1000)
    throw Error(fmt::format("\"{}\" does not show which number is the year", text), "write it as 2026-03-01");
  if (a > 12 || a == b) return iso(c, b, a);
  if (b > 12) return iso(c, a, b);
  throw Error(fmt::format("\"{}\" could have the day or the month first", text),
              fmt::format("write {} or {}", iso(c, b, a), iso(c, a, b)));
}

}  // namespace

std::optional<DateMention> find_date(std::string_view text, Time today, Zone zone) {
  const std::vector<Token> tokens = tokens_of(text);
  DateReader reader(today, zone);
  std::optional<DateMention> first;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto mention = reader.read(std::span(tokens).subspan(at), false);
    if (!mention || (first && mention->begin < first->end)) continue;
    if (mention->has_year && !mention->relative) return mention;
    if (!first) first = mention;
  }
  return first;
}

Period parse_period(std::string_view text, Time today, Zone zone) {
  const auto instant = [](Time time) { return Period{time, time + chrono::milliseconds(1)}; };
  const std::string lower = in_iso_order(to_lower(trim(text)));
  if (lower == "now") return instant(today);
  if (const auto age = parse_age(lower)) return instant(today - *age);
  if (const auto time = parse_time(text); time && lower.size() > 10) {
    const bool names_zone = lower.find_first_of("zu+-", 11) != std::string::npos;
    return instant(names_zone ? *time : *time - zone_offset(*time, zone));
  }
  if (const std::vector<Token> tokens = tokens_of(lower); !tokens.empty()) {
    const auto mention = DateReader(today, zone).read(tokens, true);
    if (mention && mention->end == tokens.back().end) return mention->period;
  }
  throw Error(fmt::format("\"{}\" is not a date", text),
              "write it as 2026-03-01, 2026-03-01T09:30, \"1 March\", yesterday, \"last week\" or 3d");
}

std::string format_day(Time time, Zone zone) { return format_date(time + zone_offset(time, zone)); }

std::string format_age(Time time, Time today) {
  const auto minutes = chrono::floor<chrono::minutes>(today - time).count();
  const auto ago = [](auto count, std::string_view unit) {
    return fmt::format("{} {}{} ago", count, unit, count == 1 ? "" : "s");
  };
  const auto days = minutes / 60 / 24;
  if (days < 0) return format_date(time);
  if (minutes < 1) return "just now";
  if (minutes < 60) return ago(minutes, "minute");
  if (days < 1) return ago(minutes / 60, "hour");
  if (days < 60) return ago(days, "day");
  return days < 730 ? ago(days / 30, "month") : ago(days / 365, "year");
}

}  // namespace om
