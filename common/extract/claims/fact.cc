#include "common/extract/claims/fact.h"

#include <algorithm>
#include <array>
#include <utility>

#include "common/base/text/terms.h"
#include "common/base/text/unicode.h"
#include "common/base/text/words.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om::extract {
namespace {

// clang-format off
constexpr auto kFiller = std::to_array<std::string_view>({
    "a", "actually", "also", "always", "am", "an", "are", "currently", "do", "does", "has", "have", "here", "i",
    "im", "is", "just", "my", "now", "of", "our", "please", "really", "still", "the", "their", "they", "we"});
constexpr auto kNegation = std::to_array<std::string_view>({
    "doesnt", "dont", "instead", "isnt", "never", "no", "not"});
// clang-format on

// Only the endings that tell "I use" from "uses" and "using".
std::string_view without_ending(std::string_view word) {
  for (const std::string_view ending : {"ing", "ies", "es", "s", "e", "y"}) {
    if (word.size() >= ending.size() + 2 && word.ends_with(ending))
      return word.substr(0, word.size() - ending.size());
  }
  return word;
}

std::string_view bare_text(const Memory& memory) {
  std::string_view text = statement_of(memory);
  for (const std::string_view subject :
       {"The user's ", "The user ", "User's ", "User ", "the user ", "user "}) {
    consume(text, subject);
  }
  return text;
}

std::string_view unquoted_text(const Memory& memory) {
  std::string_view text = bare_text(memory);
  return consume(text, kOpenQuote) ? text.substr(0, text.rfind(kCloseQuote)) : text;
}

// Words keep their order: "tabs over spaces" is not "spaces over tabs".
std::string normal_form(std::string_view text) {
  std::string form;
  for_each_word(fold(text), [&](const Word& word) {
    if (word.kind == Word::Kind::kWhole || std::ranges::binary_search(kFiller, word.text)) return;
    std::string_view root = without_ending(word.text);
    if (std::ranges::binary_search(kNegation, word.text)) root = "not";
    if (root == "lov" || root == "enjo") root = "lik";
    form.append(root).append(" ");
  });
  return form.empty() ? std::string(text) : form;
}

class Relater {
 public:
  Relater(Novelty novelty, const Rulebook& rules) : novelty_(novelty), rules_(rules) {}

  Relations relate(std::string_view text) {
    std::string affirmed(text);
    for (const Match& match : rules_["gone"].all(text)) {
      const std::string_view object = match.groups.back();
      if (const std::string word = head_of(object); !word.empty())
        relations_.ends.push_back({"word " + word});
      relations_.retracts |= match.rule->has("only");
      novelty_ = Novelty::kChange;
      affirmed.replace(static_cast<std::size_t>(object.data() - text.data()), object.size(), object.size(),
                       ' ');
    }
    for (const Match& match : rules_["stance"].all(text)) add_stance(match);
    if (relations_.retracts) return finish();

    affirmed = squeeze(rules_["denial"].rewrite(affirmed, 4));
    const std::vector<std::string> terms = stemmer().terms(affirmed);
    for (const std::string& term : terms) relations_.holds.push_back({"word " + term});
    if (novelty_ == Novelty::kPlain && rules_["change"].matches(text)) novelty_ = Novelty::kChange;
    for (const Match& match : rules_["slot"].all(affirmed)) add_slot(match);
    add_frame(stemmer().terms(rules_["timeless"].rewrite(affirmed, 3)));
    return finish();
  }

 private:
  static Stemmer& stemmer() {
    thread_local Stemmer kept;
    return kept;
  }

  // "black coffee", of "black coffee in the morning".
  std::vector<std::string> core_of(std::string_view phrase) const {
    return stemmer().terms(rules_["trim-object"].rewrite(std::string(phrase), 4));
  }

  std::string head_of(std::string_view phrase) const {
    const std::vector<std::string> terms = core_of(phrase);
    return terms.empty() ? "" : terms.back();
  }

  void add_stance(const Match& match) {
    const std::string word = head_of(match.groups.back());
    if (word.empty()) return;
    const std::string subject = join(stemmer().terms(match.result()), " ") + ' ' + word;
    const bool against = match.rule->has("against");
    relations_.holds.push_back({(against ? '-' : '+') + subject});
    relations_.ends.push_back({(against ? '+' : '-') + subject});
  }

  void add_slot(const Match& match) {
    const std::string result = match.result();
    const std::size_t equals = std::min(result.find('='), result.size());
    const std::string name = rules_["slot-name"].rewrite(squeeze(result.substr(0, equals)), 3);
    const std::string_view value = trim(std::string_view(result).substr(equals));
    const Link link{"slot " + join(stemmer().terms(name), " "), join(core_of(value), " ")};
    if (link.key == "slot " || link.value.empty()) return;
    relations_.holds.push_back(link);
    const bool exclusive =
        match.rule->has("one") ? novelty_ != Novelty::kAddition : novelty_ == Novelty::kChange;
    if (exclusive) relations_.ends.push_back(link);
  }

  // Whatever its subject, a short statement that comes with "now" replaces one that differs in a single word.
  void add_frame(const std::vector<std::string>& terms) {
    constexpr std::size_t kFewest = 3;
    constexpr std::size_t kMost = 6;
    if (terms.size() < kFewest || terms.size() > kMost) return;
    for (std::size_t at = 1; at < terms.size(); ++at) {
      std::vector<std::string> frame = terms;
      std::string value = std::exchange(frame[at], "_");
      relations_.holds.push_back({"frame " + join(frame, " "), std::move(value)});
      if (novelty_ == Novelty::kChange) relations_.ends.push_back(relations_.holds.back());
    }
  }

  Relations finish() {
    for (std::vector<Link>* links : {&relations_.holds, &relations_.ends}) {
      std::ranges::sort(*links);
      links->erase(std::unique(links->begin(), links->end()), links->end());
    }
    return std::move(relations_);
  }

  Novelty novelty_;
  const Rulebook& rules_;
  Relations relations_;
};

}  // namespace

std::string memory_id(const Memory& memory) {
  const std::string& project = memory.repo.empty() ? memory.project : memory.repo;
  return to_hex(hash_fields({memory.profile, project, normal_form(bare_text(memory))}))
      .substr(0, kMemoryIdDigits);
}

std::string_view statement_of(const Memory& memory) {
  std::string_view text = trim(memory.text);
  consume(text, project_lead(memory));
  return text;
}

std::string project_lead(const Memory& memory) {
  std::string_view path = memory.project.empty() ? memory.repo : memory.project;
  while (path.ends_with('/')) path.remove_suffix(1);
  const std::string_view name = path.substr(path.find_last_of("/\\") + 1);
  return name.empty() || name.size() > 60 ? "" : "In " + std::string(name) + ": ";
}

Relations relations_of(const Memory& memory, Novelty novelty, const Rulebook& rules) {
  // What went wrong once stays true, whatever changes later. A long import is many facts, and no one fact
  // ends it.
  if (memory.category == Category::kGotcha || memory.text.size() > 600) return {};
  std::string_view text = unquoted_text(memory);
  if (text.ends_with('.')) text.remove_suffix(1);
  return Relater(novelty, rules).relate(text);
}

std::vector<std::string> entities_of(const Memory& memory, const Rulebook& rules) {
  constexpr std::size_t kMostEntities = 12;
  std::vector<std::string> entities;
  const auto add = [&](std::string_view name) {
    const auto same = [&](const std::string& known) { return fold(known) == fold(name); };
    if (entities.size() < kMostEntities && std::ranges::none_of(entities, same)) entities.emplace_back(name);
  };

  const WordList& tools = rules.list("tool");
  const WordList& common = rules.list("not-a-name");
  std::string name;
  bool starts_sentence = true;
  for (std::string_view word : split(unquoted_text(memory), ' ')) {
    const bool ends_sentence = word.ends_with('.') || word.ends_with(':');
    const std::size_t whole = word.size();
    word = word.substr(0, word.find_last_not_of(".,;:!?)\"'`") + 1);
    if (word.ends_with("'s")) word.remove_suffix(2);
    const bool ends_name = word.size() != whole;
    word.remove_prefix(std::min(word.find_first_not_of("(\"'`"), word.size()));

    const std::string lower = to_lower(word);
    const bool proper =
        word.size() > 1 && is_upper(word.front()) && !starts_sentence && !common.contains(lower);
    const bool tool = tools.contains(lower);
    if (!name.empty() && (!proper || tool)) add(std::exchange(name, {}));
    if (tool) {
      add(word);
    } else if (proper) {
      name.append(name.empty() ? "" : " ").append(word);
    }
    if (!name.empty() && ends_name) add(std::exchange(name, {}));
    starts_sentence = ends_sentence;
  }
  if (!name.empty()) add(name);
  if (const std::string lead = project_lead(memory); !lead.empty()) add(lead.substr(3, lead.size() - 5));
  return entities;
}

}  // namespace om::extract
