#include "common/memory/dream/corrections.h"

#include <algorithm>

#include "common/base/text/terms.h"

namespace om::memory {
namespace {

// A judge may shorten or tidy a quote, so it is enough that two thirds of its terms are there.
bool has_quote(const Turn& turn, const Memory& memory) {
  if (turn.user.empty()) return false;
  Stemmer stemmer;
  const bool may_quote_reply = memory.category == Category::kGotcha;
  const std::vector<std::string> said =
      stemmer.terms(may_quote_reply ? turn.user + '\n' + turn.assistant : turn.user);
  const std::vector<std::string> quoted = stemmer.terms(memory.evidence.front().quote);
  const auto is_said = [&](const std::string& term) { return std::ranges::find(said, term) != said.end(); };
  return 3 * std::ranges::count_if(quoted, is_said) >= 2 * std::ssize(quoted);
}

}  // namespace

void drop_outdated_proposals(ClaimIndex& claims, const index::TurnIndex& turns, index::Doc first) {
  for (const index::Doc doc : turns.table().find(index::corrected_key())) {
    if (doc < first) continue;
    const Turn turn = turns.load(doc);
    claims.drop_proposals(turn, [&](const Memory& memory) {
      const auto is_quoted_in = [&](const index::Version& shown) { return has_quote(shown.turn, memory); };
      return std::ranges::count(claims.edits_of(memory.id), Author::kUser, &Edit::by) == 0 &&
             std::ranges::none_of(turns.fullest(identity_keys(turn)), is_quoted_in);
    });
  }
}

}  // namespace om::memory
