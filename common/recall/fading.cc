#include "common/recall/fading.h"

#include <algorithm>
#include <cmath>

namespace om {
namespace {

// In the order of Category. Who someone is never fades; what they are busy with, soonest.
constexpr std::array<double, kCategoryNames.size()> kDays{0, 1095, 1095, 540, 540, 730, 730};

}  // namespace

Fading::Fading(Store store, const Config& config, Time today)
    : store_(std::move(store)), today_(today), days_(kDays) {
  for (std::size_t at = 1; at < days_.size(); ++at) {
    const std::string key = "fade_days." + std::string(kCategoryNames[at]);
    days_[at] = config.number(key).value_or(days_[at]);
    if (days_[at] < 0) config.refuse(key, "a number of days, or 0 for never");
  }
}

void Fading::apply(Memory& memory) const {
  const double days = days_.at(static_cast<std::size_t>(memory.category));
  if (days == 0 || memory.status != Status::kActive || is_users_own(memory)) return;
  // Each doubling of the times that it was said or used adds half a lifetime.
  const auto lasts = [&](Time last, std::uint64_t times) {
    const std::chrono::duration<double, std::chrono::days::period> idle = today_ - last;
    return idle.count() <= days * (1 + std::log2(static_cast<double>(std::max<std::uint64_t>(times, 1))) / 2);
  };
  const Time said = memory.updated.value_or(today_);
  if (lasts(said, memory.evidence.size())) return;
  const auto use = use_of(memory.id);
  if (!use || !lasts(std::max(said, use->last), memory.evidence.size() + use->count))
    memory.status = Status::kArchived;
}

std::optional<Use> Fading::use_of(std::string_view id) const {
  if (!uses_) uses_ = load_uses(store_);
  const auto found = uses_->find(id);
  return found == uses_->end() ? std::nullopt : std::optional(found->second);
}

}  // namespace om
