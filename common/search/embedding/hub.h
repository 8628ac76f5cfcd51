// Fetching models from huggingface.co.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/base/os/platform.h"
#include "common/base/util/diagnostics.h"
#include "common/base/util/limits.h"

namespace om::embedding {

constexpr const char* kWeights = "model.safetensors";
constexpr const char* kTokenizer = "tokenizer.json";
constexpr std::uint64_t kLargestModel = 1024 * kMiB;

// Whether `model` has the form "owner/name", in characters that are safe in a URL.
bool is_hub_name(std::string_view model);
// huggingface.co, or the mirror in $HF_ENDPOINT.
std::string hub_url();

// Downloads a model's files, all from one revision, and verifies their checksums. The destructor deletes the
// folder.
class FetchedModel {
 public:
  // Reports each download to `progress`, unless that is null. Throws Error.
  FetchedModel(Path folder, std::string_view name, Diagnostics* progress);

  const Path& folder() const { return scratch_.path; }

 private:
  struct Scratch {
    explicit Scratch(Path folder) : path(std::move(folder)) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();
    Path path;
  };

  Scratch scratch_;
};

}  // namespace om::embedding
