// From texts to vectors, by a model in this process or by a server. See onememory-models(7).
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::embedding {

// Of unit length; or all zero, for a text in which the model knows nothing.
using Vector = std::vector<float>;
constexpr std::size_t kMostDimensions = 8192;

void normalise(Vector& vector);

// What the config asks for.
struct Choice {
  std::string model;  // A name on the hub, the path of a folder, or whatever the server calls it.
  std::string url;    // Empty for a model in this process.

  bool is_folder() const { return url.empty() && (model.starts_with('/') || model.starts_with("~/")); }
  bool operator==(const Choice&) const = default;
};

// Nothing while embeddings are off.
std::optional<Choice> configured_choice(const Config& config);

// For one thread.
class Embedder {
 public:
  virtual ~Embedder() = default;

  // One vector a text, all of one size. Of a long text only the start counts. Throws Error.
  virtual std::vector<Vector> embed(std::span<const std::string> texts) = 0;

  // Vectors with different tags are never compared.
  virtual std::string tag() const = 0;
  // A server may come back with another model under the same name.
  virtual bool may_change() const { return false; }
  // How many bytes of text it can take besides a query, unnoticed by someone who waits.
  virtual std::size_t spare_bytes() const = 0;
};

// A server gets that long, and no second try. Without a limit it gets minutes, and failures are tried again.
using Timeout = std::optional<std::chrono::milliseconds>;

// Fetches nothing and sends nothing. Throws Error if the model is not installed, or the server not allowed.
std::unique_ptr<Embedder> open_embedder(const Store& store, const Config& config, const Choice& choice,
                                        Timeout timeout = {});

}  // namespace om::embedding
