#include "common/extract/claims/statements.h"

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/extract/claims/clauses.h"
#include "common/extract/claims/prose.h"
#include "common/extract/claims/wording.h"

namespace om::extract {
namespace {

constexpr std::size_t kLongestClause = 240;
// Both count clauses.
constexpr std::size_t kLongMessage = 14;
constexpr std::size_t kOpening = 6;

class StatementFinder {
 public:
  StatementFinder(const Speech& speech, const Turn& turn, const Rulebook& rules)
      : turn_(turn),
        rules_(rules),
        is_coding_(is_coding_turn(turn, rules)),
        all_(join(speech.sentences, " ")),
        clauses_(clauses_of(speech.sentences, rules)) {}

  std::vector<ClaimDraft> find() && {
    for (std::size_t at = 0; at < clauses_.size();) {
      const auto match = fact_at(at);
      at += match && !match->rule->has("nothing") ? keep(*match, at) : 1;
    }
    return std::move(drafts_);
  }

 private:
  bool applies(const Rule& rule, const Clause& clause) const {
    if (clause.asks && !rule.has("asked")) return false;
    if ((rule.has("at-work") && !is_coding_) || (rule.has("in-chat") && is_coding_)) return false;
    if (rule.has("standing") && !rules_["standing"].matches(all_)) return false;
    if (rule.has("changed") && !rules_["change"].matches(all_)) return false;
    if (rule.has("told") && !rules_["told-to-remember"].matches(clause.typed)) return false;
    if (rule.has("ends")) return true;
    if (!rule.has("vague") && rules_["vague"].matches(clause.text)) return false;
    return !rules_["passing"].matches(clause.text) && !rules_["one-off"].matches(clause.sentence);
  }

  std::optional<Match> fact_at(std::size_t at) const {
    const Clause& clause = clauses_[at];
    if (clause.text.size() > kLongestClause || contains(clause.typed, kOmitted)) return std::nullopt;
    for (Match& match : rules_["fact"].all(clause.text)) {
      if (applies(*match.rule, clause)) return std::move(match);
    }
    return std::nullopt;
  }

  // Whether the clause at `next` continues the statement that `rule` matched, for example with the reason for
  // a decision, the next step of a process, or another list item.
  bool continues(const Rule& rule, std::size_t next) const {
    const Clause& clause = clauses_[next];
    if (clause.asks || contains(clause.text, kOmitted)) return false;
    if (rule.has("whole") || (!rule.has("ends") && rules_["exception"].matches(clause.typed))) return true;
    if (rules_["new-subject"].matches(clause.text)) return false;
    if (rule.has("wide")) return true;
    if (rule.has("ends") || !(rule.result.empty() || rule.has("open"))) return false;
    return rules_["detail"].matches(clause.typed) && !fact_at(next);
  }

  // Returns how many clauses were used.
  std::size_t keep(const Match& match, std::size_t at) {
    const Rule& rule = *match.rule;
    const Clause& clause = clauses_[at];
    std::string_view typed = clause.typed;
    std::size_t next = at + 1;
    for (; next < clauses_.size() && in_one_sentence(clause, clauses_[next]); ++next) {
      const std::string_view wider(clause.typed.begin(), clauses_[next].typed.end());
      if (wider.size() > kLongestClause || !continues(rule, next)) break;
      typed = wider;
    }

    std::string plain = rule.result.empty() ? clause.text : squeeze(match.result());
    if (const std::string_view more = typed.substr(clause.typed.size()); !more.empty()) {
      const std::size_t gap = std::min(more.find_first_not_of(" ,;:-"), more.size());
      // The underscore keeps the opening word, such as "because", from being dropped as filler.
      plain.append(more.substr(0, gap))
          .append(plain_form("_" + std::string(more.substr(gap)), rules_).substr(1));
    }
    ClaimDraft draft = classified(rule, typed);
    if (!rule.own && !rule.has("ends") && is_late_in_long_chat(at)) draft.is_sure = false;
    if (!draft.is_sure) draft.confidence = likelihood_of_suggestion(trim(typed));
    set_statement(draft, plain, draft.about_project ? with_its_condition(typed, at) : typed);
    if (!rule.own && !rule.has("ends") && !is_about_the_person(draft, plain))
      draft.about_project |= is_coding_ && !rules_["everywhere"].matches(typed);
    if (drafts_.empty() || !contains(drafts_.back().quote, draft.quote)) drafts_.push_back(std::move(draft));
    return next - at;
  }

  // Orders the suggestions for review.
  double likelihood_of_suggestion(std::string_view typed) const {
    const auto signs =
        std::ssize(rules_["likelier"].all(typed)) - std::ssize(rules_["less-likely"].all(typed));
    return static_cast<double>(40 + 5 * std::clamp<std::ptrdiff_t>(signs, -3, 2)) / 100;
  }

  // People introduce themselves at the start. An "I" late in a long message is often from a pasted letter.
  bool is_late_in_long_chat(std::size_t at) const {
    return !is_coding_ && clauses_.size() > kLongMessage && at >= kOpening;
  }

  // Only a statement about the person also applies outside the project in which it was made.
  static bool is_about_the_person(const ClaimDraft& draft, std::string_view plain) {
    const bool is_plain =
        draft.plain.empty() && (plain.starts_with("I ") || to_lower(plain).starts_with("my "));
    return draft.category == Category::kIdentity || (is_plain && draft.category != Category::kProjectContext);
  }

  // Includes a preceding condition, as in "For past events, never enlarge the text".
  std::string_view with_its_condition(std::string_view typed, std::size_t at) const {
    const bool has_one = at > 0 && in_one_sentence(clauses_[at - 1], clauses_[at]) &&
                         rules_["condition"].matches(clauses_[at - 1].text) &&
                         !contains(clauses_[at - 1].typed, kOmitted);
    return has_one ? std::string_view(clauses_[at - 1].typed.begin(), typed.end()) : typed;
  }

  ClaimDraft classified(const Rule& rule, std::string_view typed) const {
    ClaimDraft draft{.category = parse_category(rule.options.front()),
                     .about_project = rule.has("project") && !rules_["everywhere"].matches(typed),
                     .is_sure = !rule.has("suggest"),
                     .confidence = rule.has("sure")     ? 0.9
                                   : rule.has("unsure") ? 0.65
                                                        : 0.8,
                     .only_ends = rule.has("ends"),
                     .quote = std::string(trim(typed)),
                     .rule = &rule};
    if (rules_["addition"].matches(typed)) {
      draft.novelty = Novelty::kAddition;
    } else if (rules_["change"].matches(all_)) {
      draft.novelty = Novelty::kChange;
    }
    return draft;
  }

  // Sets the draft's statement. `typed` is its quote, together with any preceding condition.
  void set_statement(ClaimDraft& draft, const std::string& plain, std::string_view typed) const {
    const Rule& rule = *draft.rule;
    const Time said = turn_.time.value_or(Time());
    const bool is_of_project =
        rule.has("project") || (is_coding_ && draft.category == Category::kProjectContext);
    const Voice voice = rule.has("order") ? Voice::kInstruction
                        : is_of_project   ? Voice::kProject
                                          : Voice::kPerson;
    const std::string tidy = rules_["tidy"].rewrite(plain, 4);
    std::optional<std::string> restated;
    if (draft.only_ends || (rule.own && rule.has("verbatim"))) {
      restated = plain;
    } else if (draft.is_sure && !rule.has("verbatim") && trim(typed) == draft.quote) {
      restated = restate(tidy, voice, said, rules_);
    }
    if (restated) {
      draft.statement = std::move(*restated);
      return;
    }
    draft.quote = trim(typed);
    draft.statement = quotation(rules_["quoted"].rewrite(draft.quote, 4), said);
    draft.plain = tidy;
  }

  const Turn& turn_;
  const Rulebook& rules_;
  bool is_coding_;
  std::string all_;
  std::vector<Clause> clauses_;
  std::vector<ClaimDraft> drafts_;
};

}  // namespace

std::vector<ClaimDraft> find_statements(const Speech& speech, const Turn& turn, const Rulebook& rules) {
  return StatementFinder(speech, turn, rules).find();
}

}  // namespace om::extract
