#pragma once

#include "tests/support/user.h"

namespace om::test {

inline Turn chat(int days, std::string words) {
  return {.source = "chatgpt", .time = days_ago(days), .user = std::move(words)};
}

inline Turn in_shop(int days, std::string words) {
  return {.source = "codex", .time = days_ago(days), .user = std::move(words), .project = "/code/shop"};
}

}  // namespace om::test
