// Removes secrets from text before it is written anywhere. See om-score(1) for what counts as a secret.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/store/config/config.h"
#include "common/store/records/memory.h"
#include "common/store/records/turn.h"
#include "common/store/redact/dialogue.h"

namespace re2 {
class RE2;
}

namespace om {

struct Edit;

constexpr std::string_view kRedacted = "[REDACTED]";

// Which built-in rules to apply. Each set includes the one before it. Stored ids are hashes of redacted text,
// so the two smaller sets must always give the same output.
enum class RuleSet {
  kIdMask,  // For mask_for_id().
  kFrozen,  // For recomputing the ids that the first release gave to records. See ingest/former_ids.h.
  kAll,
};

// Raise it when RuleSet::kAll catches more: the next dream then redacts the stored records again.
constexpr std::uint64_t kSecretRulesVersion = 2;

using UserPattern = std::shared_ptr<const re2::RE2>;

// Cheap to construct and copy, and safe to share between threads. It runs in linear time, and redacting twice
// gives the same result as redacting once.
class Redactor {
 public:
  explicit Redactor(RuleSet rules = RuleSet::kAll) : rules_(rules) {}
  // Also applies the user's "redact.patterns", or only those for which `chosen` returns true. Throws Error if
  // one is not a valid pattern.
  explicit Redactor(const Config& config, const std::function<bool(std::string_view)>& chosen = {});

  // Each overload replaces every secret, and every repeat of it, with kRedacted. A result of false means that
  // nothing changed, and that none of the earlier_redactors() would change anything either.
  bool redact(std::string& text) const;
  // Redacts every field, including unknown ones, except the id and the profile. `asked` is what the previous
  // reply asked for.
  bool redact(Turn& turn, Asked asked = Asked::kNothing) const;
  bool redact(Memory& memory) const;
  bool redact(Edit& edit) const;
  // `json` must be valid, and is rewritten in compact form.
  bool redact_json(std::string& json) const;

  // Returns the redactors that may have been used on the store before this one: those with RuleSet::kFrozen,
  // or with fewer of the user's patterns.
  std::vector<Redactor> earlier_redactors() const;

 private:
  RuleSet rules_ = RuleSet::kAll;
  std::vector<UserPattern> user_patterns_;
};

// Returns `text` with the common kinds of secret redacted, so that an id or alias can be hashed from it
// without depending on them. The result for a given text never changes.
std::string mask_for_id(std::string_view text);

// Whether two texts could be the same text, redacted by different rules or truncated.
bool equal_ignoring_secrets(std::string_view a, std::string_view b);

}  // namespace om
