#include "tools/om-parse/imports.h"

#include <array>

#include "common/base/util/utf8.h"
#include "tools/om-parse/text.h"

namespace om::parse {
namespace {

constexpr std::size_t kLongestStatement = 300;

bool take_bullet(std::string_view& line) {
  std::string_view rest = line;
  const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
  rest.remove_prefix(digits);
  const bool marked =
      digits > 0 ? digits <= 3 && (consume(rest, ".") || consume(rest, ")"))
                 : consume(rest, "-") || consume(rest, "*") || consume(rest, "+") || consume(rest, "•");
  if (!marked || (!rest.empty() && !is_space(rest.front()))) return false;
  line = trim(rest);
  if (consume(line, "[ ] ") || consume(line, "[x] ") || consume(line, "[X] ")) line = trim(line);
  return true;
}

bool is_wrapped_in(std::string_view line, std::string_view mark) {
  if (line.ends_with(':')) line.remove_suffix(1);
  return consume(line, mark) && line.size() > mark.size() && line.find(mark) == line.size() - mark.size();
}

bool is_rule(std::string_view line) {
  return line.size() >= 3 && line.find_first_not_of("-=*_|: ") == std::string_view::npos;
}

bool is_heading(std::string_view line) {
  const std::size_t level = line.find_first_not_of('#');
  if (level > 0) return level == std::string_view::npos || line[level] == ' ';
  return (is_wrapped_in(line, "**") || is_wrapped_in(line, "*")) && !contains(line, ".*");
}

std::string_view without_front_matter(std::string_view text) {
  if (!starts_with_any(text, {"---\n", "---\r\n"})) return text;
  const std::size_t end = text.find("\n---", 3);
  const std::string_view first = text.substr(4, text.find('\n', 5) - 4);
  return end == std::string_view::npos || !contains(first, ":") ? text : text.substr(end + 4);
}

// Sentences stay together while they fit, because later ones often refer to the first.
void add_split(std::vector<std::string>& statements, std::string_view text) {
  while (count_characters(text.substr(0, 4 * kLongestStatement + 4)) > kLongestStatement) {
    std::size_t cut = 0;
    for (std::size_t at = 2; at + 2 < text.size() && (cut == 0 || at < kLongestStatement); ++at) {
      const bool ends_word =
          contains(".!?", text.substr(at, 1)) && text[at + 1] == ' ' && !is_lower(text[at + 2]);
      const bool is_abbreviation = text[at - 2] == '.' || is_upper(text[at - 2]) || text[at - 2] == ' ';
      if (ends_word && !is_abbreviation) cut = at + 1;
    }
    if (cut == 0) break;
    statements.emplace_back(text.substr(0, cut));
    text.remove_prefix(cut + 1);
  }
  statements.emplace_back(text);
}

}  // namespace

std::vector<std::string> statements_in(std::string_view text) {
  const std::string body = without_spans(without_front_matter(trim(text)), "<!--", "-->");
  std::vector<std::string> statements;
  std::string open;
  bool in_item = false;
  bool in_code = false;
  const auto close = [&] {
    // A line that ends in a colon introduces a list.
    if (!open.empty() && !open.ends_with(':') && !is_wrapped_in(open, "~~"))
      add_split(statements, squeeze(open));
    open.clear();
  };
  for (const std::string_view raw : split(body, '\n')) {
    std::string_view line = trim(raw);
    const bool is_fence = line.starts_with("```");
    in_code = in_code != is_fence;
    if (is_rule(line) && !in_item && line.starts_with("==")) open.clear();  // It was a heading.
    if (in_code || is_fence || line.empty() || is_rule(line) || is_heading(line)) {
      close();
      continue;
    }
    consume(line, "> ");
    const bool is_item = take_bullet(line);
    const bool wraps =
        open.size() > 60 && !contains(".!?", {&open.back(), 1}) && !line.empty() && is_lower(line.front());
    if (is_item || open.empty() || !(wraps || (in_item && is_space(raw.front())))) {
      close();
      in_item = is_item;
    }
    open.append(open.empty() ? "" : " ").append(line);
  }
  close();
  return statements;
}

void add_statements(std::vector<Memory>& memories, std::string_view text, const Memory& common) {
  for (std::string& statement : statements_in(text))
    memories.emplace_back(common).text = std::move(statement);
}

Category category_like(std::string_view labels) {
  struct Sign {
    std::string_view word;
    Category category;
  };
  static constexpr std::array<Sign, 13> kSigns{{{"prefer", Category::kPreference},
                                                {"identity", Category::kIdentity},
                                                {"personal", Category::kIdentity},
                                                {"profile", Category::kIdentity},
                                                {"professional", Category::kIdentity},
                                                {"gotcha", Category::kGotcha},
                                                {"anti_pattern", Category::kGotcha},
                                                {"bug", Category::kGotcha},
                                                {"workflow", Category::kWorkflow},
                                                {"convention", Category::kWorkflow},
                                                {"learning", Category::kLearning},
                                                {"project", Category::kProjectContext},
                                                {"decision", Category::kProjectContext}}};
  const std::string lower = to_lower(labels);
  for (const Sign& sign : kSigns) {
    if (contains(lower, sign.word)) return sign.category;
  }
  return Category::kKnowledge;
}

std::optional<Status> status_like(std::string_view state) {
  const std::string lower = to_lower(state);
  if (contains(lower, "delete")) return std::nullopt;
  return contains(lower, "archived") || contains(lower, "paused") ? Status::kArchived : Status::kActive;
}

void set_confidence(Memory& memory, std::optional<double> confidence) {
  if (confidence && *confidence >= 0 && *confidence <= 1) memory.confidence = *confidence;
}

Memory memory_from(std::string_view text, json::Value record) {
  Memory memory{.text = std::string(text),
                .created = time_of(first_of(record, {"created_at", "timestamp"})),
                .updated = time_of(record["updated_at"])};
  set_confidence(memory, record["confidence"].number());
  return memory;
}

}  // namespace om::parse
