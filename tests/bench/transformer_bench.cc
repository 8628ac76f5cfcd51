// Embeds the same texts with all-MiniLM-L6-v2 in our transformer and, in its 8-bit form, in ONNX Runtime.
// Fetches both models and ONNX Runtime. Exits with 1 if ours is slower in any row.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <set>

#include "common/base/os/files.h"
#include "common/base/util/parallel.h"
#include "common/base/util/strings.h"
#include "common/search/embedding/embedder.h"
#include "common/search/embedding/install.h"
#include "common/search/embedding/transformer.h"
#include "tests/bench/corpus.h"

namespace om::test {
namespace {

constexpr std::size_t kTokensPerRound = 4096;
constexpr int kRounds = 7;

struct Texts {
  std::vector<std::string> words;
  std::vector<std::vector<embedding::Token>> tokens;
};

// Cuts English sentences into texts of exactly `length` tokens, counting [CLS] and [SEP].
Texts texts_of(std::size_t length, const embedding::Transformer& model) {
  std::string sentences = read_file(source_directory() / "tests/system/models/memories.txt");
  std::ranges::replace(sentences, '\n', ' ');
  Texts texts;
  std::string text;
  for (const std::string_view word : split(sentences, ' ')) {
    const std::string longer = fmt::format("{} {}", text, word);
    std::vector<embedding::Token> tokens = model.single(longer, length).tokens;
    if (tokens.size() < length) text = longer;
    if (tokens.size() != length) continue;
    texts.words.push_back(longer);
    texts.tokens.push_back(std::move(tokens));
    text.clear();
    if (texts.words.size() * length == kTokensPerRound) break;
  }
  return texts;
}

// Texts a second in each round, by the clock and by the CPU time used.
struct Rates {
  void add(const Texts& texts, double seconds, double cpu_seconds) {
    clock.push_back(static_cast<double>(texts.words.size()) / seconds);
    cpu.push_back(static_cast<double>(texts.words.size()) / cpu_seconds);
  }

  std::vector<double> clock;
  std::vector<double> cpu;
};

// Includes splitting the texts into tokens, which the peer is spared.
void time_ours(embedding::Embedder& embedder, const Texts& texts, Rates& rates) {
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  embedder.embed(texts.words);
  rates.add(texts, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
            static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC);
}

void time_peer(Process& peer, std::size_t threads, const Texts& texts, Rates& rates) {
  json::Writer request;
  request.begin_object().field("threads", threads).key("tokens").begin_array();
  for (const std::vector<embedding::Token>& tokens : texts.tokens) request.list(tokens);
  peer.write(request.end_array().end_object().take() + '\n');
  const json::Document answer(peer.read_line());
  rates.add(texts, answer.root()["seconds"].number().value(), answer.root()["cpu_seconds"].number().value());
}

// `make bench` has installed ONNX Runtime into the folder beside bench/.
Process start_peer(Sandbox& box) {
  const Path folder = own_executable().parent_path().parent_path() / "onnx";
  box.environment["HF_ENDPOINT"] = embedding::hub_url();
  for (const char* name : {"SSL_CERT_FILE", "SSL_CERT_DIR", "https_proxy"}) {
    if (const auto value = environment(name)) box.environment[name] = *value;
  }
  Process peer = box.start(
      {folder / "bin/python", source_directory() / "tests/bench/onnx_peer.py", folder / "model.onnx"});
  peer.time_limit = std::chrono::minutes(20);
  return peer;
}

bool measure() {
  Sandbox box;
  const Store store(box.store());
  const embedding::Choice choice{embedding::kDefaultModel};
  install(store, choice);
  const embedding::ModelFile file(File::open_to_read(installed_path(store, choice)));
  const auto embedder = open_embedder(store, Config(Path()), choice);
  Process peer = start_peer(box);
  fmt::print("Texts embedded, median of {} alternating rounds, ours against ONNX Runtime {}\n", kRounds,
             peer.read_line());

  bool is_faster = true;
  for (const std::size_t length : {32, 128}) {
    const Texts texts = texts_of(length, embedding::Transformer(file));
    for (const std::size_t threads : std::set<std::size_t>{1, available_cores()}) {
      embedder->limit_threads(threads);
      Rates ours;
      Rates theirs;
      for (int round = 0; round < kRounds; ++round) {
        time_ours(*embedder, texts, ours);
        time_peer(peer, threads, texts, theirs);
      }
      fmt::print(
          "  tokens {:3}, threads {}: {:.0f} against {:.0f} a second, {:.0f} against {:.0f} a CPU second\n",
          length, threads, median(ours.clock), median(theirs.clock), median(ours.cpu), median(theirs.cpu));
      std::fflush(stdout);
      is_faster = is_faster && median(ours.clock) >= median(theirs.clock);
    }
  }
  return is_faster;
}

}  // namespace
}  // namespace om::test

int main() { return om::test::measure() ? 0 : 1; }
