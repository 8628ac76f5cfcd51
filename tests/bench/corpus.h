// Shared by the benchmarks: a generator of synthetic turns, and a timer for whole processes.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "tests/support/sandbox.h"

namespace om::test {

// Draws words by Zipf's law from a vocabulary of 130,000. The most frequent are English stop words.
class Corpus {
 public:
  Corpus();

  // The n-th of `all` turns: 25 words from the user and 100 in the reply, 20 to a conversation, over a year.
  Turn turn(std::size_t n, std::size_t all);
  // One frequent, one middling and one rare word.
  std::vector<std::string> query();
  const std::string& word(std::size_t rank) const { return words_[rank]; }
  std::string text(int words);

 private:
  std::mt19937_64 random_{1};
  std::vector<std::string> words_;
  std::vector<double> cumulative_;
};

struct Cost {
  double seconds = 0;
  double megabytes = 0;  // Peak memory use.
  double cpu_seconds = 0;
};

// Throws if the command fails. Status 1, a search without hits, does not count as a failure.
Cost cost_of(const Sandbox& box, const std::vector<std::string>& command, std::string_view input = "");

// The folder in $OM_BASELINE, which holds another release's tools to measure beside these.
std::optional<Path> baseline_tools();

double median(std::vector<double> values);

}  // namespace om::test
