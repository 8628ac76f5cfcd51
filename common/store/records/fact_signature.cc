#include "common/store/records/fact_signature.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "common/base/text/terms.h"
#include "common/base/text/words.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

using Relation = FactSignature::Relation;

// The grammatical role of a word that is not simply part of the subject.
struct Role {
  Relation relation = Relation::kNone;
  bool is_negative = false;
  bool is_person = false;
};

// Tombstones store hashes that depend on these word lists, so the lists are not configurable and must not
// change.
class Vocabulary {
 public:
  Vocabulary() {
    add("actually always better call currently diagnose drive follow get keep longer make mind name note now "
        "old play please really remember severe still suffer sure take thing type user usually year",
        {});
    add("enjoy fan favorite favourite like love prefer use want", {Relation::kPreference});
    add("avoid dislike hate", {Relation::kPreference, true});
    add("based home live located move relocate reside", {Relation::kHome});
    add("employ employee employer job profession work", {Relation::kWork});
    add("born grow originally", {Relation::kOrigin});
    add("learn study", {Relation::kStudy});
    add("holiday travel trip visit", {Relation::kTravel});
    add("instead never quit rather stop without", {.is_negative = true});
    add("aunt boss boyfriend brother child colleague cousin dad daughter father friend girlfriend "
        "grandfather "
        "grandmother husband kid mom mother mum neighbor neighbour nephew niece parent partner sister son "
        "uncle wife",
        {.is_person = true});
  }

  // Shortens stems so that "allergy" matches "allergic" and "asthmatic" matches "asthma".
  std::string term(std::string_view word) {
    std::string stem(stemmer_.term(word));
    if (stem.size() > 6 && (stem.ends_with('i') || stem.ends_with("mat"))) stem.pop_back();
    return stem;
  }

  const Role* role_of(const std::string& term) const {
    const auto found = roles_.find(term);
    return found == roles_.end() ? nullptr : &found->second;
  }

 private:
  void add(std::string_view words, Role role) {
    for (const std::string_view word : split(words, ' ')) roles_.emplace(term(word), role);
  }

  Stemmer stemmer_;
  std::map<std::string, Role> roles_;
};

Vocabulary& vocabulary() {
  thread_local Vocabulary kept;
  return kept;
}

// Whether adding the word to a name makes it the name of something else. A number, a qualifier such as
// "senior" or a legal form such as "inc" does not.
bool can_extend_a_name(std::string_view word) {
  constexpr std::string_view kMarginal =
      " ab acute ag bad big central chronic city co committed company corp corporation daily downtown gmbh "
      "huge inc junior lifelong llc ltd mild plc senior serious slight strict ";
  return !is_digit(word.front()) && !contains(kMarginal, ' ' + std::string(word) + ' ');
}

// Builds a signature word by word. The subject of "uses pnpm, never npm" is pnpm: negated terms are used only
// if the statement has no others.
class SignatureBuilder {
 public:
  void read(std::string_view word, std::string_view gap, bool is_capital) {
    const std::optional<Part> before = std::exchange(last_, std::nullopt);
    const bool is_first = std::exchange(at_start_, false);
    if (gap.find_first_of(",;:") != std::string_view::npos || word == "but") negating_ = false;
    if (gap.find_first_of("<=>") != std::string_view::npos)
      signature_.terms.push_back(hash(trim(gap)));  // Keeps the operator of "x < 5".
    if (is_stop_word(word)) return read_stop_word(word);
    const std::string term = vocabulary().term(word);
    const Role* role = vocabulary().role_of(term);
    if (role != nullptr && !role->is_person) {
      if (signature_.relation == Relation::kNone) signature_.relation = role->relation;
      negating_ |= role->is_negative;
      compares_ |= term == "prefer";
      return;
    }
    if (role != nullptr && signature_.person == 0 && !is_aside_ && signature_.terms.size() < 2)
      signature_.person = hash(term);
    (negating_ ? negated_terms_ : signature_.terms).push_back(hash(term));
    if (is_first || role != nullptr || !can_extend_a_name(word)) return;
    last_ = Part{hash(term), is_capital};
    if (before && gap == " " && before->is_capital == is_capital) {
      std::vector<std::uint64_t>& pairs = is_capital ? signature_.names : signature_.compounds;
      pairs.insert(pairs.end(), {before->term, last_->term});
    }
  }

  FactSignature finish() {
    signature_.is_negative = signature_.terms.empty();
    if (signature_.is_negative) signature_.terms = std::move(negated_terms_);
    std::ranges::sort(signature_.terms);
    signature_.terms.erase(std::unique(signature_.terms.begin(), signature_.terms.end()),
                           signature_.terms.end());
    return std::move(signature_);
  }

 private:
  struct Part {
    std::uint64_t term;
    bool is_capital;
  };

  void read_stop_word(std::string_view word) {
    const auto is = [&](std::initializer_list<std::string_view> words) {
      return std::ranges::find(words, word) != words.end();
    };
    const bool has_subject = !signature_.terms.empty();
    negating_ |= is({"cannot", "cant", "doesnt", "dont", "isnt", "no", "not", "than", "wont"}) ||
                 (compares_ && has_subject && is({"over", "to"}));
    is_aside_ |= is({"and", "with"});
    if (word == "from" && !has_subject && signature_.relation == Relation::kNone)
      signature_.relation = Relation::kOrigin;
  }

  FactSignature signature_;
  std::vector<std::uint64_t> negated_terms_;
  std::optional<Part> last_;  // The previous word, if it can be part of a name.
  bool at_start_ = true;
  bool negating_ = false;
  bool compares_ = false;  // As in "Prefers tea to coffee".
  bool is_aside_ = false;  // "Lives in Oslo with a friend" is not about the friend.
};

std::uint64_t key_in(json::Value digits) {
  return parse_integer<std::uint64_t>(digits.str(), 16).value_or(0);
}

// Returns how many extra terms a statement may have and still reveal a fact that has a single term.
std::size_t allowed_extra_terms(Relation relation, Relation other) {
  if (relation != other || relation == Relation::kPreference) return 1;
  return relation == Relation::kNone ? 2 : 4;
}

// Whether `shorter` contains only half of a two-word name in `longer`. Lower-case compounds count only if
// `shorter` has a single term, because several terms already identify a fact well.
bool splits_a_name(const FactSignature& shorter, const FactSignature& longer) {
  const auto has = [&](std::uint64_t term) { return std::ranges::binary_search(shorter.terms, term); };
  const auto splits = [&](const std::vector<std::uint64_t>& pairs) {
    for (std::size_t at = 1; at < pairs.size(); at += 2) {
      if (has(pairs[at - 1]) != has(pairs[at])) return true;
    }
    return false;
  };
  return splits(longer.names) || (shorter.terms.size() == 1 && splits(longer.compounds));
}

}  // namespace

FactSignature FactSignature::of(const Memory& memory) {
  const std::string& project = memory.repo.empty() ? memory.project : memory.repo;
  std::string_view text = memory.text;
  if (const std::size_t colon = text.find(": ");
      !project.empty() && text.starts_with("In ") && colon != std::string_view::npos)
    text.remove_prefix(colon + 2);

  SignatureBuilder builder;
  std::size_t end = 0;
  for_each_word(text, [&](const Word& word) {
    if (word.kind == Word::Kind::kWhole) return;
    builder.read(word.text, text.substr(end, word.begin - std::min(word.begin, end)),
                 is_upper(text[word.begin]));
    end = word.end;
  });
  FactSignature signature = builder.finish();
  signature.profile = hash(memory.profile);
  signature.project = project.empty() ? 0 : hash(project);
  return signature;
}

bool FactSignature::is_revealed_by(const FactSignature& other) const {
  // A global fact also matches in any project, unless it is a preference: a user can drop a tool in general
  // and still use it in one project.
  const bool in_scope = project == other.project || (project == 0 && relation != Relation::kPreference);
  const bool same_relation =
      relation == other.relation || relation == Relation::kNone || other.relation == Relation::kNone;
  if (profile != other.profile || !in_scope || !same_relation || person != other.person ||
      is_negative != other.is_negative || terms.empty() || other.terms.empty()) {
    return false;
  }
  if (terms.size() < other.terms.size() ? splits_a_name(*this, other)
                                        : terms != other.terms && splits_a_name(other, *this))
    return false;
  if (std::ranges::includes(other.terms, terms))
    return terms.size() > 1 || other.terms.size() <= 1 + allowed_extra_terms(relation, other.relation);
  // `other` may have fewer terms, but "uses Docker" does not reveal "uses Docker Compose".
  return std::ranges::includes(terms, other.terms) && 2 * other.terms.size() >= terms.size() &&
         (relation != Relation::kPreference || other.terms.size() > 1);
}

std::vector<std::string> subject_terms(std::string_view text) {
  std::vector<std::string> terms;
  for_each_word(text, [&](const Word& word) {
    if (word.kind == Word::Kind::kWhole || is_stop_word(word.text)) return;
    std::string term = vocabulary().term(word.text);
    const Role* role = vocabulary().role_of(term);
    if (role == nullptr || role->is_person) terms.push_back(std::move(term));
  });
  return terms;
}

FactSignature read_signature(json::Value object) {
  const std::int64_t relation = object["stance"].integer().value_or(0);
  FactSignature signature{.profile = key_in(object["profile"]),
                          .project = key_in(object["project"]),
                          .person = key_in(object["whose"]),
                          .relation = static_cast<Relation>(std::clamp<std::int64_t>(relation, 0, 255)),
                          .is_negative = object["denies"].is_true()};
  for (const json::Value term : object["terms"].items()) signature.terms.push_back(key_in(term));
  for (const json::Value term : object["names"].items()) signature.names.push_back(key_in(term));
  for (const json::Value term : object["compounds"].items()) signature.compounds.push_back(key_in(term));
  std::ranges::sort(signature.terms);
  return signature;
}

void write_json(json::Writer& out, const FactSignature& signature) {
  out.begin_object().field("profile", to_hex(signature.profile));
  if (signature.project != 0) out.field("project", to_hex(signature.project));
  if (signature.person != 0) out.field("whose", to_hex(signature.person));
  out.field("stance", static_cast<int>(signature.relation));
  if (signature.is_negative) out.field("denies", true);
  write_keys(out, "terms", signature.terms);
  write_keys(out, "names", signature.names);
  write_keys(out, "compounds", signature.compounds);
  out.end_object();
}

}  // namespace om
