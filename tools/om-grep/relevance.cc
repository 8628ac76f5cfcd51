#include "tools/om-grep/relevance.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "common/base/text/frame.h"
#include "common/base/text/words.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/rules/rulebook.h"
#include "common/search/work/outcome.h"
#include "common/store/project/enclosing.h"

namespace om {
namespace {

constexpr std::size_t kCandidates = 24;
constexpr std::size_t kLongestPrompt = 4 * kKiB;

// A longer prompt probably contains pasted text, which would outweigh what the user typed around it.
constexpr std::size_t kLongestTyped = 600;
constexpr std::size_t kLongestSentence = 240;
constexpr std::size_t kSentencesOfAKind = 3;

// The weights of uninformative terms and of names. An ordinary term has weight 1.
constexpr double kLowWeight = 0.25;
constexpr double kNameWeight = 2;

// A term is also uninformative if it occurs in this fraction of the user's turns, given at least
// kEnoughTurns.
constexpr double kCommonShare = 0.2;
constexpr std::size_t kEnoughTurns = 200;

// The minimum cosine between the terms of the memory and of the prompt. It is higher if they share only one
// ordinary word, which is often chance.
constexpr double kMinCosine = 0.25;
constexpr double kMinCosineOfOneWord = 0.35;

// The semantic similarity needed by a memory that shares no word with the prompt; see vectors/calibration.h.
constexpr double kMinSimilarity = 5.5;

// Words that are common in the wording of memories but say nothing about their subject.
constexpr std::string_view kBoilerplate =
    "prefers likes loves enjoys dislikes hates wants uses avoids instead rather works named called user "
    "project problem "
    "cause";

using Weights = std::map<std::string, double>;

// Returns the memory's entities, and its words with inner capitals, such as CORS and GraphQL.
std::vector<std::string> names_in(const Memory& memory) {
  std::vector<std::string> names = memory.entities;
  for_each_word(memory.text, [&](const Word& word) {
    const std::string_view written = std::string_view(memory.text).substr(word.begin, word.end - word.begin);
    const bool stands_alone = word.kind != Word::Kind::kPart && written.size() > 2 && !contains(written, "_");
    if (stands_alone && std::ranges::any_of(written.substr(1), is_upper)) names.emplace_back(written);
  });
  return names;
}

std::vector<std::string_view> sentences_in(std::string_view text) {
  std::vector<std::string_view> sentences;
  for (std::size_t begin = 0, at = 0; at < text.size(); ++at) {
    const bool is_last = at + 1 == text.size();
    const bool is_stop = text[at] == '.' || text[at] == '?' || text[at] == '!';
    if (!is_last && text[at] != '\n' && !(is_stop && is_space(text[at + 1]))) continue;
    const std::string_view sentence = trim(text.substr(begin, at + 1 - begin));
    if (std::ranges::any_of(sentence, [](char c) { return is_alpha(c) || !is_ascii(c); }))
      sentences.push_back(sentence);
    begin = at + 1;
  }
  return sentences;
}

// Returns the parts of a long prompt that the user probably typed: the first sentences, the last ones, and
// the last questions between them.
std::vector<std::string_view> likely_typed(std::string_view prompt) {
  if (prompt.size() <= kLongestTyped) return {};
  const std::vector<std::string_view> all = sentences_in(prompt);
  std::vector<std::string_view> typed;
  std::size_t questions = 0;
  for (std::size_t at = all.size(); at-- > 0;) {
    const std::string_view sentence = all[at];
    if (at < kSentencesOfAKind) typed.push_back(clip(sentence, kLongestSentence));
    if (at + kSentencesOfAKind >= all.size() || (sentence.ends_with('?') && ++questions <= kSentencesOfAKind))
      typed.push_back(sentence.substr(
          clip(sentence, sentence.size() - std::min(sentence.size(), kLongestSentence)).size()));
  }
  return typed;
}

class RelevanceScorer {
 public:
  RelevanceScorer(const search::SearchContext& context, const std::vector<std::string_view>& passages)
      : turns_(context.turns.table()) {
    const auto add_uninformative = [this](std::string_view words) {
      for (std::string& term : stemmer_.terms(words)) uninformative_.insert(std::move(term));
    };
    add_uninformative(kBoilerplate);
    add_uninformative(join(extract::Rulebook().list("no-topic"), " "));
    for (const std::string_view passage : passages) passages_.push_back(weights_of(passage));
  }

  // Returns 0 unless the memory is relevant to one of the passages.
  double relevance(const Memory& memory) {
    Weights own = weights_of(memory.text);
    for (const std::string& name : names_in(memory)) {
      for (const std::string& term : stemmer_.terms(name)) {
        if (const auto found = own.find(term); found != own.end() && found->second == 1)
          found->second = kNameWeight;
      }
    }
    // Ignore the project's name, which all of its memories contain.
    for (const std::string& term : stemmer_.terms(search::project_name(memory.project))) own.erase(term);

    double closest = 0;
    for (const Weights& passage : passages_) closest = std::max(closest, relevance(own, passage));
    return closest;
  }

 private:
  static double relevance(const Weights& own, const Weights& passage) {
    double shared = 0;
    double informative = 0;
    double of_memory = 0;
    double of_prompt = 0;
    for (const auto& [term, weight] : own) of_memory += weight;
    for (const auto& [term, weight] : passage) {
      const auto found = own.find(term);
      of_prompt += found == own.end() ? weight : found->second;
      if (found == own.end()) continue;
      shared += found->second;
      informative += found->second > kLowWeight ? found->second : 0;
    }
    if (informative == 0) return 0;
    const double cosine = shared / std::sqrt(of_memory * of_prompt);
    return cosine >= (informative > 1 ? kMinCosine : kMinCosineOfOneWord) ? cosine : 0;
  }

  Weights weights_of(std::string_view text) {
    Weights weights;
    for (const std::string& term : stemmer_.terms(text)) {
      const bool is_common =
          turns_.size() >= kEnoughTurns && turns_.count(term) > kCommonShare * turns_.size();
      const bool is_uninformative =
          uninformative_.contains(term) || term.size() == 1 || std::ranges::all_of(term, is_digit);
      weights[term] = is_uninformative || is_common ? kLowWeight : 1;
    }
    return weights;
  }

  const index::Table& turns_;
  Stemmer stemmer_;
  std::set<std::string> uninformative_;
  std::vector<Weights> passages_;
};

// Searches for the prompt's words, with query syntax (quoted phrases and "*") turned off.
std::vector<search::Hit> candidates_for(std::string words, const search::SearchContext& context,
                                        search::SearchRequest request) {
  std::ranges::replace(words, '*', ' ');
  request.words = words + " ?";
  request.filter.turns = false;
  request.filter.suggestions = search::Suggestions::kNone;
  if (std::vector<std::string>& projects = request.filter.projects; projects.empty()) {
    projects = enclosing_projects(request.here);
    projects.insert(projects.end(), {request.here.root, request.here.repo});
  }
  request.filter.projects.emplace_back();
  request.limit = kCandidates;
  return search::search(context, std::move(request));
}

}  // namespace

std::vector<search::Hit> relevant_memories(std::string prompt, const search::SearchContext& context,
                                           const search::SearchRequest& request) {
  strip_frames(prompt);
  // Claude Code announces the end of a background task as if it were a prompt.
  if (trim(prompt).starts_with("<task-notification>")) return {};
  if (!search::is_request({.user = prompt})) return {};

  std::vector<std::string_view> passages = likely_typed(prompt);
  std::vector<search::Hit> hits =
      passages.empty() ? std::vector<search::Hit>() : candidates_for(join(passages, "\n"), context, request);
  passages.push_back(clip(prompt, kLongestPrompt));
  for (search::Hit& hit : candidates_for(std::string(passages.back()), context, request)) {
    if (std::ranges::count(hits, hit.doc, &search::Hit::doc) == 0) hits.push_back(std::move(hit));
  }
  if (hits.empty()) return hits;

  RelevanceScorer scorer(context, passages);
  for (search::Hit& hit : hits) {
    const double by_meaning =
        hit.similarity >= kMinSimilarity ? kMinCosine * hit.similarity / kMinSimilarity : 0;
    hit.score = std::max(scorer.relevance(*hit.memory()), by_meaning);
  }
  std::erase_if(hits, [](const search::Hit& hit) { return hit.score == 0; });
  std::ranges::stable_sort(hits, std::greater(), &search::Hit::score);
  return hits;
}

}  // namespace om
