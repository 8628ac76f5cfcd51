#include "common/rules/prefilter.h"

#include <algorithm>
#include <utility>

#include "common/rules/literals.h"

namespace om {
namespace {

constexpr std::size_t kLongestLiteral = 7;

// Five bits drop the letter case and keep the table small. Bytes that they confuse only let more through.
std::size_t letter_of(char c) { return c == '\n' ? 31 : static_cast<unsigned char>(c) % 32; }

}  // namespace

Prefilter::Prefilter(std::span<const std::string_view> patterns) : needs_(patterns.size()) {
  for (std::uint32_t pattern = 0; pattern < patterns.size(); ++pattern) {
    std::uint8_t need = 1;
    for (const AnyOf& literals : required_literals(patterns[pattern])) {
      // A literal as short as a blank is met so often that noting it costs more than it saves.
      const std::size_t shortest = need == 1 ? 2 : 3;
      if (std::ranges::any_of(literals, [&](const std::string& text) { return text.size() < shortest; }))
        break;
      for (const std::string_view literal : literals)
        add(literal.substr(0, kLongestLiteral), {pattern, need, 0});
      needs_[pattern] |= need;
      need *= 2;
    }
  }
  link();
}

void Prefilter::add(std::string_view literal, Hit hit) {
  Node node = 0;
  for (const char c : literal) {
    if (steps_[node][letter_of(c)] == 0) {
      steps_[node][letter_of(c)] = static_cast<Node>(steps_.size());
      steps_.emplace_back();
      first_hit_.push_back(0);
    }
    node = steps_[node][letter_of(c)];
  }
  if (Hit& last = hits_[first_hit_[node]]; first_hit_[node] != 0 && last.pattern == hit.pattern) {
    last.need |= hit.need;
    return;
  }
  hit.next = std::exchange(first_hit_[node], static_cast<std::uint32_t>(hits_.size()));
  hits_.push_back(hit);
}

// Breadth first, each node takes its missing steps and its further hits from its longest suffix.
void Prefilter::link() {
  std::vector<std::pair<Node, Node>> queue;
  for (const Node node : steps_[0]) {
    if (node != 0) queue.emplace_back(node, 0);
  }
  for (std::size_t at = 0; at < queue.size(); ++at) {
    const auto [node, suffix] = queue[at];
    std::uint32_t* end = &first_hit_[node];
    while (*end != 0) end = &hits_[*end].next;
    *end = first_hit_[suffix];
    for (std::size_t letter = 0; letter < kLetters; ++letter) {
      if (Node& step = steps_[node][letter]; step == 0) {
        step = steps_[suffix][letter];
      } else {
        queue.emplace_back(step, steps_[suffix][letter]);
      }
    }
  }
}

std::vector<std::size_t> Prefilter::candidates(std::string_view text) const {
  thread_local std::vector<std::uint8_t> unmet;
  unmet = needs_;
  Node node = 0;
  const auto read = [&, bits = unmet.data()](char c) {
    node = steps_[node][letter_of(c)];
    for (std::uint32_t hit = first_hit_[node]; hit != 0; hit = hits_[hit].next) {
      bits[hits_[hit].pattern] &= static_cast<std::uint8_t>(~hits_[hit].need);
    }
  };
  read('\n');
  for (const char c : text) read(c);

  std::vector<std::size_t> found;
  for (std::size_t pattern = 0; pattern < needs_.size(); ++pattern) {
    if (unmet[pattern] == 0) found.push_back(pattern);
  }
  return found;
}

}  // namespace om
