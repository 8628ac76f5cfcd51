#include "common/search/work/resumption.h"

#include <algorithm>
#include <array>

#include "common/base/text/phrases.h"
#include "common/base/text/words.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/store/records/fact_signature.h"

namespace om::search {
namespace {

// The request to go on comes first, perhaps after a greeting or the reason for changing agents.
constexpr std::size_t kOpeningBytes = 300;
constexpr std::size_t kOpeningClauses = 4;

constexpr Phrases kCourtesies{
    "ok|okay|k|alright|all right|right|so|now|well|and|then|just|please|pls|plz|hi|hey|hello|yes|yeah|yep|"
    "good|morning|great|sorry|anyway|um|hmm|lets|let s|let us|can you|could you|would you|can we|could we|"
    "shall we|i want to|i want you to|id like to|id like you to|i would like to|i need to|i need you to|"
    "we need to|you can|we can|time to|help me|try to|go ahead and|remind me|tell me|show me|"
    "do you remember|do you know|claude|codex|gemini|bitte|por favor"};

// These mean earlier work, whatever follows them.
constexpr Phrases kAboutEarlierWork{
    "where were we|where was i|where we were|where i was|where did we leave|where did i leave|"
    "where did you leave|where did we stop|where did i stop|where did you stop|where did we get to|"
    "where had we got|whered we leave|how far did we get|how far did i get|how far did you get|"
    "what were we doing|what was i doing|what were you doing|what we were doing|what i was doing|"
    "what were we working on|what was i working on|what were you working on|what we were working on|"
    "what i was working on|what were we up to|what did we do last|what did i do last|"
    "what was the last thing we|what was the last thing i|ou en etions nous|ou en etais je|on en etait ou|"
    "wo waren wir|donde nos quedamos|donde estabamos|onde paramos|dove eravamo|"
    "на чем мы остановились"};
constexpr Phrases kWhereWorkStopped{
    "we left off|i left off|you left off|it left off|we last left off|we left it|we left things|"
    "where we stopped|where i stopped|where you stopped|where it stopped|where left off"};

// These mean it if no topic follows, or if the topic is that of earlier work.
constexpr Phrases kMayResume{
    "continue|continu|contine|contiune|countinue|continuing|resume|carry on|keep going|keep working|"
    "keep at it|go on|proceed|pick up|pick it up|pick this up|pick that up|pick things up|pick back up|"
    "pick it back up|pick this back up|take over|take it from|finish|back to|get back to|go back to|"
    "catch me up|catch up|bring me up to speed|get up to speed|recap|where are we|where do we stand|"
    "where things stand|where do things stand|whats next|what s next|what is next|what next|whats left|"
    "what s left|what is left|what was left|what remains|whats the status|what s the status|"
    "what is the status|whats still open|what s still open|handoff|hand off|continua|continuar|"
    "continuemos|continuez|continuons|reprends|sigue|sigamos|weiter|mach weiter|weitermachen|ga verder|"
    "fortsett|продолжаи|продолжи|продолжим"};
// These mean it with any topic.
constexpr Phrases kResumes{
    "continue with|continue on|continue from|continue where|continue what|continue work|continue working|"
    "continue our|continue my|continue your|continue implementing|continue fixing|continue building|"
    "continue debugging|continue writing|continue refactoring|carry on with|carry on from|keep going with|"
    "keep going on|keep working on|resume work|resume working|resume our|resume where|pick up where"};
// In scripts without spaces between words.
constexpr std::array<std::string_view, 8> kUnspacedResumes{"继续", "请继续", "繼續", "接着",
                                                           "続き", "続けて", "계속", "이어서"};

constexpr Phrases kAgentNames{
    "claude|claude code|codex|gemini|cursor|copilot|cline|opencode|aider|qwen|kilo|goose|amp|other agent|"
    "previous agent|last agent|other assistant"};
constexpr Phrases kWhatAnAgentDid{
    "was|left|started|stopped|began|did|had|got|doing|working|up to|leave|stop|ran out|hit"};
constexpr Phrases kOtherSessions{
    "last session|previous session|other session|earlier session|last conversation|previous conversation|"
    "other conversation|last chat|previous chat|other chat|other window|other terminal"};

// Words that say nothing about which work is meant.
constexpr Phrases kNoTopic{
    "with|on|from|to|in|at|of|for|up|off|and|the|a|our|my|your|this|that|it|its|we|i|me|you|where|what|"
    "were|was|is|are|here|there|then|now|again|please|pls|thanks|further|back|left|leave|stop|stopped|"
    "work|working|task|tasks|job|thing|things|stuff|plan|project|step|steps|next|rest|remaining|open|todo|"
    "todos|list|last|previous|earlier|other|before|time|session|conversation|chat|yesterday|yesterdays|s|"
    "carry|continue|night|today|morning|doing|do|did|had|got|started|began|implementing|implementation|"
    "fixing|building|debugging|writing|unfinished|bitte|por favor"};

std::string_view without_first_word(std::string_view flat) {
  return flat.substr(std::min(flat.find(' ', 1), flat.size()));
}

bool names_other_session(std::string_view flat) {
  for (std::string_view rest = flat; rest.size() > 1; rest = without_first_word(rest)) {
    if (kAgentNames.open(rest) && kWhatAnAgentDid.open(kAgentNames.skip_in(rest))) return true;
    const std::string_view next = without_first_word(rest);
    if ((rest.starts_with(" from ") || rest.starts_with(" in ")) && kAgentNames.open(next) &&
        trim(kNoTopic.skip_in(kAgentNames.skip_in(next))).empty())
      return true;
  }
  return kOtherSessions.occur_in(flat);
}

std::vector<std::string> topic_of(std::string_view flat) {
  std::string words;
  while (flat.size() > 1) {
    std::string_view rest = kAgentNames.skip_in(kNoTopic.skip_in(flat));
    if (rest.size() == flat.size()) {
      rest = without_first_word(flat);
      words += flat.substr(0, flat.size() - rest.size());
    }
    flat = rest;
  }
  return subject_terms(words);
}

bool is_number(const std::string& term) { return std::ranges::any_of(term, is_digit); }

std::optional<Resumption> resumption_in_clause(std::string_view clause) {
  const auto opens_it = [&](std::string_view words) { return trim(clause).starts_with(words); };
  if (count_characters(clause) <= 12 && std::ranges::any_of(kUnspacedResumes, opens_it)) return Resumption{};

  const std::string flat = flatten(clause);
  const std::string_view words = kCourtesies.skip_in(flat);
  if (kAboutEarlierWork.open(words)) {
    Resumption found{topic_of(kAboutEarlierWork.skip_in(words))};
    found.needs_topic = found.topic.size() > 1;  // "Where were we setting the timeout?"
    return found;
  }
  const bool is_elsewhere = names_other_session(flat);
  if (!kMayResume.open(words)) {
    const bool asks = Phrases("what|where|start|begin|see|check|look|find").open(words);
    const bool is_short = count_characters(words) < 60;
    if (asks && (kWhereWorkStopped.occur_in(flat) || (is_elsewhere && is_short && topic_of(words).empty())))
      return Resumption{};
    return std::nullopt;
  }
  Resumption found{topic_of(kMayResume.skip_in(words))};
  const bool is_plain = kResumes.open(words) || kWhereWorkStopped.occur_in(flat) || is_elsewhere;
  found.needs_topic = !found.topic.empty() && (!is_plain || std::ranges::any_of(found.topic, is_number));
  return found;
}

}  // namespace

std::size_t Resumption::fit(std::string_view text) const {
  if (topic.empty()) return 0;
  const std::vector<std::string> terms = subject_terms(text);
  std::size_t shared = 0;
  for (const std::string& term : topic) {
    if (std::ranges::count(terms, term) != 0) {
      ++shared;
    } else if (is_number(term)) {
      return 0;
    }
  }
  return 2 * shared >= topic.size() ? shared : 0;
}

std::optional<Resumption> resumption_in(std::string_view prompt) {
  const std::string_view opening = clip(trim(prompt), kOpeningBytes);
  // What follows a line break, a quote or a bracket may be pasted code, where "continue" is a keyword.
  std::string_view rest = opening.substr(0, opening.find_first_of("\n`\"{(:"));
  for (std::size_t clause = 0; clause < kOpeningClauses && !rest.empty(); ++clause) {
    std::size_t end = 0;
    while (end < rest.size() && !(contains(".,;!?-", rest.substr(end, 1)) && rest.substr(end + 1, 1) == " "))
      ++end;
    if (auto found = resumption_in_clause(rest.substr(0, end))) {
      found->names_other_session = names_other_session(flatten(opening));
      return found;
    }
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return std::nullopt;
}

}  // namespace om::search
