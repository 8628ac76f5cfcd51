#include "common/memory/judge/classifier.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "common/base/util/strings.h"

namespace om::judge {
namespace {

// These must match train.py.
constexpr std::size_t kMostTextTokens = 56;
constexpr std::size_t kMostContextTokens = 28;

std::string first_words(std::string_view sentence, std::size_t count) {
  const std::string squeezed = squeeze(sentence);
  const std::vector<std::string_view> words = split(squeezed, ' ');
  return join(std::span(words).first(std::min(count, words.size())), " ");
}

}  // namespace

Input input_of(const extract::Candidate& candidate, bool is_coding) {
  constexpr std::array<std::string_view, 3> kDoubts{"", " below", " pretend"};
  Input input{fmt::format("{}{}: {}", is_coding ? "code" : "chat",
                          kDoubts.at(static_cast<std::size_t>(candidate.doubt)), candidate.sentence),
              first_words(candidate.opening, is_coding ? 6 : 12)};
  // In a chat, the request that shows the text to be pasted may come at the end.
  if (!is_coding && !candidate.ending.empty()) input.context += " | " + first_words(candidate.ending, 8);
  return input;
}

Classifier::Classifier(const File& file)
    : file_(file),
      transformer_(file_),
      weights_(file_.part<float>("head")),
      biases_(file_.part<float>("head.bias")) {}

std::vector<Opinion> Classifier::operator()(std::span<const Input> inputs, std::size_t threads) {
  std::vector<embedding::Sequence> sequences;
  sequences.reserve(inputs.size());
  for (const Input& input : inputs) sequences.push_back(sequence_of(input));
  std::vector<Opinion> opinions;
  for (const embedding::Vector& pooled : transformer_.encode(sequences, threads))
    opinions.push_back(opinion_of(pooled));
  return opinions;
}

// The context follows the text, and is not pooled.
embedding::Sequence Classifier::sequence_of(const Input& input) const {
  embedding::Sequence sequence = transformer_.single(input.text, kMostTextTokens);
  std::ranges::copy(transformer_.tokenizer().tokens(input.context, kMostContextTokens),
                    std::back_inserter(sequence.tokens));
  return sequence;
}

Opinion Classifier::opinion_of(const embedding::Vector& pooled) const {
  std::array<float, kOutputs> scores{};
  for (std::size_t row = 0; row < kOutputs; ++row) {
    scores[row] = std::inner_product(pooled.begin(), pooled.end(),
                                     weights_.read(row * pooled.size(), pooled.size()).begin(), biases_[row]);
  }
  const auto categories = std::span(scores).subspan<1>();
  return {1 / (1 + std::exp(-double{scores.front()})),
          static_cast<Category>(std::ranges::max_element(categories) - categories.begin())};
}

}  // namespace om::judge
