#include "common/search/embedding/layer.h"

#include <algorithm>

namespace om::embedding {
namespace {

// Never shrinks the buffer, because growing it again would clear it.
template <typename Number>
std::span<Number> room_in(std::vector<Number>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
  return {buffer.data(), size};
}

template <typename Number>
std::span<Number> row_in(std::span<Number> rows, std::size_t row, std::size_t width) {
  return rows.subspan(row * width, width);
}

}  // namespace

void RoundedRows::clear() {
  levels_.clear();
  scales_.clear();
  starts_.resize(1);
}

void RoundedRows::add_token(std::span<const float> values) {
  constexpr float kFewestLevelsInTypicalValue = 3;
  const simd::Level* const levels = add_row(values);
  if (precision_ == Precision::kTwoRowsEach ||
      simd::mean_magnitude(values) < kFewestLevelsInTypicalValue * scales_.back().unit) {
    const std::span<float> lost = room_in(lost_, values.size());
    simd::remainders(values, levels, scales_.back(), lost.data());
    add_row(lost);
  }
  starts_.push_back(scales_.size());
}

void RoundedRows::assign(std::span<const float> values, std::size_t width) {
  clear();
  for (; !values.empty(); values = values.subspan(width)) add_token(values.first(width));
}

const simd::Level* RoundedRows::add_row(std::span<const float> values) {
  levels_.resize(levels_.size() + values.size());
  simd::Level* const levels = std::span(levels_).last(values.size()).data();
  scales_.push_back(simd::round_to_levels(values, levels));
  return levels;
}

Norm::Norm(const ModelFile& file, const std::string& name)
    : gain_(file.part<float>(name).read(0, file.count("width"))),
      bias_(file.part<float>(name + ".bias").read(0, gain_.size())) {}

void Norm::operator()(std::span<float> state, std::span<const float> change) const {
  simd::add_and_normalise(state, change.data(), gain_.data(), bias_.data());
}

Dense::Dense(const ModelFile& file, const std::string& name, std::size_t width)
    : width_(width),
      units_(file.part<float>(name + ".units").all()),
      weights_(file.part<std::int8_t>(name).read(0, outputs() * width)),
      biases_(file.part<float>(name + ".bias").read(0, outputs())),
      sums_(outputs()) {
  simd::sum_rows(weights_, sums_);
}

void Dense::multiply(const RoundedRows& input, Workspace& space) const {
  space.multiply({input.levels(), weights_, width_},
                 room_in(space.products, input.scales().size() * outputs()).data());
}

void Dense::output(const RoundedRows& input, std::size_t token, const Workspace& space,
                   std::span<float> out) const {
  const float* start = biases_.data();
  for (std::size_t row = input.first_row(token); row < input.first_row(token + 1); ++row) {
    simd::restore(&space.products[row * outputs()], input.scales()[row], {units_.data(), sums_.data(), start},
                  out);
    start = out.data();
  }
}

Layer::Layer(const ModelFile& file, std::size_t number)
    : width_(file.count("width")),
      heads_(file.count("heads")),
      project_(file, std::to_string(number) + "project", width_),
      mix_(file, std::to_string(number) + "mix", width_),
      after_attention_(file, std::to_string(number) + "after_attention"),
      widen_(file, std::to_string(number) + "widen", width_),
      narrow_(file, std::to_string(number) + "narrow", widen_.outputs()),
      at_end_(file, std::to_string(number) + "at_end") {}

void Layer::operator()(std::vector<float>& states, std::span<const Extent> texts, Workspace& space) const {
  attend(states, texts, space);
  feed_forward(states, space);
}

void Layer::attend(std::vector<float>& states, std::span<const Extent> texts, Workspace& space) const {
  space.input.assign(states, width_);
  project_.multiply(space.input, space);
  const std::span<float> attended = room_in(space.attended, states.size());
  std::size_t first = 0;
  std::size_t kept = 0;
  for (const auto [tokens, wanted] : texts) {
    const std::span<float> projections = room_in(space.projections, tokens * project_.outputs());
    for (std::size_t token = 0; token < tokens; ++token)
      project_.output(space.input, first + token, space, row_in(projections, token, project_.outputs()));
    simd::attend(projections, width_, heads_, attended.subspan(kept * width_, wanted * width_));
    if (kept < first)
      std::ranges::copy(std::span(states).subspan(first * width_, wanted * width_), &states[kept * width_]);
    first += tokens;
    kept += wanted;
  }
  states.resize(kept * width_);
  space.input.assign(attended.first(states.size()), width_);
  add_outputs(mix_, space.input, after_attention_, states, space);
}

void Layer::feed_forward(std::span<float> states, Workspace& space) const {
  space.input.assign(states, width_);
  widen_.multiply(space.input, space);
  space.wide.clear();
  const std::span<float> row = room_in(space.row, widen_.outputs());
  for (std::size_t token = 0; token < space.input.tokens(); ++token) {
    widen_.output(space.input, token, space, row);
    simd::gelu(row);
    space.wide.add_token(row);
  }
  add_outputs(narrow_, space.wide, at_end_, states, space);
}

void Layer::add_outputs(const Dense& dense, const RoundedRows& input, const Norm& norm,
                        std::span<float> states, Workspace& space) const {
  dense.multiply(input, space);
  const std::span<float> change = room_in(space.row, width_);
  for (std::size_t token = 0; token < input.tokens(); ++token) {
    dense.output(input, token, space, change);
    norm(row_in(states, token, width_), change);
  }
}

}  // namespace om::embedding
