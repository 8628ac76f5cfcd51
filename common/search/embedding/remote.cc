#include "common/search/embedding/remote.h"

#include <algorithm>
#include <cmath>

#include "common/base/http/endpoint.h"
#include "common/base/json/writer.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/store/config/device_approval.h"
#include "common/store/config/privacy.h"
#include "common/store/redact/redact.h"

namespace om::embedding {
namespace {

constexpr std::string_view kUrlKey = "embeddings.url";
constexpr std::string_view kModelKey = "embeddings.model";
constexpr std::size_t kLargestBatch = 32;
// About 250 tokens of prose, or more of code. A text that the server rejects as too long is halved.
constexpr std::size_t kLongestInput = kKiB;
constexpr std::size_t kShortestInput = 32;

class Server final : public Embedder {
 public:
  Server(BaseUrl url, std::string model, const Config& config, Timeout timeout)
      : endpoint_(std::move(url), timeout ? Endpoint::Limits{*timeout, {.most = 0}}
                                          : Endpoint::Limits{std::chrono::minutes(2), {}}),
        model_(std::move(model)),
        redactor_(config),
        has_timeout_(timeout.has_value()) {}

  std::vector<Vector> embed(std::span<const std::string> texts) override {
    std::vector<std::string> inputs(texts.begin(), texts.end());
    for (std::string& input : inputs) {
      redactor_.redact(input);  // Redact first: truncation could make a secret unrecognisable.
      input = clip(trim(input), kLongestInput);
      if (input.empty()) input = ".";  // OpenAI rejects an empty input.
    }
    std::vector<Vector> vectors;
    for (std::span<std::string> rest = inputs; !rest.empty();) {
      const std::span<std::string> batch = rest.first(std::min(rest.size(), kLargestBatch));
      add(batch, vectors);
      rest = rest.subspan(batch.size());
    }
    return vectors;
  }

  std::string tag() const override { return model_ + ' ' + endpoint_.url().text(); }
  bool may_change() const override { return true; }
  std::size_t spare_bytes() const override { return 600; }

 private:
  void add(std::span<std::string> batch, std::vector<Vector>& vectors) {
    json::Writer request;
    request.begin_object().field("model", model_).field("encoding_format", "float").key("input").list(batch);
    try {
      read(endpoint_.post("/embeddings", request.end_object().take()).root()["data"], batch.size(), vectors);
    } catch (const EndpointError& error) {
      const bool can_shrink = batch.size() > 1 || batch.front().size() > kShortestInput;
      if (error.failure() != Failure::kTooLong || !can_shrink || has_timeout_) throw;
      if (batch.size() == 1) batch.front().resize(clip(batch.front(), batch.front().size() / 2).size());
      if (batch.size() > 1) add(batch.first(batch.size() / 2), vectors);
      add(batch.subspan(batch.size() / 2), vectors);
    }
  }

  // The items may come in any order.
  void read(json::Value items, std::size_t count, std::vector<Vector>& vectors) {
    const std::size_t first = vectors.size();
    require(items.is_array() && items.size() == count);
    vectors.resize(first + count);
    for (const json::Value item : items.items()) {
      const auto at = static_cast<std::size_t>(item["index"].integer().value_or(-1));
      require(at < count && vectors[first + at].empty());
      Vector& vector = vectors[first + at];
      for (const json::Value element : item["embedding"].items()) {
        const double number = element.number().value_or(NAN);
        require(std::fabs(number) < 1e30);
        vector.push_back(static_cast<float>(number));
      }
      if (dimensions_ == 0) dimensions_ = vector.size();
      require(!vector.empty() && vector.size() == dimensions_ && dimensions_ <= kMaxDimensions);
      normalise(vector);
    }
  }

  void require(bool holds) const {
    if (holds) return;
    throw EndpointError(Failure::kMalformed,
                        endpoint_.url().origin + " did not return one vector for each text",
                        "serve an embedding model there; llama.cpp needs --embeddings");
  }

  Endpoint endpoint_;
  std::string model_;
  Redactor redactor_;
  bool has_timeout_;
  std::size_t dimensions_ = 0;
};

}  // namespace

std::unique_ptr<Embedder> open_server(const Store& store, const Config& config, const Choice& choice,
                                      Timeout timeout) {
  std::optional<BaseUrl> url = BaseUrl::parse(choice.url);
  if (!url) config.refuse(kUrlKey, "a URL such as http://127.0.0.1:11434/v1");
  if (!is_server_allowed(store, choice)) {
    throw Error(fmt::format("this machine has not agreed to send texts to {} for embeddings",
                            url->is_loopback() ? "Ollama's cloud" : url->origin),
                "if that is what you want, run om-init --embeddings MODEL --url URL");
  }
  require_valid_privacy(config);
  return std::make_unique<Server>(std::move(*url), choice.model, config, timeout);
}

bool is_server_allowed(const Store& store, const Choice& choice) {
  const std::optional<BaseUrl> url = BaseUrl::parse(choice.url);
  if (!url || !url->is_loopback()) return is_allowed(store, kUrlKey, choice.url);
  // A local Ollama server forwards texts to its cloud if the model's name asks for that.
  return !is_cloud_model(choice.model) || is_allowed(store, kModelKey, choice.model);
}

void allow_server(const Store& store, const Choice& choice) {
  allow(store, kUrlKey, choice.url);
  if (is_cloud_model(choice.model)) allow(store, kModelKey, choice.model);
}

}  // namespace om::embedding
