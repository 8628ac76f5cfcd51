#include "common/extract/solutions.h"

#include <algorithm>
#include <vector>

#include "common/base/limits.h"
#include "common/base/strings.h"
#include "common/base/utf8.h"
#include "common/extract/clauses.h"
#include "common/extract/prose.h"
#include "common/extract/restate.h"
#include "common/extract/statements.h"

namespace om {
namespace {

// In sentences.
constexpr std::size_t kShortReport = 4;
constexpr std::size_t kLongReport = 8;

struct Solution {
  std::string symptom;
  std::string cause;
  std::string fix;
  std::string tried;
  std::string quote;
  const Rule* rule = nullptr;
};

std::string_view opening(const Turn& turn) { return clip(turn.user, 4 * kKiB); }

// The user's own sentence about the trouble, or else the first line of the log that they pasted.
std::string symptom_of(const Turn& turn, const Rulebook& rules) {
  const Speech speech = own_words(opening(turn), rules);
  const auto troubled = [&](std::string_view text) {
    return rules["symptom"].matches(text) && !contains(text, kOmitted) &&
           !rules["still-broken"].matches(text);
  };
  if (const auto own = std::ranges::find_if(speech.sentences, troubled); own != speech.sentences.end()) {
    return restate(plain_form(*own, rules), Voice::kProject, turn.time.value_or(Time()), rules);
  }
  const std::vector<std::string_view> lines = split(opening(turn), '\n');
  if (const auto line = std::ranges::find_if(lines, troubled); line != lines.end()) return squeeze(*line);
  const bool states = !speech.sentences.empty() && !rules["still-broken"].matches(speech.sentences.front());
  return states ? plain_form(speech.sentences.front(), rules) : "";
}

std::string tidy(std::string_view sentence, const Rulebook& rules) {
  return std::string(without_final_stop(rules["reply-plain"].rewrite(std::string(sentence), 6)));
}

// Looks back past "still failing" for the first report, and notes the fixes that came to nothing.
void look_back(std::span<const Turn> earlier, const Turn* after, Solution& solution, const Rulebook& rules) {
  for (auto turn = earlier.rbegin(); turn != earlier.rend() && rules["still-broken"].matches(opening(*after));
       ++turn) {
    for (const std::string& sentence : sentences_of_reply(turn->assistant)) {
      if (!rules["fix"].matches(sentence) && !rules["advice"].matches(sentence)) continue;
      solution.tried = tidy(sentence, rules) + (solution.tried.empty() ? "" : "; ") + solution.tried;
      break;
    }
    if (std::string symptom = symptom_of(*turn, rules); !symptom.empty())
      solution.symptom = std::move(symptom);
    after = &*turn;
  }
}

// Any long answer or tutorial has some sentence that reads like a cause and some that reads like a fix. It is
// a report only with a sign that the agent did the work.
bool only_explains(const Turn& turn, std::span<const std::string> reply, const Rulebook& rules) {
  const auto teaches = [&](const std::string& sentence) { return rules["tutorial"].matches(sentence); };
  const auto reports = [&](const std::string& sentence) {
    return std::ranges::any_of(rules["fix"].all(sentence),
                               [](const Match& fix) { return fix.rule->has("done"); });
  };
  return turn.files.empty() && turn.commands.empty() &&
         (reply.size() > kLongReport || std::ranges::any_of(reply, teaches)) &&
         std::ranges::none_of(reply, reports);
}

std::optional<Solution> reported_by_agent(const Turn& turn, std::span<const Turn> earlier,
                                          const Rulebook& rules) {
  const auto complains = [&] {
    return rules["symptom"].matches(opening(turn)) || rules["still-broken"].matches(opening(turn));
  };
  if (rules["new-work"].matches(opening(turn)) && !complains()) return std::nullopt;
  const std::vector<std::string> reply = sentences_of_reply(turn.assistant);
  const auto first = [&](auto from, std::string_view kind) {
    return std::find_if(from, reply.end(),
                        [&](const std::string& sentence) { return rules[kind].matches(sentence); });
  };
  if (first(reply.begin(), "fix") == reply.end() || first(reply.begin(), "unsolved") != reply.end())
    return std::nullopt;
  if (only_explains(turn, reply, rules)) return std::nullopt;

  auto cause = first(reply.begin(), "named-cause");
  const bool named = cause != reply.end();
  if (!named) cause = first(reply.begin(), "explanation");
  if (cause == reply.end() || rules["routine"].matches(*cause)) return std::nullopt;
  auto fix = first(cause + 1, "fix");
  if (fix == reply.end() || (named && rules["fix"].matches(*cause) && cause->size() > 100))
    fix = first(reply.begin(), "fix");
  if (fix <= cause && !named && !(complains() && rules["consequence"].matches(*cause) && fix == cause))
    return std::nullopt;
  const bool reasoned = named || rules["consequence"].matches(*cause);
  const bool checked = first(fix, "checked") != reply.end();
  // Trouble has too many names to list: "logs arrive in one lump". So a bare remark may be a complaint too.
  const bool remarks = complains() || (cause == reply.begin() && reply.size() <= kShortReport &&
                                       !rules["asks"].matches(opening(turn)));
  if (int{remarks} + int{reasoned} + int{checked} < 2) return std::nullopt;

  Solution solution{.symptom = symptom_of(turn, rules),
                    .cause = tidy(*cause, rules),
                    .fix = fix == cause ? "" : tidy(*fix, rules),
                    .quote = std::string(sentences_of(opening(turn)).front()),
                    .rule = rules["fix"].first(*fix)->rule};
  if (const auto vain = first(reply.begin(), "in-vain");
      vain != reply.end() && vain != cause && vain != fix) {
    solution.tried = tidy(*vain, rules);
  }
  look_back(earlier, &turn, solution, rules);
  return solution;
}

std::optional<Solution> confirmed_by_user(const Speech& speech, const Turn& turn,
                                          std::span<const Turn> earlier, const Rulebook& rules) {
  const std::string all = join(speech.sentences, " ");
  const auto solved = rules["solved"].first(all);
  if (!solved) return std::nullopt;
  Solution solution{.quote = all, .rule = solved->rule};

  std::vector<std::string> told;
  for (const std::string& sentence : speech.sentences) {
    const std::string plain = plain_form(rules["solved-plain"].rewrite(sentence, 4), rules);
    const bool says_something = count_characters(plain) > 15 && !contains(plain, kOmitted);
    if (says_something && !sentence.ends_with('?') && !rules["asks"].matches(plain)) told.push_back(plain);
  }
  if (const std::string own = join(told, "; ");
      rules["own-fix"].matches(own) && !rules["routine"].matches(own)) {
    solution.cause = restate(own, Voice::kPerson, turn.time.value_or(Time()), rules);
    return solution;
  }

  // A bare "that fixed it" makes the last reply's advice a fix. An agent's own report has been counted
  // already.
  if (earlier.empty() || !solved->rule->has("confirms")) return std::nullopt;
  const Turn& asked = earlier.back();
  if (!rules["symptom"].matches(opening(asked)) && !rules["still-broken"].matches(opening(asked)))
    return std::nullopt;
  if (is_at_work(asked, rules) && reported_by_agent(asked, {}, rules)) return std::nullopt;
  for (const std::string& sentence : sentences_of_reply(asked.assistant)) {
    if (rules["advice"].matches(sentence) || rules["fix"].matches(sentence)) {
      solution.fix = tidy(sentence, rules);
      break;
    }
    if (solution.cause.empty() && rules["explanation"].matches(sentence))
      solution.cause = tidy(sentence, rules);
  }
  if (solution.fix.empty() || rules["routine"].matches(solution.cause)) return std::nullopt;
  solution.symptom = symptom_of(asked, rules);
  look_back(earlier.first(earlier.size() - 1), &asked, solution, rules);
  return solution;
}

// Shares `room` out: the longest part gives way first, and the symptom and the vain attempts before the
// others.
std::string in_one_text(const Solution& solution, std::size_t room) {
  struct Passage {
    std::string_view label;
    const std::string& text;
    std::size_t weight;
    std::size_t size = count_characters(text);
  };
  std::vector<Passage> parts;
  for (const Passage& part :
       {Passage{"", solution.symptom, 2}, Passage{"Cause: ", solution.cause, 1},
        Passage{"Fix: ", solution.fix, 1}, Passage{"Did not help: ", solution.tried, 2}}) {
    if (!part.text.empty()) parts.push_back(part);
  }
  if (parts.size() == 1) return parts.front().text;

  std::size_t total = 0;
  for (const Passage& part : parts) total += part.label.size() + part.size + 2;
  for (; total > room; --total)
    --std::ranges::max_element(parts, {}, [](const Passage& p) { return p.size * p.weight; })->size;
  std::vector<std::string> texts;
  texts.reserve(parts.size());
  for (const Passage& part : parts) texts.push_back(std::string(part.label) + shorten(part.text, part.size));
  std::string text = join(texts, ". ");
  for (std::size_t at = 0; (at = text.find("….", at)) != std::string::npos;) text.erase(at + 3, 1);
  return text;
}

}  // namespace

std::optional<Finding> find_solution(const Speech& speech, const Turn& turn, std::span<const Turn> earlier,
                                     std::size_t room, const Rulebook& rules) {
  if (speech.role_play || trim(opening(turn)).empty()) return std::nullopt;
  auto solution = confirmed_by_user(speech, turn, earlier, rules);
  if (!solution && is_at_work(turn, rules)) solution = reported_by_agent(turn, earlier, rules);
  if (!solution) return std::nullopt;
  return Finding{.statement = in_one_text(*solution, room),
                 .category = Category::kGotcha,
                 .about_project = true,
                 .confidence = 0.75,
                 .quote = std::move(solution->quote),
                 .rule = solution->rule};
}

}  // namespace om
