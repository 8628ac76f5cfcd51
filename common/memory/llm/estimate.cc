#include "common/memory/llm/estimate.h"

#include <algorithm>

#include "common/memory/llm/prompt.h"
#include "common/store/files/cortex.h"

namespace om::llm {
namespace {

constexpr std::uint64_t kMeasuredRequests = 100;
// Estimated sizes of one memory in a prompt, an empty answer, and one proposal for every three turns.
constexpr std::uint64_t kMemoryTokens = 36;
constexpr std::uint64_t kEmptyAnswerTokens = 8;
constexpr std::uint64_t kAnswerTokensPerTurn = 30;

}  // namespace

Estimate estimate(const Settings& settings, const Store& store, const Config& config,
                  Diagnostics& diagnostics) {
  const JudgeLog judge_log(store, settings.name);
  const Chunker chunker(store, config, settings);
  const std::uint64_t related =
      std::min(room_for_memories(settings), kMemoryTokens * list_cortex(store).size());
  return index::retry_until_usable(index::RefreshMode::kCatchUp, [&](index::RefreshMode mode) {
    const index::TurnIndex turns(store, nullptr, mode, diagnostics);
    std::vector<Pending> pending = pending_turns(turns, judge_log, settings, config);
    memory::ClaimIndex claims(store, nullptr, chunker.rules(), false);
    Estimate result{.turns = pending.size()};
    Usage& usage = result.usage;
    while (!pending.empty() && usage.requests < kMeasuredRequests) {
      Chunk chunk = chunker.next(turns, claims, pending, chunker.most_turns());
      std::ranges::sort(chunk.docs);
      std::erase_if(pending,
                    [&](const Pending& turn) { return std::ranges::binary_search(chunk.docs, turn.doc); });
      if (chunk.excerpts.empty()) continue;
      const std::uint64_t answer = kEmptyAnswerTokens + kAnswerTokensPerTurn * chunk.excerpts.size();
      usage += {1, Question{std::move(chunk.excerpts)}.prompt(settings).tokens() + related, answer};
    }
    if (const std::uint64_t measured = result.turns - pending.size(); !pending.empty()) {
      for (std::uint64_t* count : {&usage.requests, &usage.input_tokens, &usage.output_tokens})
        *count = *count * result.turns / measured;
    }
    result.tokens_left_today =
        settings.daily_tokens - std::min(settings.daily_tokens, judge_log.today().tokens());
    result.price = (settings.input_price * static_cast<double>(usage.input_tokens) +
                    settings.output_price * static_cast<double>(usage.output_tokens)) /
                   1e6;
    return result;
  });
}

}  // namespace om::llm
