// Times om-grep with embeddings off and with each kind of in-process model. The models have the dimensions of
// a 32M static model, all-MiniLM-L6-v2 and ms-marco-MiniLM-L6-v2, and random weights.
#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/search/query/recall.h"
#include "tests/bench/corpus.h"
#include "tests/support/tiny_model.h"

namespace om::test {
namespace {

constexpr int kQuestions = 101;
constexpr int kWordsInQuestion = 9;
constexpr int kDeepQuestions = 21;
constexpr double kDeepTarget = 0.5;  // In seconds.

std::vector<std::string> vocabulary(const Corpus& corpus, std::size_t size) {
  std::set<std::string> pieces;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    pieces.insert({letter});
    for (char next = 'a'; next <= 'z'; ++next) pieces.insert({{'#', '#', letter}, {'#', '#', letter, next}});
  }
  for (std::size_t rank = 0; pieces.size() < size; ++rank) pieces.insert(corpus.word(rank));
  return {pieces.begin(), pieces.end()};
}

void time_searches(const Sandbox& box, std::string_view with) {
  Corpus corpus;
  std::vector<double> words;
  std::vector<double> questions;
  for (int n = 0; n < kQuestions; ++n) {
    words.push_back(1000 * cost_of(box, {"om-grep", join(corpus.query(), " ")}).seconds);
    questions.push_back(1000 * cost_of(box, {"om-grep", corpus.text(kWordsInQuestion)}).seconds);
  }
  fmt::print("  {}: three words {:.1f} ms, a question {:.1f} ms\n", with, median(words), median(questions));
  std::fflush(stdout);
}

void time_filling(const Sandbox& box, const std::string& model) {
  const Cost cost = cost_of(box, {"om-init", "--embeddings", model});
  std::uintmax_t bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(box.store() / "local/index/vectors"))
    bytes += file.file_size();
  fmt::print("  om-init --embeddings {}: {:.1f} s, {} MB of vectors\n", model, cost.seconds,
             bytes / 1'000'000);
}

// Every tenth turn has a long reply.
void load(const Sandbox& box, Corpus& corpus, std::size_t turns) {
  constexpr int kWordsInLongReply = 1000;
  File ndjson(box.home() / "turns.ndjson", O_WRONLY | O_CREAT);
  for (std::size_t n = 0; n < turns; ++n) {
    Turn turn = corpus.turn(n, turns);
    if (n % 10 == 0) turn.assistant = corpus.text(kWordsInLongReply);
    ndjson.write(to_json(turn) + '\n');
  }
  box.quietly("om-score --quiet turns.ndjson; om-dream");
}

// A transformer would need an hour for the large store, so each passage gets a random vector instead. Returns
// their number.
std::size_t make_up_vectors(const Store& store, const vectors::Documents& documents) {
  constexpr index::Doc kInSegment = 20'000;
  const auto calibration = vectors::Calibration::load(store).value();
  std::size_t count = 0;
  for (index::Doc first = 0; first < documents.table().size(); first += kInSegment) {
    const index::Doc end = std::min(first + kInSegment, documents.table().size());
    vectors::Rows rows;
    for (index::Doc doc = first; doc < end; ++doc) {
      std::vector<vectors::Vector> own(documents.passages(doc).size());
      for (vectors::Vector& vector : own)
        embedding::normalise(vector = noise(std::to_string(++count), calibration.width()));
      rows.add(own, doc);
    }
    const vectors::SegmentName name{std::string(documents.name()), first, end, documents.stamp(end)};
    replace_file(vectors::folder_of(store) / name.text(), rows.file(name, calibration), Durability::kCache);
  }
  return count;
}

// Copies the models and the settings of an empty store, so that nothing is embedded.
void set_up_transformers(const Sandbox& box, const Corpus& corpus) {
  constexpr BertShape kShape{.width = 384, .wide = 1536, .heads = 12, .layers = 6};
  const Sandbox empty;
  write_bert(box.home() / "transformer", vocabulary(corpus, 30'000), kShape);
  write_cross_encoder(box.home() / "reranker", vocabulary(corpus, 30'000), kShape);
  cost_of(empty,
          {"om-init", "--embeddings", box.home() / "transformer", "--reranker", box.home() / "reranker"});
  box.quietly("om-init --embeddings off");
  using enum std::filesystem::copy_options;
  for (const char* part : {"config.json", "local/models", "local/reranker", "local/index/vectors"})
    std::filesystem::copy(empty.store() / part, box.store() / part, recursive | overwrite_existing);

  const Store store(box.store());
  const Config config(store.config());
  Diagnostics diagnostics("bench");
  search::Recall(store, config, diagnostics).read([&](const search::SearchContext& context) {
    make_up_vectors(store, {context.memories, context.excluded});
    fmt::print("  {} passages\n", make_up_vectors(store, {context.turns, context.excluded}));
  });
}

bool time_deep_searches(const Sandbox& box) {
  Corpus corpus;
  box.quietly("om-grep --deep " + join(corpus.query(), " "));  // It would warn of a missing model or vector.
  std::vector<double> seconds(kDeepQuestions);
  for (double& each : seconds)
    each = cost_of(box, {"om-grep", "--deep", corpus.text(kWordsInQuestion)}).seconds;
  fmt::print("  --deep: a question {:.0f} ms, the slowest of {} {:.0f} ms; the target is {:.0f} ms\n",
             1000 * median(seconds), kDeepQuestions, 1000 * std::ranges::max(seconds), 1000 * kDeepTarget);
  return median(seconds) <= kDeepTarget;
}

bool measure(std::size_t turns) {
  Corpus corpus;
  const Sandbox box;
  load(box, corpus, turns);
  fmt::print("{} turns\n", turns);
  time_searches(box, "embeddings off");
  write_static_model(box.home() / "static", vocabulary(corpus, 63'000), 512);
  time_filling(box, "static");
  time_searches(box, "static, 512 dimensions");
  set_up_transformers(box, corpus);
  time_searches(box, "transformers, without --deep");
  return time_deep_searches(box);
}

}  // namespace
}  // namespace om::test

// The argument is the number of turns.
int main(int argc, char** argv) {
  return om::test::measure(argc > 1 ? om::parse_integer<std::size_t>(argv[1]).value() : 100'000) ? 0 : 1;
}
