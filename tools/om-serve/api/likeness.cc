#include "tools/om-serve/api/likeness.h"

#include <algorithm>
#include <unordered_map>

#include "common/base/text/words.h"
#include "common/base/util/hash.h"
#include "common/extract/claims/memory_id.h"

namespace om::serve {
namespace {

// The groups, by the terms and phrases of their leaders.
using GroupsByKey = std::unordered_map<std::uint64_t, std::vector<std::size_t>>;

std::vector<std::size_t> groups_with_any(const std::vector<std::uint64_t>& keys, const GroupsByKey& groups) {
  // A term that this many leaders have says little, and following it would take quadratic time.
  constexpr std::size_t kMostGroupsOfTerm = 50;
  std::vector<std::size_t> near;
  for (const std::uint64_t key : keys) {
    const auto found = groups.find(key);
    if (found != groups.end() && found->second.size() <= kMostGroupsOfTerm)
      near.insert(near.end(), found->second.begin(), found->second.end());
  }
  std::ranges::sort(near);
  return near;
}

std::size_t count_common(const std::vector<std::uint64_t>& a, const std::vector<std::uint64_t>& b) {
  return static_cast<std::size_t>(
      std::ranges::count_if(a, [&](std::uint64_t key) { return std::ranges::binary_search(b, key); }));
}

bool are_alike(const Wording& a, const Wording& b) {
  if (a.fact.is_negative != b.fact.is_negative || a.fact.person != b.fact.person) return false;
  const std::size_t shared = count_common(a.fact.terms, b.fact.terms);
  const auto [fewer, more] = std::minmax({a.fact.terms.size(), b.fact.terms.size()});
  return (shared >= (more == 1 ? 1 : 2) && 3 * shared >= 2 * fewer && 3 * shared >= more) ||
         count_common(a.phrases, b.phrases) > 0;
}

}  // namespace

Wording Wording::of(const Memory& memory) {
  Wording wording{FactSignature::of(memory)};
  if (memory.evidence.empty() || memory.evidence.back().turn.empty()) return wording;
  const Evidence& said = memory.evidence.back();
  std::vector<std::string> words;
  for_each_word(extract::unquoted_text(memory), [&](const Word& word) {
    if (word.kind != Word::Kind::kWhole) words.emplace_back(word.text);
  });
  for (std::size_t at = 2; at < words.size(); ++at)
    wording.phrases.push_back(hash_fields({said.source, said.turn, words[at - 2], words[at - 1], words[at]}));
  std::ranges::sort(wording.phrases);
  return wording;
}

std::vector<std::vector<std::size_t>> group_alike(std::span<const Wording* const> wordings) {
  std::vector<std::vector<std::size_t>> groups;
  GroupsByKey by_key;
  for (std::size_t at = 0; at < wordings.size(); ++at) {
    const Wording& wording = *wordings[at];
    std::vector<std::uint64_t> keys = wording.fact.terms;
    keys.insert(keys.end(), wording.phrases.begin(), wording.phrases.end());
    const std::vector<std::size_t> near = groups_with_any(keys, by_key);
    const auto like = std::ranges::find_if(
        near, [&](std::size_t group) { return are_alike(*wordings[groups[group].front()], wording); });
    if (like != near.end()) {
      groups[*like].push_back(at);
      continue;
    }
    for (const std::uint64_t key : keys) by_key[key].push_back(groups.size());
    groups.push_back({at});
  }
  return groups;
}

}  // namespace om::serve
