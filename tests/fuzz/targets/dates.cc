// Times in records, dates in flags, and dates in running text. Each line is one text.
#include "common/base/text/dates.h"

#include "common/base/util/strings.h"
#include "tests/fuzz/target.h"

namespace om::fuzz {
namespace {

void require_written_back(std::optional<Time> time) {
  require(!time || parse_time(format_time(*time)) == time,
          "a time that was read can be written and read again");
}

void read_date(std::string_view text, Time today) {
  require_written_back(parse_time(text));
  if (const auto number = parse_double(text)) require_written_back(from_unix_time(*number));
  if (const auto mention = find_date(text, today, Zone::kLocal)) {
    require(mention->begin < mention->end && mention->end <= text.size(), "a mention lies within its text");
    require(mention->period.begin < mention->period.end, "a period begins before it ends");
  }
  try {
    const Period period = parse_period(text, today, Zone::kUtc);
    require(period.begin < period.end, "a period begins before it ends");
    require(!format_age(period.begin, today).empty(), "any time has an age");
  } catch (const Error& error) {
    require(!error.problem().remedy.empty(), "a refusal says how to write a date");
  }
}

void run_dates(std::string_view input) {
  for (const std::string_view line : split(input, '\n')) {
    for (const char* today : {"2024-02-29T23:59:59Z", "2027-01-01"}) read_date(line, *parse_time(today));
  }
}

}  // namespace

extern constexpr Target kDates{"dates", run_dates};

}  // namespace om::fuzz
