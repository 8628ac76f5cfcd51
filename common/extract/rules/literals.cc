#include "common/extract/rules/literals.h"

#include <algorithm>
#include <utility>

namespace om::extract {
namespace {

constexpr int kDeepestGroup = 64;

// Ranks a requirement by the length of its shortest string, up to five. On a tie, fewer strings are better.
std::pair<std::size_t, std::ptrdiff_t> selectivity(const AnyOf& strings) {
  std::size_t shortest = 5;
  for (const std::string& text : strings)
    shortest = std::min(shortest, text.size() + (std::ranges::any_of(text, is_rare_mark) ? 3 : 0));
  return {shortest, -std::ssize(strings)};
}

class LiteralReader {
 public:
  explicit LiteralReader(std::string_view pattern) : rest_(pattern) {}

  std::vector<AnyOf> read() {
    std::vector<AnyOf> required = alternatives("", 0);
    return understood_ ? std::move(required) : std::vector<AnyOf>();
  }

 private:
  // `lead` is the literal text just before the alternatives. The first requirement of the result combines the
  // best requirement of each branch, the second combines the second best, and so on.
  std::vector<AnyOf> alternatives(const std::string& lead, int depth) {
    std::vector<AnyOf> required = sequence(lead, depth);
    while (consume(rest_, "|")) {
      const std::vector<AnyOf> branch = sequence(lead, depth);
      if (branch.empty()) required.clear();
      if (required.empty()) continue;
      while (required.size() < branch.size()) required.push_back(required.back());
      for (std::size_t at = 0; at < required.size(); ++at) {
        const AnyOf& more = branch[std::min(at, branch.size() - 1)];
        required[at].insert(required[at].end(), more.begin(), more.end());
      }
    }
    return required;
  }

  std::vector<AnyOf> sequence(std::string run, int depth) {
    std::vector<AnyOf> required;
    const auto end_run = [&] {
      if (!run.empty()) required.push_back({std::exchange(run, {})});
    };
    while (understood_ && !rest_.empty() && rest_.front() != '|' && rest_.front() != ')') {
      std::vector<AnyOf> inner;
      std::string_view letter;
      if (consume(rest_, "(")) {
        inner = group(run, depth + 1);
      } else {
        letter = next_letter(run.empty());
      }
      const Repeat repeat = next_repeat();
      if (repeat != Repeat::kOptional) {
        run += letter;
        if (!inner.empty()) run.clear();  // The group's strings already start with `run`, or are better.
        for (AnyOf& strings : inner) required.push_back(std::move(strings));
      }
      if (letter.empty() || repeat != Repeat::kOnce) end_run();
    }
    end_run();
    std::ranges::stable_sort(required, std::greater(), selectivity);
    required.resize(std::min(required.size(), kMaxRequired));
    return required;
  }

  std::vector<AnyOf> group(const std::string& lead, int depth) {
    if (depth > kDeepestGroup || rest_.starts_with("?P") || rest_.starts_with("?<")) understood_ = false;
    if (rest_.starts_with('?')) {
      rest_.remove_prefix(std::min(rest_.find_first_of(":)"), rest_.size()));
      // After a flag group, as in "a(?m)*", a repeat applies to the item before the group.
      if (rest_.size() > 1 && rest_.front() == ')' && contains("?*{", rest_.substr(1, 1)))
        understood_ = false;
      consume(rest_, ":");
    }
    std::vector<AnyOf> required = alternatives(lead, depth);
    consume(rest_, ")");
    return required;
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // Consumes one item other than a group. Returns the text that it matches, or "" if that is not fixed.
  std::string_view next_letter(bool starts_run) {
    if (const auto byte = static_cast<unsigned char>(rest_.front()); byte >= 0x80) {
      const std::string_view letter = take(byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4);
      const bool caseless = byte >= 0xE3 && byte <= 0xE9;  // Chinese and Japanese.
      return caseless ? letter : "";
    }
    const std::string_view first = take(1);
    if (first == "^") return starts_run ? std::string_view(&kStart, 1) : "";
    if (first == "[") skip_class();
    if (first != "\\") return contains("[.$", first) ? "" : first;
    const std::string_view escaped = take(1);
    if (escaped.empty() || !is_alnum(escaped.front())) return escaped;
    if (escaped == "n") return "\n";
    if (!contains("AbBdDsStwWz", escaped)) understood_ = false;
    return "";
  }

  void skip_class() {
    consume(rest_, "^");
    consume(rest_, "]");
    while (!rest_.empty() && !consume(rest_, "]")) {
      if (rest_.starts_with("[:")) understood_ = false;
      take(rest_.front() == '\\' ? 2 : 1);
    }
  }

  enum class Repeat { kOnce, kAtLeastOnce, kOptional };

  Repeat next_repeat() {
    if (rest_.empty() || !contains("?*+{", rest_.substr(0, 1))) return Repeat::kOnce;
    const std::string_view mark = take(rest_.front() == '{' ? rest_.find_first_not_of("0123456789,", 1) : 1);
    if (mark.front() == '{' && !consume(rest_, "}")) understood_ = false;
    consume(rest_, "?");
    return mark == "+" || (mark.size() > 1 && mark[1] >= '1') ? Repeat::kAtLeastOnce : Repeat::kOptional;
  }

  std::string_view rest_;
  bool understood_ = true;
};

}  // namespace

std::vector<AnyOf> required_literals(std::string_view pattern) { return LiteralReader(pattern).read(); }

}  // namespace om::extract
