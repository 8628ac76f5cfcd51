#include "common/search/query/snippet.h"

#include <algorithm>
#include <set>

#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::search {

Snippet snippet_of(std::string_view text, TermFinder& finder, std::size_t characters, Highlight highlight) {
  const std::string line = squeeze(printable_line(clip(text, 32 * kKiB)));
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

TurnSnippet snippet_of(const Turn& turn, TermFinder& finder, std::size_t characters, Highlight highlight) {
  Snippet user = snippet_of(turn.user, finder, characters, highlight);
  Snippet reply = snippet_of(turn.assistant, finder, characters, highlight);
  Snippet action;
  const auto consider = [&](std::string_view text) {
    if (Snippet other = snippet_of(text, finder, characters, highlight); other.score > action.score)
      action = std::move(other);
  };
  for (const Command& command : turn.commands) consider(command.run);
  for (const std::string& file : turn.files) consider(file);
  const bool shows_action = action.score >= std::max(user.score, reply.score);
  return {std::move(user.text), std::move(reply.text), shows_action ? std::move(action.text) : ""};
}

std::string sources_of(const Memory& memory) {
  std::set<std::string_view> sources;
  for (const Evidence& evidence : memory.evidence) sources.insert(evidence.source);
  sources.insert(memory.source);
  sources.erase("");
  return sources.empty() ? std::string(name_of(memory.by)) : join(sources, ",");
}

}  // namespace om::search
