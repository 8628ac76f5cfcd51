#include "common/store/records/future_dates.h"

#include "common/base/util/strings.h"

namespace om {

Time latest_valid_time() {
  using namespace std::chrono;
  const Time present = now();
  return present < sys_days(2026y / January / 1) ? Time::max() : present + minutes(1);
}

void mark_undated(Turn& turn, Time seen) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(seen).time_since_epoch().count();
  turn.extra.push_back({std::string(kMisdatedField), std::to_string(seconds)});
}

bool is_misdated(const Turn& turn) { return !find_extra(turn.extra, kMisdatedField).empty(); }

Time ordering_time(const Turn& turn) {
  const auto seconds = parse_integer<std::int64_t>(find_extra(turn.extra, kMisdatedField));
  // Reading the seconds as milliseconds is what maps them to 1970.
  return seconds ? Time(std::chrono::milliseconds(*seconds)) : turn.time.value_or(Time());
}

}  // namespace om
