#include "common/search/query/readings.h"

#include <algorithm>
#include <set>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::search {
namespace {

// Lengths are in bytes.
constexpr std::size_t kLongestLead = 120;
constexpr std::size_t kLongestContext = 200;
constexpr std::size_t kLongestReading = 600;
// A context shorter than this, such as "ok", is extended by the turn before it.
constexpr std::size_t kShortestContext = 100;
constexpr int kMostTurnsOfContext = 4;

std::string_view head_of(std::string_view text, std::size_t bytes) {
  return text.size() <= bytes ? text
                              : text.substr(0, std::min(text.rfind(' ', bytes), clip(text, bytes).size()));
}

std::string_view tail_of(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  return text.substr(std::min(text.find(' ', text.size() - bytes), text.size()));
}

std::string joined(std::string_view first, std::string_view second) {
  return std::string(trim(std::string(trim(first)).append(" ").append(trim(second))));
}

double weight_of_terms_in(std::string_view text, TermFinder& finder) {
  std::set<const QueryTerm*> seen;
  double sum = 0;
  for (const TermFinder::Found& found : finder.find(text))
    sum += seen.insert(found.term).second ? found.term->weight * found.term->rarity : 0;
  return sum;
}

}  // namespace

Readings::Readings(const SearchContext& context, const Hit& hit, TermFinder& finder, SemanticScore& semantic)
    : context_(&context), hit_(&hit) {
  const Turn* turn = hit.turn();
  if (turn == nullptr) {
    parts_.push_back({{hit.memory()->text}});
    return;
  }
  for (const vectors::Passage& passage : vectors::passages_of(*turn))
    parts_.push_back({.passage = passage, .score = weight_of_terms_in(passage.text, finder)});
  const std::vector<std::size_t> embedded = vectors::embedded_among(parts_.size());
  const std::vector<double> z_scores = semantic.z_scores_of_passages(hit.doc);
  for (std::size_t at = 0; at < std::min(embedded.size(), z_scores.size()); ++at)
    parts_[embedded[at]].score += semantic.score_for(z_scores[at]);

  const auto add_action = [&](std::string_view text) {
    text = clip(text, kLongestReading);
    if (const double score = weight_of_terms_in(text, finder); score > 0)
      parts_.push_back({.passage = {text, true}, .is_action = true, .score = score});
  };
  for (const Command& command : turn->commands) add_action(command.run);
  for (const std::string& file : turn->files) add_action(file);

  std::ranges::stable_sort(parts_, std::greater(), &Part::score);
  is_long_ = parts_.size() > 1 && (turn->user.size() + turn->assistant.size() > kLongestReading ||
                                   std::ranges::any_of(parts_, &Part::is_action));
}

std::string Readings::within_turn(const Part& part) const {
  const Turn& turn = *hit_->turn();
  if (!is_long_ && !part.is_action) return joined(turn.user, turn.assistant);
  if (part.passage.in_reply) return joined(head_of(turn.user, kLongestLead), part.passage.text);
  if (part.passage.text.size() > kLongestContext) return std::string(part.passage.text);
  return joined(part.passage.text, head_of(turn.assistant, kLongestContext));
}

std::string Readings::text(std::size_t position) const {
  const Part& part = parts_[position];
  if (hit_->memory()) return std::string(clip(part.passage.text, kLongestReading));
  if (is_long_ && part.passage.in_reply) return within_turn(part);
  const vectors::Documents turns(context_->turns, context_->excluded);
  return joined(turns.question_answered_by(*hit_->turn(), hit_->doc), within_turn(part));
}

std::string Readings::text_in_context() const {
  if (hit_->memory()) return {};
  const vectors::Documents turns(context_->turns, context_->excluded);
  std::string before;
  std::optional<index::Doc> doc = hit_->doc;
  for (int count = 0; count < kMostTurnsOfContext && before.size() < kShortestContext; ++count) {
    doc = turns.turn_before(*doc);
    if (!doc) break;
    const Turn turn = context_->turns.load(*doc);
    before =
        joined(joined(tail_of(turn.user, kLongestContext), tail_of(turn.assistant, kLongestContext)), before);
  }
  return before.empty() ? "" : joined(tail_of(before, kLongestContext), within_turn(parts_.front()));
}

std::optional<Hit::Passage> Readings::to_show(std::size_t position) const {
  if (!is_long_ || parts_[position].is_action) return std::nullopt;
  const auto [text, in_reply] = parts_[position].passage;
  const std::string& whole = in_reply ? hit_->turn()->assistant : hit_->turn()->user;
  return Hit::Passage{in_reply, static_cast<std::size_t>(text.data() - whole.data()), text.size()};
}

}  // namespace om::search
