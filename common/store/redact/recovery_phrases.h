// The words that restore a wallet, told from other lists by their number, their form and what is said of
// them.
#pragma once

#include <string_view>

#include "common/store/redact/prose_words.h"

namespace om::heuristic {

Secrets recovery_phrases(std::string_view text);

}  // namespace om::heuristic
