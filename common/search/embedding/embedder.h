// Turns texts into vectors, with a model in this process or on a server. See onememory-models(7).
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/search/embedding/choice.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::embedding {

// Has unit length, or is all zero if the model knows no token of the text.
using Vector = std::vector<float>;
constexpr std::size_t kMaxDimensions = 8192;

void normalise(Vector& vector);

// Not thread-safe.
class Embedder {
 public:
  virtual ~Embedder() = default;

  // Returns one vector for each text, all of the same size. Long texts are truncated. Throws Error.
  virtual std::vector<Vector> embed(std::span<const std::string> texts) = 0;

  // Whether the model is a transformer in this process, which takes milliseconds for a query.
  virtual bool is_transformer() const { return false; }
  // Such a model uses all available cores unless this is called.
  virtual void limit_threads(std::size_t /*most*/) {}

  // Identifies the model. Vectors with different tags are never compared.
  virtual std::string tag() const = 0;
  // Whether the model can change while the tag stays the same, as it can on a server.
  virtual bool may_change() const { return false; }
  // The number of bytes of text that can be embedded along with a query without a noticeable delay.
  virtual std::size_t spare_bytes() const = 0;
};

// With a timeout, a request to a server is tried once. Without one, it may take minutes and is retried.
using Timeout = std::optional<std::chrono::milliseconds>;

// Makes no network request. Throws Error if the model is not installed or the server is not approved.
std::unique_ptr<Embedder> open_embedder(const Store& store, const Config& config, const Choice& choice,
                                        Timeout timeout = {});

}  // namespace om::embedding
