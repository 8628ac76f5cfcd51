#include "common/search/embedding/embedder.h"

#include <algorithm>
#include <cmath>

#include "common/base/util/parallel.h"
#include "common/search/embedding/install.h"
#include "common/search/embedding/local.h"
#include "common/search/embedding/remote.h"

namespace om::embedding {
namespace {

class LocalEmbedder final : public Embedder {
 public:
  explicit LocalEmbedder(const File& file)
      : path_(file.path()),
        file_(file),
        model_(is_transformer() ? open_sentence_model(file_) : open_static_model(file_)) {}

  std::vector<Vector> embed(std::span<const std::string> texts) override try {
    std::vector<Vector> vectors = model_->pool(texts, threads_);
    for (Vector& vector : vectors) normalise(vector);
    return vectors;
  } catch (const index::Unusable&) {
    throw damaged_model(path_);
  }

  bool is_transformer() const override { return file_.setting("kind").str() != "static"; }
  void limit_threads(std::size_t most) override {
    threads_ = std::clamp<std::size_t>(most, 1, available_cores());
  }
  std::string tag() const override { return std::string(file_.digest()); }
  std::size_t spare_bytes() const override { return model_->spare_bytes(); }

 private:
  Path path_;
  ModelFile file_;
  std::unique_ptr<LocalModel> model_;
  std::size_t threads_ = available_cores();
};

}  // namespace

Error damaged_model(const Path& path) {
  return Error({.file = path, .cause = "the model is damaged", .remedy = "run om-init --embeddings"});
}

void normalise(Vector& vector) {
  double squares = 0;
  for (const double value : vector) squares += value * value;
  const bool has_length = std::isnormal(squares);
  const double scale = has_length ? 1 / std::sqrt(squares) : 0;
  for (float& value : vector) value = has_length ? static_cast<float>(value * scale) : 0;
}

std::unique_ptr<Embedder> open_embedder(const Store& store, const Config& config, const Choice& choice,
                                        Timeout timeout) {
  if (!choice.url.empty()) return open_server(store, config, choice, timeout);
  const auto file = File::open_if_exists(installed_path(store, choice));
  if (!file) throw Error("the model for embeddings is not on this machine yet", "run om-init --embeddings");
  try {
    return std::make_unique<LocalEmbedder>(*file);
  } catch (const index::Unusable&) {
    throw damaged_model(file->path());
  }
}

}  // namespace om::embedding
