// Data from a model's files or from its server. The input's first line is "answer", "url" or "model". A model
// is one line of tokenizer.json, one line with the safetensors header, and then a text to embed.
#include <algorithm>
#include <cmath>

#include "common/base/http/base_url.h"
#include "common/base/http/failure.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/memory/llm/reply.h"
#include "common/search/embedding/embedder.h"
#include "common/search/embedding/install.h"
#include "tests/fuzz/target.h"
#include "tests/support/tiny_model.h"

namespace om::fuzz {
namespace {

void read_answer(std::string_view text) {
  llm::Answer answer{.text = std::string(text)};
  for (const llm::Proposal& proposal : read_reply(answer).proposals) {
    require(!answer.fault, "a faulty answer gives no proposal");
    require(proposal.confidence >= 0 && proposal.confidence <= 1, "a confidence is a fraction");
  }
  const std::string complaint = failure_of("https://example.org", 400, text).what();
  require(printable_line(complaint) == complaint, "a server's complaint is one printable line");
}

void read_url(std::string_view text) {
  const auto url = BaseUrl::parse(text);
  if (!url) return;
  const auto again = BaseUrl::parse(url->text());
  require(again && again->host == url->host && again->text() == url->text(), "a URL reads back as it was");
  require(url->origin.find_first_of("@?#\\ ") == std::string::npos, "an origin names only its host");
}

void read_model(std::string_view text) {
  static const std::string weights = [] {
    const test::Numbers numbers = test::noise("weights", 256);
    return std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float));
  }();
  scratch().write("model/tokenizer.json", take_until(text, "\n"));
  scratch().write("model/model.safetensors", test::safetensors_file(take_until(text, "\n"), weights));
  const Store store(scratch().store());
  const embedding::Choice choice{scratch().home() / "model"};
  try {
    install(store, choice);
  } catch (const Error& error) {
    return require(!error.problem().file.empty(), "a model is refused by the name of its file");
  }
  const auto vectors =
      open_embedder(store, Config(store.config()), choice)->embed(std::vector{std::string(text)});
  require(std::ranges::all_of(vectors.at(0), [](float value) { return std::fabs(value) < 1.001; }),
          "a vector has at most the length one");
}

void run_models(std::string_view input) {
  const std::string_view kind = take_until(input, "\n");
  if (kind == "answer") read_answer(input);
  if (kind == "url") read_url(input);
  if (kind == "model") read_model(input);
}

Texts model_seeds() {
  const std::string lead = "model\n" + squeeze(test::tokenizer_file({"caf", "##e", "東", "!", "tea"})) + '\n';
  const std::string answer = "answer\n";
  return {
      lead + R"({"embeddings":{"dtype":"F32","shape":[8,4],"data_offsets":[0,128]}})" + "\nCafé 東京 tea!",
      lead + R"({"embedding.weight":{"dtype":"I8","shape":[8,16],"data_offsets":[0,128]},)" +
          R"("weights":{"dtype":"F32","shape":[8],"data_offsets":[128,160]}})" + "\ntea",
      answer + "<think>Hm</think>```json\n" +
          R"({"proposals":[{"turn":"t1","quote":"My hives","action":"update","memory":"m1","text":"Keeps bees.",)"
          R"("category":"identity","scope":"project","confidence":0.9}]})",
      answer + R"({"error":{"message":"maximum context","type":"invalid","code":"x","param":"temperature"}})",
      "url\nhttps://LLM.example.org:8443/v1/",
      "url\nhttp://[::1]:80/v1"};
}

}  // namespace

extern constexpr Target kModels{"models", run_models, model_seeds};

}  // namespace om::fuzz
