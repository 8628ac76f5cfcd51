// A clause is kept if a `fact` rule fits it, or if the classifier is sure of it and a `guess` rule gives it a
// wording.
#include "common/extract/statements.h"

#include <algorithm>
#include <limits>
#include <span>

#include "common/base/strings.h"
#include "common/extract/classifier.h"
#include "common/extract/clauses.h"
#include "common/extract/features.h"
#include "common/extract/prose.h"
#include "common/extract/restate.h"

namespace om {
namespace {

constexpr std::size_t kLongestClause = 240;

// Log odds in hundredths. The classifier learnt from short messages, half of which held something. In use few
// do, so it has to be surer than even odds, and surer still where a message is unlike those.
constexpr int kLikely = 160;
constexpr int kPossible = -50;    // Enough for a clause that a likely one leans on.
constexpr int kImpersonal = 100;  // More for a clause without "I" or "my", and again if that is in a chat.
constexpr int kFurther = 200;     // More once the message has given a memory.
constexpr int kPerWord = 8;       // More for each word of the message beyond kUsualWords.
constexpr int kUsualWords = 22;

class StatementFinder {
 public:
  StatementFinder(const Speech& speech, const Turn& turn, const Rulebook& rules)
      : turn_(turn),
        rules_(rules),
        at_work_(is_at_work(turn, rules)),
        all_(join(speech.sentences, " ")),
        has_pasted_text_(speech.has_pasted_text),
        clauses_(clauses_of(speech, rules)) {}

  std::vector<Finding> find() && {
    for (std::size_t at = 0; at < clauses_.size();) at += read_clause(at);
    return std::move(findings_);
  }

 private:
  Verdict judge(std::size_t at, int floor = std::numeric_limits<int>::min()) const {
    return judge_clause(clauses_, at, at_work_, rules_, floor);
  }

  bool applies(const Rule& rule, const Clause& clause) const {
    if (clause.asks && !rule.has("asked")) return false;
    if ((rule.has("at-work") && !at_work_) || (rule.has("in-chat") && at_work_)) return false;
    if (rule.has("standing") && !rules_["standing"].matches(all_)) return false;
    if (rule.has("changed") && !rules_["change"].matches(all_)) return false;
    if (rule.has("ends")) return true;
    if (!rule.has("vague") && rules_["vague"].matches(clause.text)) return false;
    return !rules_["passing"].matches(clause.text) && !rules_["one-off"].matches(clause.sentence);
  }

  std::optional<Match> fact_at(std::size_t at) const {
    for (Match& match : rules_["fact"].all(clauses_[at].text)) {
      if (applies(*match.rule, clauses_[at])) return std::move(match);
    }
    return std::nullopt;
  }

  bool is_likely(std::size_t at, const Verdict& verdict) const {
    const auto words = static_cast<int>(std::ranges::count(all_, ' '));
    int needed = kLikely + kPerWord * std::max(0, words - kUsualWords) + (findings_.empty() ? 0 : kFurther);
    if (verdict.lasts < needed) return false;
    if (rules_["personal"].matches(clauses_[at].text)) return true;
    // Without a subject, it is only the user's where it opens the message or a sentence at work.
    const bool opens = at == 0 || (at_work_ && !in_one_sentence(clauses_[at - 1], clauses_[at]));
    if (!opens) needed += kImpersonal;
    if (!at_work_) needed += kImpersonal;
    return !has_pasted_text_ && verdict.lasts >= needed;
  }

  // "Keep commits small, one change each": the second clause is the surer, and says little alone.
  bool is_leant_on(std::size_t at, const Verdict& verdict) const {
    const std::size_t next = at + 1;
    if (verdict.lasts < kPossible || next == clauses_.size() || clauses_[next].asks) return false;
    if (!in_one_sentence(clauses_[at], clauses_[next]) || fact_at(next)) return false;
    const Verdict second = judge(next, kLikely);
    return second.continues && is_likely(next, second);
  }

  // Returns how many clauses were used.
  std::size_t read_clause(std::size_t at) {
    const Clause& clause = clauses_[at];
    if (clause.text.size() > kLongestClause || contains(clause.typed, kOmitted)) return 1;
    if (const auto match = fact_at(at)) return keep(*match, parse_category(match->rule->options.front()), at);
    if (clause.asks) return 1;
    if (!at_work_ && at > 0 && !rules_["personal"].matches(clause.text)) return 1;
    const bool sentence_goes_on = at + 1 < clauses_.size() && in_one_sentence(clause, clauses_[at + 1]);
    const Verdict verdict = judge(at, sentence_goes_on ? kPossible : kLikely);
    if ((!is_likely(at, verdict) && !is_leant_on(at, verdict)) || !is_english(all_, rules_)) return 1;
    const std::string uncapitalised = without_opening_capital(clause.text, rules_);
    for (const Match& match : rules_["guess"].all(uncapitalised)) {
      const Rule& rule = *match.rule;
      if ((rule.has("any") || rule.has(name_of(verdict.category))) && applies(rule, clause)) {
        return keep(match, verdict.category, at);
      }
    }
    return 1;
  }

  // Whether the clause at `next` belongs to what a rule found before it: a decision's reason, a process's
  // next step, a detail that means nothing alone.
  bool belongs(const Rule& rule, std::size_t next) const {
    const Clause& clause = clauses_[next];
    if (clause.asks || contains(clause.text, kOmitted)) return false;
    if (rule.has("whole")) return true;
    if (rules_["new-subject"].matches(clause.text)) return false;
    if (rule.has("wide")) return true;
    if (rule.has("ends") || !(rule.result.empty() || rule.has("open")) || !is_english(all_, rules_))
      return false;
    const Verdict verdict = judge(next);
    const bool leans = verdict.lasts > 0 && !clause.text.starts_with("I ");
    return (verdict.continues || leans) && !fact_at(next);
  }

  std::size_t keep(const Match& match, Category category, std::size_t at) {
    const Rule& rule = *match.rule;
    if (rule.has("nothing")) return 1;
    const Clause& clause = clauses_[at];
    std::string_view typed = clause.typed;
    std::size_t next = at + 1;
    for (; next < clauses_.size() && in_one_sentence(clause, clauses_[next]); ++next) {
      const std::string_view wider(clause.typed.begin(), clauses_[next].typed.end());
      if (wider.size() > kLongestClause || !belongs(rule, next)) break;
      typed = wider;
    }

    std::string plain = rule.result.empty() ? clause.text : squeeze(match.result());
    if (const std::string_view more = typed.substr(clause.typed.size()); !more.empty()) {
      const std::size_t gap = std::min(more.find_first_not_of(" ,;:-"), more.size());
      // The underscore keeps the opening word, such as "because", from being dropped as filler.
      plain.append(more.substr(0, gap))
          .append(plain_form("_" + std::string(more.substr(gap)), rules_).substr(1));
    }
    add(rule, category, plain, typed);
    return next - at;
  }

  void add(const Rule& rule, Category category, const std::string& plain, std::string_view typed) {
    Finding finding{.category = category, .only_ends = rule.has("ends"), .rule = &rule};
    finding.about_project = rule.has("project") && !rules_["everywhere"].matches(typed);
    const Voice voice = rule.has("order")     ? Voice::kOrder
                        : rule.has("project") ? Voice::kProject
                                              : Voice::kPerson;
    finding.statement = rule.has("verbatim") ? plain
                                             : restate(rules_["tidy"].rewrite(plain, 4), voice,
                                                       turn_.time.value_or(Time()), rules_);
    finding.confidence = rule.has("sure") ? 0.9 : rule.has("unsure") ? 0.65 : 0.8;
    finding.quote = trim(typed);
    if (rules_["addition"].matches(typed)) {
      finding.novelty = Novelty::kAddition;
    } else if (rules_["change"].matches(all_)) {
      finding.novelty = Novelty::kChange;
    }
    findings_.push_back(std::move(finding));
  }

  const Turn& turn_;
  const Rulebook& rules_;
  bool at_work_;
  std::string all_;
  bool has_pasted_text_;
  std::vector<Clause> clauses_;
  std::vector<Finding> findings_;
};

}  // namespace

bool is_at_work(const Turn& turn, const Rulebook& rules) {
  return !turn.project.empty() || !turn.repo.empty() || rules.list("coding-agent").contains(turn.source);
}

std::vector<Finding> find_statements(const Speech& speech, const Turn& turn, const Rulebook& rules) {
  return StatementFinder(speech, turn, rules).find();
}

}  // namespace om
