// om-init --embeddings: turning search by meaning on and off.
#pragma once

#include <string>

#include "common/cli/question.h"
#include "tools/om-init/plan.h"

namespace om::init {

struct EmbeddingOptions {
  std::string model;  // A name, a folder or "off". If empty, the configured model or the default.
  std::string url;
  std::string reranker;  // A name, a folder or "off". May be empty.
  bool agreed = false;
  bool dry_run = false;
};

// Changes nothing until the models have been fetched and tested.
void set_up_embeddings(cli::Tool& tool, const EmbeddingOptions& options);

// Offers the models that the store lacks, until the user has answered. Asks only on a terminal, so that the
// input of a script never agrees to a download. Otherwise, or if `questions` is null, mentions them once.
void propose_embeddings(const Plan& plan, cli::Questions* questions);

}  // namespace om::init
