#include "common/extract/statements.h"

#include <algorithm>
#include <span>

#include "common/base/strings.h"
#include "common/base/utf8.h"
#include "common/extract/clauses.h"
#include "common/extract/prose.h"
#include "common/extract/restate.h"

namespace om {
namespace {

constexpr std::size_t kLongestClause = 240;

class StatementFinder {
 public:
  StatementFinder(const Speech& speech, const Turn& turn, const Rulebook& rules)
      : turn_(turn), rules_(rules), at_work_(is_at_work(turn, rules)), all_(join(speech.sentences, " ")) {}

  void read(std::string_view sentence) {
    const std::vector<Clause> clauses = clauses_of(sentence, rules_);
    for (std::span<const Clause> rest = clauses; !rest.empty();)
      rest = rest.subspan(read_clause(rest, sentence));
  }

  std::vector<Finding> findings;

 private:
  // Whether the user says, anywhere in the turn, that they mean it for good.
  bool is_standing() {
    if (!standing_) standing_ = rules_["standing"].matches(all_);
    return *standing_;
  }

  bool applies(const Rule& rule, const Clause& clause, std::string_view sentence) {
    if (clause.asks && !rule.has("asked")) return false;
    if ((rule.has("at-work") && !at_work_) || (rule.has("in-chat") && at_work_)) return false;
    if (rule.has("standing") && !is_standing()) return false;
    if (rule.has("changed") && !rules_["change"].matches(all_)) return false;
    if (rule.has("ends")) return true;
    if (!rule.has("vague") && rules_["vague"].matches(clause.text)) return false;
    return !rules_["passing"].matches(clause.text) && !rules_["one-off"].matches(sentence);
  }

  // The clauses from the first up to the next request: a decision with its reason, a process with its steps.
  std::size_t reach(std::span<const Clause> clauses) const {
    std::size_t count = 1;
    while (count < clauses.size() && !clauses[count].asks &&
           !rules_["new-subject"].matches(clauses[count].text) &&
           static_cast<std::size_t>(clauses[count].typed.end() - clauses[0].typed.begin()) < kLongestClause) {
      ++count;
    }
    return count;
  }

  // Returns how many clauses were used.
  std::size_t read_clause(std::span<const Clause> clauses, std::string_view sentence) {
    const Clause& clause = clauses.front();
    if (clause.text.size() > kLongestClause || contains(clause.text, kOmitted)) return 1;
    for (const Match& match : rules_["fact"].all(clause.text)) {
      const Rule& rule = *match.rule;
      if (!applies(rule, clause, sentence)) continue;
      if (rule.has("nothing")) return 1;

      const std::size_t count = rule.has("wide") ? reach(clauses) : 1;
      const std::string_view typed(clause.typed.begin(), clauses[count - 1].typed.end());
      std::string plain = rule.result.empty() ? clause.text : squeeze(match.result());
      if (count > 1) {
        const std::string_view more = typed.substr(clause.typed.size());
        const std::size_t gap = std::min(more.find_first_not_of(" ,;:-"), more.size());
        plain.append(more.substr(0, gap))
            .append(plain_form("_" + std::string(more.substr(gap)), rules_).substr(1));
      }
      if (!contains(plain, kOmitted)) add(rule, plain, typed);
      return count;
    }
    return 1;
  }

  void add(const Rule& rule, const std::string& plain, std::string_view typed) {
    Finding finding{.category = category_of(rule), .only_ends = rule.has("ends"), .rule = &rule};
    finding.about_project = rule.has("project") && !rules_["everywhere"].matches(typed);
    const Voice voice = rule.has("verbatim")  ? Voice::kVerbatim
                        : rule.has("order")   ? Voice::kOrder
                        : rule.has("project") ? Voice::kProject
                                              : Voice::kPerson;
    finding.statement = restate(plain, voice, turn_.time.value_or(Time()), rules_);
    finding.confidence = rule.has("sure") ? 0.9 : rule.has("unsure") ? 0.65 : 0.8;
    finding.quote = trim(typed);
    if (rules_["addition"].matches(typed)) {
      finding.novelty = Novelty::kAddition;
    } else if (rules_["change"].matches(all_)) {
      finding.novelty = Novelty::kChange;
    }
    findings.push_back(std::move(finding));
  }

  static Category category_of(const Rule& rule) {
    try {
      return parse_category(rule.options.empty() ? "" : rule.options.front());
    } catch (const Error& error) {
      throw Error(error.at(rule.file, rule.line));
    }
  }

  const Turn& turn_;
  const Rulebook& rules_;
  bool at_work_;
  std::string all_;
  std::optional<bool> standing_;
};

}  // namespace

bool is_at_work(const Turn& turn, const Rulebook& rules) {
  return !turn.project.empty() || !turn.repo.empty() || rules.list("coding-agent").contains(turn.source);
}

std::vector<Finding> find_statements(const Speech& speech, const Turn& turn, const Rulebook& rules) {
  StatementFinder finder(speech, turn, rules);
  for (const std::string& sentence : speech.sentences) finder.read(sentence);
  return std::move(finder.findings);
}

}  // namespace om
