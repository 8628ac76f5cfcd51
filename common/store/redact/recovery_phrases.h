// Finds the recovery phrases of crypto wallets, and tells them from other word lists by their length, form
// and context.
#pragma once

#include <string_view>

#include "common/store/redact/prose_words.h"

namespace om::heuristic {

Secrets recovery_phrases(std::string_view text);

}  // namespace om::heuristic
