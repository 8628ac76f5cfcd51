// Takes secrets out of text before it is written anywhere. See om-score(1) for what counts as one.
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

// Cheap to make and to copy, and safe to share between threads. Its time is linear in the text, and redacting
// twice gives the same as once.
class Redactor {
 public:
  explicit Redactor(RuleSet rules = RuleSet::kAll) : rules_(rules) {}
  // Adds the user's own "redact.patterns": all, or the `chosen`. Throws Error for one that RE2 refuses.
  explicit Redactor(const Config& config, const std::function<bool(std::string_view)>& chosen = {});

  // Each replaces every secret with kRedacted, also where it is repeated. If one returns false, it has
  // changed nothing, and none of the forerunners() would.
  bool redact(std::string& text) const;
  // In every field, unknown ones included, but for the id and the profile. `asked` is of the turn before.
  bool redact(Turn& turn, Asked asked = Asked::kNothing) const;
  bool redact(Memory& memory) const;
  bool redact(Edit& edit) const;
  // `json` must be valid. It comes out compact.
  bool redact_json(std::string& json) const;

  // Those that may have been at work on a store before this one: the earlier editions, and fewer of the
  // user's patterns.
  std::vector<Redactor> forerunners() const;

 private:
  RuleSet rules_ = RuleSet::kAll;
  std::vector<UserPattern> user_patterns_;
};

// Returns `text` with the common kinds of secret redacted, so that an id or alias can be hashed from it
// without depending on them. The result for a given text never changes.
std::string mask_for_id(std::string_view text);

// Whether two texts can be one, redacted by other rules or cut short.
bool agree_but_for_secrets(std::string_view a, std::string_view b);

}  // namespace om
