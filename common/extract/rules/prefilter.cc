#include "common/extract/rules/prefilter.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace om::extract {
namespace {

constexpr std::size_t kLongestLiteral = 7;

// Maps bytes to a small alphabet, which keeps the table small and ignores letter case. Bytes that share a
// letter can only cause false positives.
constexpr auto kLetterOf = [] {
  std::array<std::uint8_t, 256> letters{};
  for (std::size_t byte = 0; byte < letters.size(); ++byte) {
    const auto c = static_cast<char>(byte);
    letters[byte] = c == '\n' || c == kStart      ? 30
                    : c == ':'                    ? 29
                    : is_rare_mark(c)             ? 28
                    : is_alpha(c) || !is_ascii(c) ? byte % 32 % 28
                    : c == ' '                    ? 0
                                                  : 27;
  }
  return letters;
}();

std::size_t letter_of(char c) { return kLetterOf[static_cast<unsigned char>(c)]; }

}  // namespace

Prefilter::Prefilter(std::span<const std::string_view> patterns)
    : groups_((patterns.size() + kGroup - 1) / kGroup), rows_(groups_), unneeded_(groups_) {
  for (std::size_t pattern = 0; pattern < patterns.size(); ++pattern) {
    const std::vector<AnyOf> required = required_literals(patterns[pattern]);
    const std::uint64_t bit = std::uint64_t{1} << pattern % kGroup;
    for (std::size_t need = 0; need < kMaxRequired; ++need) {
      if (need >= required.size() || !has_room_for(required[need])) {
        unneeded_[pattern / kGroup].needs[need] |= bit;
        continue;
      }
      for (const std::string_view literal : required[need])
        own_row(add(literal.substr(0, kLongestLiteral)))[pattern / kGroup].needs[need] |= bit;
    }
  }
  link();
}

// A single letter occurs so often that tracking it costs more than it saves.
bool Prefilter::has_room_for(const AnyOf& literals) const {
  return nodes_.size() + literals.size() * kLongestLiteral <= std::numeric_limits<Index>::max() &&
         std::ranges::all_of(
             literals, [](const std::string& text) { return text.size() > 1 || is_rare_mark(text[0]); });
}

Prefilter::Index Prefilter::add(std::string_view literal) {
  Index node = 0;
  for (const char c : literal) {
    if (nodes_[node].steps[letter_of(c)] == 0) {
      nodes_[node].steps[letter_of(c)] = static_cast<Index>(nodes_.size());
      nodes_.emplace_back();
    }
    node = nodes_[node].steps[letter_of(c)];
  }
  return node;
}

std::span<Prefilter::Satisfied> Prefilter::own_row(Index node) {
  if (nodes_[node].row == 0) {
    nodes_[node].row = static_cast<Index>(rows_.size() / groups_);
    rows_.resize(rows_.size() + groups_);
  }
  return std::span(rows_).subspan(nodes_[node].row * groups_, groups_);
}

// Breadth first, each node inherits its missing transitions and the satisfied requirements from its longest
// suffix.
void Prefilter::link() {
  std::vector<std::pair<Index, Index>> queue;
  for (const Index node : nodes_[0].steps) {
    if (node != 0) queue.emplace_back(node, 0);
  }
  for (std::size_t at = 0; at < queue.size(); ++at) {
    Node& node = nodes_[queue[at].first];
    const Node& suffix = nodes_[queue[at].second];
    if (node.row == 0) node.row = suffix.row;
    for (std::size_t group = 0; group < groups_; ++group)
      rows_[node.row * groups_ + group] |= rows_[suffix.row * groups_ + group];
    for (std::size_t letter = 0; letter < kLetters; ++letter) {
      if (Index& step = node.steps[letter]; step == 0) {
        step = suffix.steps[letter];
      } else {
        queue.emplace_back(step, suffix.steps[letter]);
      }
    }
  }
}

// Each step depends on the previous one, so three parts of the text are scanned in an interleaved loop to
// keep the processor busy. The parts overlap enough that no literal is missed.
std::span<const Prefilter::Index> Prefilter::rows_reached(std::string_view text) const {
  const std::size_t size = std::min(text.size(), text.size() / 3 + kLongestLiteral);
  const char* const head = text.data();
  const char* const middle = head + (text.size() - size) / 2;
  const char* const tail = head + (text.size() - size);
  if (reached_.size() < 3 * size) reached_.resize(3 * size);

  const Node* const nodes = nodes_.data();
  Index* end = reached_.data();
  const auto step = [&](const Node* from, char c) {
    const Node* to = nodes + from->steps[letter_of(c)];
    // Branch-free, so that a step does not wait for another's node to come from memory.
    *end = to->row;
    end += static_cast<int>(to->row != 0);
    return to;
  };
  const Node* first = nodes + nodes->steps[letter_of(kStart)];
  const Node* second = nodes;
  const Node* third = nodes;
  for (std::size_t at = 0; at < size; ++at) {
    first = step(first, head[at]);
    second = step(second, middle[at]);
    third = step(third, tail[at]);
  }
  return {reached_.data(), end};
}

std::span<const std::size_t> Prefilter::candidates(std::string_view text) const {
  const std::span<const Index> reached = rows_reached(text);
  found_.clear();
  for (std::size_t group = 0; group < groups_; ++group) {
    Satisfied satisfied = unneeded_[group];
    for (const Index row : reached) satisfied |= rows_[row * groups_ + group];
    std::uint64_t passed = ~std::uint64_t{0};
    for (const std::uint64_t need : satisfied.needs) passed &= need;
    for (; passed != 0; passed &= passed - 1) found_.push_back(group * kGroup + std::countr_zero(passed));
  }
  return found_;
}

}  // namespace om::extract
