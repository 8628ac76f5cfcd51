// What it costs to forget one memory in a large store.
#include <fmt/core.h>

#include <algorithm>

#include "tests/bench/corpus.h"

namespace om::test {
namespace {

constexpr std::size_t kTurns = 100'000;
constexpr std::size_t kTurnsPerMemory = 20;
constexpr std::size_t kFirstRareWord = 100'000;

void fill(const Sandbox& box, Corpus& corpus) {
  std::string lines;
  for (std::size_t n = 0; n < kTurns; ++n) {
    Turn turn = corpus.turn(n, kTurns);
    if (n % kTurnsPerMemory == 7)
      turn.user = fmt::format("I'm allergic to {}.", corpus.word(kFirstRareWord + n / kTurnsPerMemory));
    lines += to_json(turn) + '\n';
  }
  cost_of(box, {"om-score", "--quiet"}, lines);
  cost_of(box, {"om-dream"});
}

// Names the memory by a prefix of its id, as a user would.
double seconds_to_forget(const Sandbox& box, const std::string& word) {
  const std::vector<Memory> found = memories_in(box.quietly("om-grep --memories --json --limit 1 " + word));
  const double seconds = cost_of(box, {"om-edit", "forget", "--yes", found.at(0).id.substr(0, 8)}).seconds;
  if (box.run({"om-grep", "--memories", "--all", "-e", word + "[.]"}).status != 1)
    throw Error("the memory is still there");
  return seconds;
}

}  // namespace
}  // namespace om::test

int main() {
  using namespace om::test;
  const Sandbox box;
  Corpus corpus;
  fill(box, corpus);
  constexpr std::size_t kMemories = kTurns / kTurnsPerMemory;
  std::vector<double> seconds;
  for (std::size_t step = 0; step <= 8; ++step)
    seconds.push_back(seconds_to_forget(box, corpus.word(kFirstRareWord + step * (kMemories - 1) / 8)));
  fmt::print("om-edit forget: one of {} memories among {} turns in {:.0f} ms, at worst {:.0f} ms\n",
             kMemories, kTurns, 1000 * median(seconds), 1000 * std::ranges::max(seconds));

  cost_of(box, {"om-export", "--backup"});
  fmt::print("  with a backup to rewrite: {:.1f} s\n",
             seconds_to_forget(box, corpus.word(kFirstRareWord + 1)));
}
