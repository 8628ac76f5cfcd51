#include "common/search/query/snippet.h"

#include <algorithm>
#include <set>

#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/reply_outcome.h"

namespace om::search {
namespace {

constexpr std::size_t kSnippetSection = 32 * kKiB;  // As much as a TermFinder reads.
constexpr std::size_t kMostSnippetSections = 8;

Snippet snippet_of_section(std::string_view text, TermFinder& finder, std::size_t characters,
                           Highlight highlight) {
  const std::string line = squeeze(printable_line(text));
  const std::vector<TermFinder::Found> found = finder.find(line);

  Snippet snippet;
  std::size_t begin = 0;
  for (auto first = found.begin(); first != found.end() && first - found.begin() < 200; ++first) {
    std::set<const QueryTerm*> terms;
    double score = 0;
    for (auto next = first; next != found.end() && next->end < first->begin + characters * 3 / 4; ++next) {
      if (terms.insert(next->term).second) score += next->term->rarity;
    }
    if (score <= snippet.score) continue;
    snippet.score = score;
    begin = first->begin;
  }
  // Include a little of the preceding text, starting at a word boundary.
  const std::size_t latest = line.size() - std::min(line.size(), characters - 2);
  const std::size_t wanted = std::min(begin - std::min(begin, characters / 4), latest);
  const std::size_t blank = wanted == 0 ? std::string::npos : line.find(' ', wanted - 1);
  begin = blank < begin ? blank + 1 : clip(line, wanted).size();

  const std::string_view rest = std::string_view(line).substr(begin);
  const std::string shown = abbreviate(rest, characters - 1);
  const std::size_t end = begin + (shown == rest ? rest.size() : shown.size() - std::string_view("…").size());
  if (begin > 0) snippet.text = "…";
  std::size_t at = begin;
  for (const TermFinder::Found& word : found) {
    if (word.end <= at || word.end > end) continue;
    const std::size_t from = std::max(at, word.begin);
    snippet.text.append(line, at, from - at)
        .append(highlight.on)
        .append(line, from, word.end - from)
        .append(highlight.off);
    at = word.end;
  }
  snippet.text.append(shown, at - begin);
  return snippet;
}

// Whether `text` has a term of the query that `shown` lacks.
bool adds_a_term(std::string_view text, std::string_view shown, TermFinder& finder) {
  const std::vector<TermFinder::Found> known = finder.find(shown);
  return std::ranges::any_of(finder.find(text), [&](const TermFinder::Found& found) {
    return std::ranges::count(known, found.term, &TermFinder::Found::term) == 0;
  });
}

// Prefers a match in what the reply states. One in its narration or its code is shown only if it has a word
// that would otherwise be missing.
Snippet passage_of(const Turn& turn, const ReplyParts& reply, TermFinder& finder, std::size_t characters,
                   Highlight highlight) {
  if (!finder.has_terms()) return {};
  const std::size_t size = reply.outcome.empty()
                               ? characters
                               : std::max(2 * characters / 3, std::min<std::size_t>(characters, 80));
  const std::string stated = snippet_of(reply.rest, finder, size).text;
  const std::string shown =
      snippet_of(turn.user, finder, characters).text + ' ' + reply.outcome + ' ' + stated;
  if (adds_a_term(snippet_of(turn.assistant, finder, size).text, shown, finder))
    return snippet_of(turn.assistant, finder, size, highlight);
  return adds_a_term(stated, reply.outcome, finder) ? snippet_of(reply.rest, finder, size, highlight)
                                                    : Snippet();
}

}  // namespace

Snippet snippet_of(std::string_view text, TermFinder& finder, std::size_t characters, Highlight highlight) {
  std::string_view section = clip(text, kSnippetSection);
  Snippet first = snippet_of_section(section, finder, characters, highlight);
  for (std::size_t count = 1; first.score == 0 && finder.has_terms() && count < kMostSnippetSections;
       ++count) {
    text.remove_prefix(section.size());
    section = clip(text, kSnippetSection);
    if (section.empty()) break;
    if (Snippet later = snippet_of_section(section, finder, characters, highlight); later.score > 0)
      return later;
  }
  return first;
}

std::string TurnSnippet::reply() const {
  if (passage.empty() || outcome.empty()) return passage + outcome;
  return passage + (passage.ends_with("…") ? " " : " … ") + outcome;
}

TurnSnippet snippet_of(const Turn& turn, TermFinder& finder, std::size_t characters, Highlight highlight) {
  Snippet user = snippet_of(turn.user, finder, characters, highlight);
  const ReplyParts reply = parts_of_reply(turn.assistant, characters);
  Snippet passage = passage_of(turn, reply, finder, characters, highlight);
  Snippet outcome =
      snippet_of(reply.outcome, finder, std::max(characters, reply.outcome.size()) + 2, highlight);
  // A reply may be nothing but code, a table or a question.
  if (reply.outcome.empty() && passage.text.empty() && !reply.is_empty_talk)
    passage = snippet_of(turn.assistant, finder, characters, highlight);
  Snippet action;
  const auto consider = [&](std::string_view text) {
    if (Snippet other = snippet_of(text, finder, characters, highlight); other.score > action.score)
      action = std::move(other);
  };
  for (const Command& command : turn.commands) consider(command.run);
  const double best_command = action.score;
  for (const std::string& file : turn.files) consider(file);
  const bool shows_action = action.score >= std::max({user.score, passage.score, outcome.score});
  return {std::move(user.text), std::move(passage.text), std::move(outcome.text),
          shows_action ? std::move(action.text) : "", action.score > best_command};
}

TurnSnippet snippet_of(const Hit& hit, TermFinder& finder, std::size_t characters, Highlight highlight) {
  TurnSnippet snippet = snippet_of(*hit.turn(), finder, characters, highlight);
  if (!hit.passage) return snippet;
  const auto [in_reply, begin, size] = *hit.passage;
  const std::string_view whole = in_reply ? hit.turn()->assistant : hit.turn()->user;
  const std::string_view passage = whole.substr(begin, size);
  Snippet best = snippet_of(passage, finder, characters, highlight);
  if (best.score < 0.75 * finder.query().total_weight)
    best = snippet_of(passage, finder, std::max(characters, size + 2), highlight);

  if (!trim(whole.substr(0, begin)).empty() && !best.text.starts_with("…")) best.text.insert(0, "…");
  if (!trim(whole.substr(begin + size)).empty() && !best.text.ends_with("…")) best.text += " …";
  if (in_reply && contains(best.text, snippet.outcome)) snippet.outcome.clear();
  (in_reply ? snippet.passage : snippet.user) = std::move(best.text);
  return snippet;
}

std::string sources_of(const Memory& memory) {
  std::set<std::string_view> sources;
  for (const Evidence& evidence : memory.evidence) sources.insert(evidence.source);
  sources.insert(memory.source);
  sources.erase("");
  return sources.empty() ? std::string(name_of(memory.by)) : join(sources, ",");
}

}  // namespace om::search
