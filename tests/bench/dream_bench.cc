// How fast om-dream reads ordinary chat, and how its cost grows with the memories that it already has.
#include <fmt/core.h>

#include <array>

#include "tests/bench/corpus.h"

namespace om::test {
namespace {

// Templates of realistic prompts, filled with synthetic words. chat() makes one turn in twenty a lasting
// fact.
constexpr auto kPrompts = std::to_array<std::string_view>(
    {"how do I get {} to work with {}? I tried the obvious thing and it didn't help, so I'm a bit stuck",
     "can you explain the difference between {} and {} in simple terms",
     "ok thanks, now do the same for {} and {}",
     "I'm getting an error from {} when I run it, but {} works fine. What could be wrong?",
     "write a short email to my manager about {}, and mention that {} is late",
     "rename {} to {} everywhere, then run the tests",
     "I want to compare {} with {}. Give me a table, and keep it brief.",
     "what's the best way to clean {}? my {} is a mess", "fix this:\n```\nconst a = {}(1);\nreturn {};\n```",
     "no that's not what I meant, I need {} before {}"});

void store(const Sandbox& box, const std::string& lines) { cost_of(box, {"om-score", "--quiet"}, lines); }

std::string chat(Corpus& corpus, std::size_t from, std::size_t count) {
  std::string lines;
  for (std::size_t n = from; n < from + count; ++n) {
    Turn turn = corpus.turn(n, from + count);
    const std::string_view form = n % 20 == 7 ? "I'm allergic to {}, so what can I use in place of {}?"
                                              : kPrompts.at(n % kPrompts.size());
    turn.user = fmt::format(fmt::runtime(form), corpus.word(100 + n % 100'000), corpus.word(100 + n % 977));
    lines += to_json(turn) + '\n';
  }
  return lines;
}

void measure_throughput() {
  constexpr std::size_t kTurns = 100'000;
  const Sandbox box;
  Corpus corpus;
  store(box, chat(corpus, 0, kTurns));
  const Cost cost = cost_of(box, {"om-dream"});
  fmt::print("om-dream: {} turns of chat at {:.0f} a second, in {:.0f} MB\n", kTurns, kTurns / cost.seconds,
             cost.megabytes);
}

void measure_growth(std::size_t memories) {
  const Sandbox box;
  Corpus corpus;
  std::string lines;
  for (std::size_t n = 0; n < memories; ++n)
    lines += to_json(Turn{.user = "I'm allergic to " + corpus.word(20'000 + n)}) + '\n';
  store(box, lines);
  cost_of(box, {"om-dream"});
  std::vector<double> idle, busy, find;
  for (std::size_t round = 0; round < 5; ++round) {
    store(box, chat(corpus, 100 * round, 100));
    busy.push_back(cost_of(box, {"om-dream"}).seconds);
    idle.push_back(cost_of(box, {"om-dream"}).seconds);
    find.push_back(cost_of(box, {"find", ".onememory/cortex", "-size", "+1000"}).seconds);
  }
  fmt::print(
      "  with {} memories: nothing new {:.0f} ms, 100 new turns {:.0f} ms; find, one stat a file, {:.0f} "
      "ms\n",
      memories, 1000 * median(idle), 1000 * median(busy), 1000 * median(find));
}

}  // namespace
}  // namespace om::test

int main() {
  om::test::measure_throughput();
  for (const std::size_t memories : {10'000, 100'000}) om::test::measure_growth(memories);
}
