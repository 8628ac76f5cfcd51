#include "tools/om-browser/recaller.h"

#include "common/store/project/profiles.h"

namespace om::browser {
namespace {

// All count from the start of a recall.
constexpr std::chrono::milliseconds kWaitForDream{25};
constexpr std::chrono::milliseconds kWaitForMeaning{55};
// A late list is better than an empty one.
constexpr std::chrono::milliseconds kWaitIfNothingElse{500};

}  // namespace

Recaller::Recaller(const Store& store, const Config& config, Diagnostics& diagnostics)
    : profile_(Profiles(config).usual()),
      has_embeddings_(vectors::VectorSearch(store, config, diagnostics).is_on()),
      dream_trigger_(store, config),
      by_words_(store, config, diagnostics),
      by_meaning_(store, config, diagnostics) {}

Recaller::~Recaller() { dream_trigger_.stop(std::chrono::milliseconds(500)); }

void Recaller::prepare() {
  dream_trigger_.catch_up({});
  if (!std::exchange(is_warm_, true)) start_search_by_meaning({.typed = "memory", .profile = profile_});
}

std::vector<Offer> Recaller::recall(std::string typed, std::string page) {
  const auto start = std::chrono::steady_clock::now();
  dream_trigger_.catch_up(kWaitForDream);
  const Draft draft{std::move(typed), std::move(page), profile_};
  const bool tries_meaning = !draft.typed.empty() && start_search_by_meaning(draft);
  std::vector<Offer> offers = by_words_.read([&](const search::SearchContext& context) {
    context.vector_search.turn_off();
    return offers_for(draft, context);
  });
  const auto deadline = start + (offers.empty() ? kWaitIfNothingElse : kWaitForMeaning);
  const bool has_meaning = tries_meaning && searching_.wait_until(deadline) == std::future_status::ready;
  return has_meaning ? searching_.get() : offers;
}

// Returns false if embeddings are off, or if an earlier search is still running.
bool Recaller::start_search_by_meaning(const Draft& draft) {
  const bool is_busy =
      searching_.valid() && searching_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  if (!has_embeddings_ || is_busy) return false;
  searching_ = std::async(std::launch::async, [this, draft] {
    return by_meaning_.read([&](const search::SearchContext& context) { return offers_for(draft, context); });
  });
  return true;
}

}  // namespace om::browser
