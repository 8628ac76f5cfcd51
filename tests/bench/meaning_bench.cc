// Times om-grep with embeddings off and with each kind of in-process model. The models have the dimensions of
// potion-retrieval-32M and all-MiniLM-L6-v2, and random weights.
#include <fcntl.h>
#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "tests/bench/corpus.h"
#include "tests/support/tiny_model.h"

namespace om::test {
namespace {

constexpr int kQuestions = 101;
constexpr int kWordsInQuestion = 9;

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

void load(const Sandbox& box, Corpus& corpus, std::size_t turns) {
  File ndjson(box.home() / "turns.ndjson", O_WRONLY | O_CREAT);
  for (std::size_t n = 0; n < turns; ++n) ndjson.write(to_json(corpus.turn(n, turns)) + '\n');
  box.quietly("om-score --quiet turns.ndjson; om-dream");
}

void measure(std::size_t turns) {
  constexpr std::size_t kFew = 100;
  Corpus corpus;
  const Sandbox box;
  load(box, corpus, turns);
  fmt::print("{} turns\n", turns);
  time_searches(box, "embeddings off");
  write_static_model(box.home() / "static", vocabulary(corpus, 63'000), 512);
  time_filling(box, "static");
  time_searches(box, "static, 512 dimensions");

  // A transformer would need hours for the large store. Its cost in a search is only that of embedding the
  // query.
  const Sandbox small;
  load(small, corpus, kFew);
  fmt::print("{} turns\n", kFew);
  time_searches(small, "embeddings off");
  write_bert(small.home() / "transformer", vocabulary(corpus, 30'000),
             {.width = 384, .wide = 1536, .heads = 12, .layers = 6});
  time_filling(small, "transformer");
  time_searches(small, "transformer, 6 layers of 384");
}

}  // namespace
}  // namespace om::test

// The argument is the number of turns.
int main(int argc, char** argv) {
  om::test::measure(argc > 1 ? om::parse_integer<std::size_t>(argv[1]).value() : 100'000);
}
