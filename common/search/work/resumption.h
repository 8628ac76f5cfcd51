// Recognises a prompt that asks to go on with earlier work, such as "continue" or "where were we?".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace om::search {

struct Resumption {
  // Terms that say which work is meant: "coupon" for "continue with the coupons".
  std::vector<std::string> topic;
  // True if the prompt may mean something else, as "finish the README" does, unless earlier work has its
  // topic.
  bool needs_topic = false;
  // True for "continue what Codex was doing", which cannot mean the work of the session that is asked.
  bool names_other_session = false;

  // How many terms of the topic occur in `text`. 0 if that is less than half, or if a number is missing.
  std::size_t fit(std::string_view text) const;
};

std::optional<Resumption> resumption_in(std::string_view prompt);

}  // namespace om::search
