// om-init --embeddings: turning search by meaning on and off.
#pragma once

#include <string>

#include "common/cli/tool.h"

namespace om::init {

struct EmbeddingOptions {
  std::string model;  // A name, a folder or "off". If empty, the configured model or the default.
  std::string url;
  bool dry_run = false;
};

// Changes config.json only after the model has been tested.
void set_up_embeddings(cli::Tool& tool, const EmbeddingOptions& options);

}  // namespace om::init
