// om-init --embeddings: turning search by meaning on and off.
#pragma once

#include <string>

#include "common/cli/tool.h"

namespace om::init {

struct EmbeddingOptions {
  std::string model;  // A name, a folder or "off". Empty for that of the config, else the usual one.
  std::string url;
  bool dry_run = false;
};

// The config changes only once the model has proved to work.
void set_up_embeddings(cli::Tool& tool, const EmbeddingOptions& options);

}  // namespace om::init
