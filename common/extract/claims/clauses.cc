#include "common/extract/claims/clauses.h"

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/extract/claims/prose.h"

namespace om::extract {
namespace {

constexpr std::size_t kMaxClauses = 40;

// Returns the size of the clause-separating punctuation at the start of `rest`, or 0 if there is none.
std::size_t separator_size(std::string_view rest) {
  if (rest.front() == ' ' && (rest.size() == 1 || is_alnum(rest[1]))) return 0;
  for (const std::string_view mark :
       {", ", "; ", ": ", " - ", " -- ", " – ", "—", " (", ") ", "，", "；", "：", "、", "…", "... "}) {
    if (rest.starts_with(mark)) return mark.size();
  }
  return 0;
}

// Splits at punctuation, and before a conjunction that starts a new clause. Code in backticks is not split.
std::vector<std::string_view> pieces_of(std::string_view sentence, const Rulebook& rules) {
  const WordList& joints = rules.list("joint");
  std::vector<std::string_view> pieces;
  std::size_t begin = 0;
  bool in_code = false;
  for (std::size_t at = 0; at < sentence.size() && pieces.size() < kMaxClauses; ++at) {
    const std::string_view rest = sentence.substr(at);
    if (is_alnum(rest.front())) continue;
    if (rest.front() == '`') in_code = !in_code;
    if (in_code) continue;
    if (rest.starts_with(kOmitted)) {
      at += kOmitted.size() - 1;  // Its ellipsis does not separate clauses.
      continue;
    }
    std::size_t gap = separator_size(rest);
    if (gap == 0 && rest.front() == ' ' && joints.contains(to_lower(rest.substr(1, rest.find(' ', 1) - 1)))) {
      gap = rules["new-clause"].matches(rest.substr(1)) ? 1 : 0;
    }
    if (gap == 0) continue;
    if (at > begin) pieces.push_back(sentence.substr(begin, at - begin));
    begin = at + gap;
    at = begin - 1;
  }
  if (begin < sentence.size()) pieces.push_back(sentence.substr(begin));
  return pieces;
}

std::string_view spanning(std::string_view first, std::string_view last) {
  return {first.data(), static_cast<std::size_t>(last.data() + last.size() - first.data())};
}

// Lower-cases the first letter, unless it starts a name, so that a missing subject can be put in front.
std::string without_opening_capital(std::string text, const Rulebook& rules) {
  const std::string first = to_lower(text.substr(0, text.find(' ')));
  const auto lists_it = [&](std::string_view list) { return rules.list(list).contains(first); };
  const bool is_name = lists_it("language") || lists_it("nationality") || lists_it("tool");
  if (text.size() > 1 && is_lower(text[1]) && !is_name) text[0] = to_lower(text[0]);
  return text;
}

std::string with_subject(std::string text, const Rulebook& rules) {
  if (!rules["subject"].matches(text)) return text;
  return rules["subject"].rewrite(without_opening_capital(std::move(text), rules), 1);
}

// Joins pieces that are not complete clauses to their neighbours.
std::vector<std::string_view> whole_clauses(const std::vector<std::string_view>& pieces,
                                            const Rulebook& rules) {
  std::vector<std::string_view> joined;
  bool after_join = false;
  for (const std::string_view piece : pieces) {
    after_join = !joined.empty() &&
                 (rules["goes-on"].matches(spanning(joined.back().substr(joined.back().size()), piece)) ||
                  (!after_join && rules["lead-in"].matches(joined.back())));
    if (after_join) {
      joined.back() = spanning(joined.back(), piece);
    } else {
      joined.push_back(piece);
    }
  }
  return joined;
}

}  // namespace

std::string plain_form(std::string_view typed, const Rulebook& rules) {
  std::string text = squeeze(without_final_stop(typed));
  for (std::size_t at = 0; (at = text.find("’", at)) != std::string::npos;) text.replace(at, 3, "'");
  if (text.ends_with(')') && !contains(text, "(")) text.pop_back();
  if (std::ranges::count(text, '(') > std::ranges::count(text, ')')) text += ')';
  return std::string(without_final_stop(rules["plain"].rewrite(std::move(text), 24)));
}

std::vector<Clause> clauses_of(std::span<const std::string> sentences, const Rulebook& rules) {
  std::vector<Clause> clauses;
  for (const std::string_view sentence : sentences) {
    const std::size_t before = clauses.size();
    for (const std::string_view typed : whole_clauses(pieces_of(sentence, rules), rules)) {
      std::string text = plain_form(typed, rules);
      if (text.empty()) continue;
      // "I live in Oslo and work at Kvist".
      const bool shares_subject = clauses.size() > before && clauses.back().text.starts_with("I ") &&
                                  rules["shares-subject"].matches(typed);
      text = shares_subject ? text.insert(0, "I ") : with_subject(std::move(text), rules);
      const bool asks = rules["asks"].matches(text);
      clauses.push_back({std::move(text), typed, sentence, asks});
    }
    if (clauses.size() > before && (sentence.ends_with('?') || sentence.ends_with("？"))) {
      // In a run-on question such as "im vegan what can i eat?", the first part is still a statement.
      clauses.back().asks |= !rules["run-on"].matches(clauses.back().typed);
    }
  }
  return clauses;
}

}  // namespace om::extract
