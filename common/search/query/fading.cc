#include "common/search/query/fading.h"

#include <algorithm>
#include <cmath>

namespace om::search {
namespace {

// Default lifetimes, in the order of Category. Identity never fades; learning and project context fade first.
constexpr std::array<double, kCategoryNames.size()> kDays{0, 1095, 1095, 540, 540, 730, 730};
constexpr double kDaysOfSuggestion = 60;

using Days = std::chrono::duration<double, std::chrono::days::period>;

double configured_days(const Config& config, std::string_view name, double default_days) {
  const std::string key = "fade_days." + std::string(name);
  const double days = config.number(key).value_or(default_days);
  if (days < 0) config.refuse(key, "a number of days, or 0 for never");
  return days;
}

}  // namespace

Fading::Fading(Store store, const Config& config, Time today)
    : store_(std::move(store)),
      today_(today),
      days_(kDays),
      days_of_suggestion_(configured_days(config, name_of(Status::kSuggested), kDaysOfSuggestion)) {
  for (std::size_t at = 1; at < days_.size(); ++at)
    days_[at] = configured_days(config, kCategoryNames[at], days_[at]);
}

void Fading::apply(Memory& memory) const {
  if (is_users_own(memory)) return;
  const Time said = memory.updated.value_or(today_);
  if (memory.status == Status::kSuggested) {
    if (days_of_suggestion_ != 0 && Days(today_ - said).count() > days_of_suggestion_)
      memory.status = Status::kArchived;
    return;
  }

  const double days = days_.at(static_cast<std::size_t>(memory.category));
  if (days == 0 || memory.status != Status::kActive) return;
  // Each doubling of the number of times that it was said or used adds half the base lifetime.
  const auto is_fresh = [&](Time last, std::uint64_t times) {
    const Days idle = today_ - last;
    return idle.count() <= days * (1 + std::log2(static_cast<double>(std::max<std::uint64_t>(times, 1))) / 2);
  };
  if (is_fresh(said, memory.evidence.size())) return;
  const auto use = use_of(memory.id);
  if (!use || !is_fresh(std::max(said, use->last), memory.evidence.size() + use->count))
    memory.status = Status::kArchived;
}

std::optional<Use> Fading::use_of(std::string_view id) const {
  if (!uses_) uses_ = load_uses(store_);
  const auto found = uses_->find(id);
  return found == uses_->end() ? std::nullopt : std::optional(found->second);
}

}  // namespace om::search
