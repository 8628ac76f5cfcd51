// Finds the memories and past conversations that the extension's window offers to share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/search/query/search_context.h"

namespace om::browser {

struct Offer {
  std::string id;
  bool is_memory = false;
  std::string text;   // One printable line: exactly what would be shared.
  std::string label;  // A caption.
  std::string source;
  std::optional<Time> time;
};

struct Draft {
  std::string typed;  // Without frames.
  std::string page;   // The path of the tab's address, which names the open conversation.
  std::string profile;
};

// Returns the memories and then the conversations that bear on the draft, from all projects, best first. For
// an empty draft, returns the memories that belong to no project: who the person is, and how they like
// things.
std::vector<Offer> offers_for(const Draft& draft, const search::SearchContext& context);

}  // namespace om::browser
