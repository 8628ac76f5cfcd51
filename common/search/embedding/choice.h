// The embedding model that the config selects.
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
std::optional<Choice> configured_choice(const Config& config);

}  // namespace om::embedding
