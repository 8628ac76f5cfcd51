#include "tests/bench/corpus.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"

namespace om::test {

Corpus::Corpus() {
  for (const std::string_view word :
       split("the to and a of I is in it you that for this with on be not can have are as "
             "we if my or so but do what from at was will how an no your when all",
             ' ')) {
    words_.emplace_back(word);
  }
  std::set<std::string> known(words_.begin(), words_.end());
  while (words_.size() < 130'000) {
    std::string word;
    for (auto syllables = 2 + random_() % (words_.size() < 2000 ? 2 : 3); syllables > 0; --syllables) {
      word += "bcdfghklmnprstvz"[random_() % 16];
      word += "aeiou"[random_() % 5];
    }
    word += "nrtkm"[random_() % 5];
    if (known.insert(word).second) words_.push_back(word);
  }
  double sum = 0;
  for (std::size_t rank = 1; rank <= words_.size(); ++rank)
    cumulative_.push_back(sum += 1.0 / static_cast<double>(rank));
}

std::string Corpus::text(int words) {
  std::string text;
  for (int n = 1; n <= words; ++n) {
    const double drawn = std::uniform_real_distribution(0.0, cumulative_.back())(random_);
    text +=
        words_[static_cast<std::size_t>(std::ranges::lower_bound(cumulative_, drawn) - cumulative_.begin())];
    text += n == words ? "." : n % 13 == 0 ? ". " : " ";
  }
  return text;
}

Turn Corpus::turn(std::size_t n, std::size_t all) {
  const auto age = std::chrono::milliseconds(std::chrono::days(365)).count() *
                   static_cast<std::int64_t>(all - n) / static_cast<std::int64_t>(all);
  static const Time end = now();
  return {.id = "t" + std::to_string(n),
          .source = n / 20 % 2 == 0 ? "chatgpt" : "claude_code",
          .conversation = "c" + std::to_string(n / 20),
          .time = end - std::chrono::milliseconds(age),
          .user = text(25),
          .assistant = text(100)};
}

std::vector<std::string> Corpus::query() {
  return {words_[40 + random_() % 160], words_[500 + random_() % 2500], words_[10'000 + random_() % 50'000]};
}

Cost cost_of(const Sandbox& box, const std::vector<std::string>& command, std::string_view input) {
  const auto start = std::chrono::steady_clock::now();
  Process process = box.start(command);
  process.time_limit = std::chrono::hours(1);
  process.write(input);
  const Result result = process.finish();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  if (result.status > 1) throw std::runtime_error(command.front() + " failed: " + result.err);
  return {taken.count(), result.peak_megabytes, result.cpu_seconds};
}

std::optional<Path> baseline_tools() {
  const std::optional<std::string> folder = environment("OM_BASELINE");
  return folder ? std::optional(std::filesystem::absolute(*folder)) : std::nullopt;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

}  // namespace om::test
