#include "tools/om-serve/api/paging.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/util/strings.h"

namespace om::serve {
namespace {

std::string format_key(const SortKey& key) {
  return fmt::format("{}_{}_{:x}", key.rank, key.time.time_since_epoch().count(), key.identity);
}

SortKey parse_key(std::string_view text) {
  if (const std::vector<std::string_view> parts = split(text, '_'); parts.size() == 3) {
    const auto rank = parse_integer<std::int64_t>(parts[0]);
    const auto time = parse_integer<std::int64_t>(parts[1]);
    const auto identity = parse_integer<std::uint64_t>(parts[2], 16);
    if (rank && time && identity) return {*rank, Time(Time::duration(*time)), *identity};
  }
  throw Refusal(400, R"("after" must be the "next" of an earlier answer)");
}

}  // namespace

Page::Page(const Call& call, std::vector<Listed> all) : total_(all.size()) {
  if (const std::string after = call.text("after"); !after.empty())
    end_ = std::erase_if(all, [last = parse_key(after)](const Listed& each) { return each.key >= last; });
  const std::size_t begin = std::min(call.count("offset"), all.size());
  const std::size_t end = std::min(begin + call.count("limit"), all.size());
  const auto at = [&](std::size_t place) { return all.begin() + static_cast<std::ptrdiff_t>(place); };
  std::ranges::partial_sort(all, at(end), std::greater(), &Listed::key);
  items_.assign(at(begin), at(end));
  end_ += end;
}

void Page::write_fields(json::Writer& out) const {
  out.field("total", total_);
  if (end_ == total_) return;
  out.field("next_offset", end_);
  if (!items_.empty()) out.field("next", format_key(items_.back().key));
}

}  // namespace om::serve
