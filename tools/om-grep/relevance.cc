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
#include "common/store/project/enclosing.h"

namespace om {
namespace {

constexpr std::size_t kCandidates = 24;
constexpr std::size_t kLongestPrompt = 4 * kKiB;

// A longer prompt has likely something pasted in it, which would drown what was typed around it.
constexpr std::size_t kLongestTyped = 600;
constexpr std::size_t kLongestSentence = 240;
constexpr std::size_t kSentencesOfAKind = 3;

// What a term tells of the subject. An ordinary one is worth 1.
constexpr double kDull = 0.25;
constexpr double kName = 2;

// A term is a habit of the user's if it is in this share of their turns, once there are enough to tell.
constexpr double kHabit = 0.2;
constexpr std::size_t kEnoughTurns = 200;

// The cosine of the two sets of terms. One ordinary word in common is often chance, so it must make up more.
constexpr double kClose = 0.25;
constexpr double kCloseByOneWord = 0.35;

// Without a word in common, a memory must be this like the prompt in meaning; see vectors/frame.h.
constexpr double kAlike = 5.5;

// Words with which a memory says how the user stands to its subject.
constexpr std::string_view kStances =
    "prefers likes loves enjoys dislikes hates wants uses avoids instead rather works named called user "
    "project problem "
    "cause";

using Worths = std::map<std::string, double>;

// Its entities, and words with capitals inside, such as CORS and GraphQL.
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

// The first sentences, the last ones, and the last questions between them.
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

class Judge {
 public:
  Judge(const search::SearchContext& context, const std::vector<std::string_view>& passages)
      : turns_(context.turns.table()) {
    const auto add_dull = [this](std::string_view words) {
      for (std::string& term : stemmer_.terms(words)) dull_.insert(std::move(term));
    };
    add_dull(kStances);
    add_dull(join(extract::Rulebook().list("no-topic"), " "));
    for (const std::string_view passage : passages) passages_.push_back(worths_of(passage));
  }

  // 0 unless it bears on one of the passages.
  double closeness(const Memory& memory) {
    Worths own = worths_of(memory.text);
    for (const std::string& name : names_in(memory)) {
      for (const std::string& term : stemmer_.terms(name)) {
        if (const auto found = own.find(term); found != own.end() && found->second == 1)
          found->second = kName;
      }
    }
    // Every memory of a project has its name.
    for (const std::string& term : stemmer_.terms(search::project_name(memory.project))) own.erase(term);

    double closest = 0;
    for (const Worths& passage : passages_) closest = std::max(closest, closeness(own, passage));
    return closest;
  }

 private:
  static double closeness(const Worths& own, const Worths& passage) {
    double shared = 0;
    double telling = 0;
    double of_memory = 0;
    double of_prompt = 0;
    for (const auto& [term, worth] : own) of_memory += worth;
    for (const auto& [term, worth] : passage) {
      const auto found = own.find(term);
      of_prompt += found == own.end() ? worth : found->second;
      if (found == own.end()) continue;
      shared += found->second;
      telling += found->second > kDull ? found->second : 0;
    }
    if (telling == 0) return 0;
    const double cosine = shared / std::sqrt(of_memory * of_prompt);
    return cosine >= (telling > 1 ? kClose : kCloseByOneWord) ? cosine : 0;
  }

  Worths worths_of(std::string_view text) {
    Worths worths;
    for (const std::string& term : stemmer_.terms(text)) {
      const bool is_habit = turns_.size() >= kEnoughTurns && turns_.count(term) > kHabit * turns_.size();
      const bool is_dull = dull_.contains(term) || term.size() == 1 || std::ranges::all_of(term, is_digit);
      worths[term] = is_dull || is_habit ? kDull : 1;
    }
    return worths;
  }

  const index::Table& turns_;
  Stemmer stemmer_;
  std::set<std::string> dull_;
  std::vector<Worths> passages_;
};

// A prompt is no query: its quotes ask for no phrase, and its stars for no completions.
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

std::vector<search::Hit> bearing_on(std::string prompt, const search::SearchContext& context,
                                    const search::SearchRequest& request) {
  strip_frames(prompt);
  // Claude Code announces the end of a background task as if it were a prompt.
  if (trim(prompt).starts_with("<task-notification>")) return {};

  std::vector<std::string_view> passages = likely_typed(prompt);
  std::vector<search::Hit> hits =
      passages.empty() ? std::vector<search::Hit>() : candidates_for(join(passages, "\n"), context, request);
  passages.push_back(clip(prompt, kLongestPrompt));
  for (search::Hit& hit : candidates_for(std::string(passages.back()), context, request)) {
    if (std::ranges::count(hits, hit.doc, &search::Hit::doc) == 0) hits.push_back(std::move(hit));
  }
  if (hits.empty()) return hits;

  Judge judge(context, passages);
  for (search::Hit& hit : hits) {
    const double by_meaning = hit.likeness >= kAlike ? kClose * hit.likeness / kAlike : 0;
    hit.score = std::max(judge.closeness(*hit.memory()), by_meaning);
  }
  std::erase_if(hits, [](const search::Hit& hit) { return hit.score == 0; });
  std::ranges::stable_sort(hits, std::greater(), &search::Hit::score);
  return hits;
}

}  // namespace om
