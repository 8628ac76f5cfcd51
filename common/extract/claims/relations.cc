#include "common/extract/claims/relations.h"

#include <algorithm>
#include <utility>

#include "common/base/text/terms.h"
#include "common/base/util/strings.h"
#include "common/extract/claims/memory_id.h"

namespace om::extract {
namespace {

class RelationFinder {
 public:
  RelationFinder(Novelty novelty, const Rulebook& rules) : novelty_(novelty), rules_(rules) {}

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
    add_templates(stemmer().terms(rules_["timeless"].rewrite(affirmed, 3)));
    return finish();
  }

 private:
  static Stemmer& stemmer() {
    thread_local Stemmer kept;
    return kept;
  }

  // Returns the terms of "black coffee" for "black coffee in the morning".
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

  // Lets a short statement with "now" replace any statement that differs from it in exactly one word.
  void add_templates(const std::vector<std::string>& terms) {
    constexpr std::size_t kMinTerms = 3;
    constexpr std::size_t kMaxTerms = 6;
    if (terms.size() < kMinTerms || terms.size() > kMaxTerms) return;
    for (std::size_t at = 1; at < terms.size(); ++at) {
      std::vector<std::string> pattern = terms;
      std::string value = std::exchange(pattern[at], "_");
      relations_.holds.push_back({"frame " + join(pattern, " "), std::move(value)});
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

Relations relations_of(const Memory& memory, Novelty novelty, const Rulebook& rules) {
  // A gotcha stays true whatever changes later. A long imported text holds many facts, so no single fact ends
  // it.
  if (memory.category == Category::kGotcha || memory.text.size() > 600) return {};
  std::string_view text = unquoted_text(memory);
  if (text.ends_with('.')) text.remove_suffix(1);
  return RelationFinder(novelty, rules).relate(text);
}

}  // namespace om::extract
