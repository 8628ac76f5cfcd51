#include "common/search/embedding/transformer.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "common/base/util/parallel.h"

namespace om::embedding {
namespace {

// A larger batch spreads the cost of reading the weights, but needs more of the cache.
constexpr std::size_t kFewestBatchTokens = 64;
constexpr std::size_t kMostBatchTokens = 512;
// For less work than this, such as one query, loading oneDNN would take longer than it saves.
constexpr std::size_t kTokensWorthLoading = 512;

// A very short text has too few tokens for their rounding errors to average out.
Precision precision_for(const Sequence& sequence) {
  return sequence.tokens.size() <= 10 ? Precision::kTwoRowsEach : Precision::kAsNeeded;
}

std::size_t tokens_in(std::span<const Sequence> sequences) {
  std::size_t tokens = 0;
  for (const Sequence& sequence : sequences) tokens += sequence.tokens.size();
  return tokens;
}

// The texts of a batch have the same precision. Both the texts and the batches get shorter towards the end,
// so that the threads finish together.
std::vector<std::vector<std::size_t>> batches_of(std::span<const Sequence> sequences, std::size_t threads) {
  std::vector<std::size_t> order(sequences.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](std::size_t at) { return sequences[at].tokens.size(); });
  std::vector<std::vector<std::size_t>> batches;
  std::size_t left = tokens_in(sequences);
  std::size_t room = 0;
  for (const std::size_t at : order) {
    if (room == 0 || precision_for(sequences[at]) != precision_for(sequences[batches.back().front()])) {
      batches.emplace_back();
      room = std::clamp(left / threads, kFewestBatchTokens, kMostBatchTokens);
    }
    batches.back().push_back(at);
    left -= sequences[at].tokens.size();
    room -= std::min(room, sequences[at].tokens.size());
  }
  return batches;
}

void add_to(std::span<float> sum, std::span<const float> values) {
  std::ranges::transform(sum, values, sum.begin(), std::plus());
}

}  // namespace

Transformer::Transformer(const ModelFile& file)
    : file_(file),
      tokenizer_(file),
      start_(tokenizer_.find("[CLS]").value_or(tokenizer_.unknown())),
      separator_(tokenizer_.find("[SEP]").value_or(tokenizer_.unknown())),
      width_(file.count("width")),
      words_(file, "words"),
      positions_(file.part<float>("positions")),
      at_start_(file, "at_start") {}

Sequence Transformer::single(std::string_view text, std::size_t max_tokens) const {
  std::vector<Token> tokens = tokenizer_.tokens(text, max_tokens);
  tokens.insert(tokens.begin(), start_);
  tokens.push_back(separator_);
  const std::size_t count = tokens.size();
  return {.tokens = std::move(tokens), .pooled = count};
}

Sequence Transformer::pair(std::string_view first, std::string_view second, std::size_t max_tokens) const {
  constexpr std::size_t kMarks = 3;
  const std::size_t room = std::clamp(max_tokens, kMarks, this->max_tokens()) - kMarks;
  const std::vector<Token> rest = tokenizer_.tokens(second, room);
  std::vector<Token> tokens = single(first, std::max(room - rest.size(), room / 2)).tokens;
  const std::size_t second_text = tokens.size();
  tokens.insert(tokens.end(), rest.begin(), rest.end());
  tokens.resize(std::min(tokens.size(), room + kMarks - 1));
  tokens.push_back(separator_);
  return {.tokens = std::move(tokens), .second_text = second_text};
}

std::vector<Vector> Transformer::encode(std::span<const Sequence> sequences, std::size_t threads) {
  if (sequences.empty()) return {};
  while (layers_.size() < file_.count("layers")) layers_.emplace_back(file_, layers_.size());
  tokens_so_far_ += tokens_in(sequences);
  const simd::Multiply multiply =
      tokens_so_far_ > kTokensWorthLoading ? simd::load_fastest_multiply() : simd::multiply_directly;

  const std::vector<Batch> batches = batches_of(sequences, threads);
  std::vector<Workspace> spaces(std::min(threads, batches.size()), {multiply});
  std::vector<Vector> vectors(sequences.size(), Vector(width_));
  in_parallel(batches.size(), spaces.size(), [&](std::size_t thread, std::size_t batch) {
    encode_batch(sequences, batches[batch], spaces[thread], vectors);
  });
  return vectors;
}

std::vector<float> Transformer::first_states(std::span<const Sequence> sequences, const Batch& batch) {
  const std::scoped_lock lock(reading_);
  std::vector<float> states;
  std::vector<float> word(width_);
  for (const std::size_t each : batch) {
    const Sequence& sequence = sequences[each];
    for (std::size_t at = 0; at < sequence.tokens.size(); ++at) {
      std::ranges::fill(word, 0.0F);
      if (at >= sequence.second_text) add_to(word, file_.part<float>("second_text").read(0, width_));
      words_.add_row(sequence.tokens[at], word);
      const std::span<const float> position = positions_.read(at * width_, width_);
      states.insert(states.end(), position.begin(), position.end());
      at_start_(std::span(states).last(width_), word);
    }
  }
  return states;
}

void Transformer::encode_batch(std::span<const Sequence> sequences, const Batch& batch, Workspace& space,
                               std::span<Vector> out) {
  std::vector<Extent> whole;
  std::vector<Extent> pooled;  // The last layer need not compute the other tokens.
  for (const std::size_t each : batch) {
    const std::size_t tokens = sequences[each].tokens.size();
    whole.push_back({tokens, tokens});
    pooled.push_back({tokens, sequences[each].pooled});
  }
  for (RoundedRows* rows : {&space.input, &space.wide})
    rows->set_precision(precision_for(sequences[batch.front()]));
  std::vector<float> states = first_states(sequences, batch);
  for (const Layer& layer : layers_) layer(states, &layer == &layers_.back() ? pooled : whole, space);

  std::span<const float> rest = states;
  for (const std::size_t each : batch) {
    const std::size_t count = sequences[each].pooled;
    for (std::size_t token = 0; token < count; ++token, rest = rest.subspan(width_)) add_to(out[each], rest);
    for (float& value : out[each]) value /= static_cast<float>(count);
  }
}

}  // namespace om::embedding
