// What the extension adds to a streamed event, and how soon its window shows memories at 100,000 turns.
// This fills the store; tests/tools/om-browser/bench.mjs drives the browsers.
#include <fmt/core.h>

#include <cstdlib>

#include "tests/bench/corpus.h"

int main() {
  using namespace om;
  constexpr std::size_t kTurns = 100'000, kTurnsPerMemory = 20, kDrafts = 11;
  test::Corpus corpus;
  std::string records;
  for (std::size_t n = 0; n < kTurns; ++n) {
    records += to_json(corpus.turn(n, kTurns)) + '\n';
    if (n % kTurnsPerMemory == 0)
      records +=
          to_json(Memory{.id = fmt::format("m{}", n), .text = corpus.text(12), .updated = now()}) + '\n';
  }
  test::Sandbox box;
  test::cost_of(box, {"om-score", "--quiet"}, records);
  test::cost_of(box, {"om-dream"});

  const Path scripts = test::source_directory() / "tests/tools/om-browser";
  std::vector<std::string> command{"sh", scripts / "offline.sh", "node", scripts / "bench.mjs", box.store()};
  for (std::size_t n = 0; n < kDrafts; ++n) command.push_back(corpus.text(15));
  if (const char* path = std::getenv("PATH")) box.environment["PATH"] = path;
  box.environment["OM_BIN"] = test::bin_directory();
  test::Process browsers = box.start(command);
  browsers.time_limit = std::chrono::minutes(10);
  const test::Result result = browsers.finish();
  fmt::print("The extension, with {} turns and {} memories\n{}", kTurns, kTurns / kTurnsPerMemory,
             result.out);
  fmt::print(stderr, "{}", result.err);
  return result.status;
}
