// Fetching models from huggingface.co.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "common/base/util/limits.h"
#include "common/store/files/store.h"

namespace om::embedding {

// These two are pinned to a revision and to checksums. The local judge is made from the first.
constexpr const char* kDefaultModel = "sentence-transformers/all-MiniLM-L6-v2";
constexpr const char* kDefaultReranker = "cross-encoder/ms-marco-MiniLM-L6-v2";
constexpr int kMegabytesPerDefault = 91;

constexpr const char* kWeights = "model.safetensors";
constexpr const char* kTokenizer = "tokenizer.json";
constexpr std::uint64_t kLargestModel = 1024 * kMiB;

// Whether `model` has the form "owner/name", in characters that are safe in a URL.
bool is_hub_name(std::string_view model);
// huggingface.co, or the mirror in $HF_ENDPOINT.
std::string hub_url();

// Whether Downloads has kept the default model.
bool has_default_download(const Store& store);

// Downloads models into local/downloads/, for one process at a time. The destructor deletes them, except the
// default model: embeddings and the local judge are both made from it, and it is fetched once for the two.
class Downloads {
 public:
  // Called as a model's weights arrive. `total` is 0 if the hub does not tell.
  using Progress = std::function<void(std::string_view model, std::uint64_t bytes, std::uint64_t total)>;

  explicit Downloads(const Store& store, Progress progress = {});
  Downloads(const Downloads&) = delete;
  Downloads& operator=(const Downloads&) = delete;
  ~Downloads();

  // Each returns a folder with the model's files, all from one revision and verified. They throw Error.
  Path embedder(const std::string& name);
  Path reranker(const std::string& name);

  // Makes the destructor delete the default model too.
  void keep_nothing() { keeps_default_ = false; }

 private:
  Path folder_;
  Progress progress_;
  Lock lock_;
  bool keeps_default_ = true;
};

}  // namespace om::embedding
