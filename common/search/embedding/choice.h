// The embedding model that the config selects. It is inline so that tools can ask without linking a model.
#pragma once

#include <optional>
#include <string>

#include "common/store/config/config.h"

namespace om::embedding {

struct Choice {
  std::string model;  // A Hugging Face model name, the path of a folder, or the server's name for the model.
  std::string url;    // Empty for a model in this process.

  bool is_folder() const { return url.empty() && (model.starts_with('/') || model.starts_with("~/")); }
  bool operator==(const Choice&) const = default;
};

// Returns nothing if embeddings are off.
inline std::optional<Choice> configured_choice(const Config& config) {
  Choice choice{config.text("embeddings.model").value_or(""), config.text("embeddings.url").value_or("")};
  if (choice == Choice{} || choice.model == "off") return std::nullopt;
  return choice;
}

// Whether a background process may embed a backlog. Texts go to a server only from a command that was run.
inline bool fills_in_background(const Config& config) {
  const std::optional<Choice> choice = configured_choice(config);
  return choice && choice->url.empty() && config.flag("embeddings.background").value_or(true);
}

}  // namespace om::embedding
