#include "common/search/query/exact_matches.h"

#include <algorithm>
#include <array>

#include "common/base/text/words.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/filter.h"

namespace om::search {
namespace {

// An identifier in a longer query that more hits than this have is a subject, such as "TypeScript".
constexpr std::size_t kMostHitsOfRareName = 5;
constexpr std::size_t kShortestIdentifier = 4;
constexpr std::size_t kMostIdentifiers = 4;
constexpr std::size_t kLongestSearched = 256 * kKiB;

// Such as max_size, getUser, TS2345, ECONNRESET, src/cart.ts and std::move.
bool is_identifier(std::string_view word) {
  constexpr std::size_t kLongestAcronym = 5;
  constexpr std::size_t kLongestYear = 4;
  if (word.size() < kShortestIdentifier) return false;
  if (std::ranges::all_of(word, is_upper)) return word.size() > kLongestAcronym;
  if (std::ranges::all_of(word, is_digit)) return word.size() > kLongestYear;
  return word.find_first_of("_./:") != std::string_view::npos ||
         std::ranges::adjacent_find(word, [](char a, char b) {
           return (is_lower(a) && is_upper(b)) || (is_alpha(a) && is_digit(b));
         }) != word.end();
}

std::string_view without_punctuation(std::string_view word) {
  const auto is_inner = [](char c) { return is_alnum(c) || c == '_' || !is_ascii(c); };
  while (!word.empty() && !is_inner(word.front())) word.remove_prefix(1);
  while (!word.empty() && !is_inner(word.back())) word.remove_suffix(1);
  return word;
}

// An earlier prompt that asks the same is not the answer.
bool is_request(std::string_view text) {
  constexpr std::array kOpenings{
      " what ",      " whats ",   " when ",      " where ",     " which ",    " who ",    " why ",
      " how ",       " do ",      " does ",      " did ",       " is ",       " are ",    " am ",
      " can i ",     " can you ", " could you ", " would you ", " should i ", " please ", " tell me ",
      " remind me ", " show me ", " give me ",   " find me ",   " explain "};
  const std::string flat = flatten(text);
  return text.ends_with('?') ||
         std::ranges::any_of(kOpenings, [&](const char* opening) { return flat.starts_with(opening); });
}

// Both are in lower case. "v1.2" is not found in "v1.25".
bool has_identifier(std::string_view text, std::string_view name) {
  for (std::size_t at = 0; (at = text.find(name, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + name.size();
    const auto continues = [&](std::size_t next) {
      return next < text.size() && (is_alnum(text[next]) || text[next] == '_');
    };
    if (!continues(at - 1) && !continues(end)) return true;
  }
  return false;
}

std::string lower_text_of(const Hit& hit) {
  if (hit.memory()) return to_lower(hit.memory()->text);
  std::string all;
  for (const std::string_view text : texts_of(*hit.turn()))
    all += to_lower(clip(text, kLongestSearched)) + '\n';
  return all;
}

}  // namespace

void put_exact_matches_first(std::vector<Hit>& hits, const Query& query) {
  const std::string typed = squeeze(query.text);
  const std::vector<std::string_view> words = split(typed, ' ');
  std::vector<std::string> names;
  for (const std::string_view word : words) {
    if (is_identifier(without_punctuation(word)) && names.size() < kMostIdentifiers)
      names.push_back(to_lower(without_punctuation(word)));
  }
  const bool is_phrase = words.size() > 1 && !is_request(typed);
  if (hits.empty() || (names.empty() && !is_phrase)) return;

  std::vector<std::string> texts;
  std::ranges::transform(hits, std::back_inserter(texts), lower_text_of);
  const auto raise = [&](const auto& is_match, std::size_t most) {
    std::vector<Hit*> matches;
    for (std::size_t at = 0; at < hits.size(); ++at) {
      if (is_match(texts[at])) matches.push_back(&hits[at]);
    }
    if (matches.size() > most) return;
    const double top = std::ranges::max_element(hits, {}, &Hit::score)->score;
    for (Hit* hit : matches) hit->score += top;
  };
  for (const std::string& name : names) {
    raise([&](const std::string& text) { return has_identifier(text, name); },
          words.size() == 1 ? hits.size() : kMostHitsOfRareName);
  }
  if (const std::string phrase = flatten(typed); is_phrase)
    raise([&](const std::string& text) { return contains(flatten(text), phrase); }, hits.size());
}

}  // namespace om::search
