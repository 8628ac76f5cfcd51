#include "common/store/records/gist.h"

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

using Stance = Gist::Stance;

// What a word does in a statement, if it does not just name the subject.
struct Role {
  Stance stance = Stance::kUnsaid;
  bool denies = false;
  bool is_person = false;
};

// Tombstones keep what comes of these words, so they are no rules that a user or a release may change.
class Vocabulary {
 public:
  Vocabulary() {
    add("actually always better call currently diagnose drive follow get keep longer make mind name note now "
        "old play please really remember severe still suffer sure take thing type user usually year",
        {});
    add("enjoy fan favorite favourite like love prefer use want", {Stance::kTaste});
    add("avoid dislike hate", {Stance::kTaste, true});
    add("based home live located move relocate reside", {Stance::kHome});
    add("employ employee employer job profession work", {Stance::kWork});
    add("born grow originally", {Stance::kOrigin});
    add("learn study", {Stance::kStudy});
    add("holiday travel trip visit", {Stance::kTravel});
    add("instead never quit rather stop without", {.denies = true});
    add("aunt boss boyfriend brother child colleague cousin dad daughter father friend girlfriend "
        "grandfather "
        "grandmother husband kid mom mother mum neighbor neighbour nephew niece parent partner sister son "
        "uncle wife",
        {.is_person = true});
  }

  // The stemmer leaves "allergy" one letter longer than "allergic", and "asthmatic" than "asthma".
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

// Whether the word can make a name that of another thing. A number, a degree or a legal form does not.
bool can_extend_a_name(std::string_view word) {
  constexpr std::string_view kMarginal =
      " ab acute ag bad big central chronic city co committed company corp corporation daily downtown gmbh "
      "huge inc junior lifelong llc ltd mild plc senior serious slight strict ";
  return !is_digit(word.front()) && !contains(kMarginal, ' ' + std::string(word) + ' ');
}

// Takes a statement word by word. Of "uses pnpm, never npm" the subject is pnpm; only a statement that
// affirms nothing is about what it denies.
class GistReader {
 public:
  void read(std::string_view word, std::string_view gap, bool is_capital) {
    const std::optional<Part> before = std::exchange(last_, std::nullopt);
    const bool is_first = std::exchange(at_start_, false);
    if (gap.find_first_of(",;:") != std::string_view::npos || word == "but") denying_ = false;
    if (gap.find_first_of("<=>") != std::string_view::npos)
      gist_.terms.push_back(hash(trim(gap)));  // "x < 5".
    if (is_stop_word(word)) return read_small_word(word);
    const std::string term = vocabulary().term(word);
    const Role* role = vocabulary().role_of(term);
    if (role != nullptr && !role->is_person) {
      if (gist_.stance == Stance::kUnsaid) gist_.stance = role->stance;
      denying_ |= role->denies;
      compares_ |= term == "prefer";
      return;
    }
    if (role != nullptr && gist_.whose == 0 && !is_aside_ && gist_.terms.size() < 2) gist_.whose = hash(term);
    (denying_ ? denied_ : gist_.terms).push_back(hash(term));
    if (is_first || role != nullptr || !can_extend_a_name(word)) return;
    last_ = Part{hash(term), is_capital};
    if (before && gap == " " && before->is_capital == is_capital) {
      std::vector<std::uint64_t>& pairs = is_capital ? gist_.names : gist_.compounds;
      pairs.insert(pairs.end(), {before->term, last_->term});
    }
  }

  Gist finish() {
    gist_.denies = gist_.terms.empty();
    if (gist_.denies) gist_.terms = std::move(denied_);
    std::ranges::sort(gist_.terms);
    gist_.terms.erase(std::unique(gist_.terms.begin(), gist_.terms.end()), gist_.terms.end());
    return std::move(gist_);
  }

 private:
  struct Part {
    std::uint64_t term;
    bool is_capital;
  };

  void read_small_word(std::string_view word) {
    const auto is = [&](std::initializer_list<std::string_view> words) {
      return std::ranges::find(words, word) != words.end();
    };
    const bool has_subject = !gist_.terms.empty();
    denying_ |= is({"cannot", "cant", "doesnt", "dont", "isnt", "no", "not", "than", "wont"}) ||
                (compares_ && has_subject && is({"over", "to"}));
    is_aside_ |= is({"and", "with"});
    if (word == "from" && !has_subject && gist_.stance == Stance::kUnsaid) gist_.stance = Stance::kOrigin;
  }

  Gist gist_;
  std::vector<std::uint64_t> denied_;
  std::optional<Part> last_;  // The word before, if it can be part of a name.
  bool at_start_ = true;
  bool denying_ = false;
  bool compares_ = false;  // "Prefers tea to coffee".
  bool is_aside_ = false;  // "Lives in Oslo with a friend" is not about the friend.
};

std::uint64_t key_in(json::Value digits) {
  return parse_integer<std::uint64_t>(digits.str(), 16).value_or(0);
}

// How many more terms a statement may have and still be about the single one of a fact.
std::size_t room_beside_one_term(Stance stance, Stance other) {
  if (stance != other || stance == Stance::kTaste) return 1;
  return stance == Stance::kUnsaid ? 2 : 4;
}

// Whether `shorter` has only part of a name in `longer`. Several terms pin a fact down, so then it takes a
// proper name to set them apart.
bool splits_a_name(const Gist& shorter, const Gist& longer) {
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

Gist Gist::of(const Memory& memory) {
  const std::string& project = memory.repo.empty() ? memory.project : memory.repo;
  std::string_view text = memory.text;
  if (const std::size_t colon = text.find(": ");
      !project.empty() && text.starts_with("In ") && colon != std::string_view::npos)
    text.remove_prefix(colon + 2);

  GistReader reader;
  std::size_t end = 0;
  for_each_word(text, [&](const Word& word) {
    if (word.kind == Word::Kind::kWhole) return;
    reader.read(word.text, text.substr(end, word.begin - std::min(word.begin, end)),
                is_upper(text[word.begin]));
    end = word.end;
  });
  Gist gist = reader.finish();
  gist.profile = hash(memory.profile);
  gist.project = project.empty() ? 0 : hash(project);
  return gist;
}

bool Gist::is_told_by(const Gist& other) const {
  // A tool that the user does not use everywhere may still be that of one project.
  const bool in_scope = project == other.project || (project == 0 && stance != Stance::kTaste);
  const bool same_stance =
      stance == other.stance || stance == Stance::kUnsaid || other.stance == Stance::kUnsaid;
  if (profile != other.profile || !in_scope || !same_stance || whose != other.whose ||
      denies != other.denies || terms.empty() || other.terms.empty()) {
    return false;
  }
  if (terms.size() < other.terms.size() ? splits_a_name(*this, other)
                                        : terms != other.terms && splits_a_name(other, *this))
    return false;
  if (std::ranges::includes(other.terms, terms))
    return terms.size() > 1 || other.terms.size() <= 1 + room_beside_one_term(stance, other.stance);
  // To use Docker is not to use Docker Compose.
  return std::ranges::includes(terms, other.terms) && 2 * other.terms.size() >= terms.size() &&
         (stance != Stance::kTaste || other.terms.size() > 1);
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

Gist read_gist(json::Value object) {
  const std::int64_t stance = object["stance"].integer().value_or(0);
  Gist gist{.profile = key_in(object["profile"]),
            .project = key_in(object["project"]),
            .whose = key_in(object["whose"]),
            .stance = static_cast<Stance>(std::clamp<std::int64_t>(stance, 0, 255)),
            .denies = object["denies"].is_true()};
  for (const json::Value term : object["terms"].items()) gist.terms.push_back(key_in(term));
  for (const json::Value term : object["names"].items()) gist.names.push_back(key_in(term));
  for (const json::Value term : object["compounds"].items()) gist.compounds.push_back(key_in(term));
  std::ranges::sort(gist.terms);
  return gist;
}

void write_json(json::Writer& out, const Gist& gist) {
  out.begin_object().field("profile", to_hex(gist.profile));
  if (gist.project != 0) out.field("project", to_hex(gist.project));
  if (gist.whose != 0) out.field("whose", to_hex(gist.whose));
  out.field("stance", static_cast<int>(gist.stance));
  if (gist.denies) out.field("denies", true);
  write_keys(out, "terms", gist.terms);
  write_keys(out, "names", gist.names);
  write_keys(out, "compounds", gist.compounds);
  out.end_object();
}

}  // namespace om
