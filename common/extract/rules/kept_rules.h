// Keeps a Rulebook between uses, because compiling the rules takes far longer than applying them to a few
// turns.
#pragma once

#include <optional>
#include <utility>

#include "common/extract/rules/rulebook.h"

namespace om::extract {

// Not thread-safe.
class KeptRules {
 public:
  // Like Rulebook::of(), but returns the same object until the rules change. It is valid until the next call.
  const Rulebook& of(const Store& store) {
    Rulebook current = Rulebook::of(store);
    if (!kept_ || kept_->fingerprint() != current.fingerprint()) kept_.emplace(std::move(current));
    return *kept_;
  }

 private:
  std::optional<Rulebook> kept_;
};

}  // namespace om::extract
