#include "tests/system/manual/examples.h"

#include <re2/re2.h>

#include <optional>
#include <stdexcept>
#include <utility>

#include "common/base/util/strings.h"

namespace om::test {
namespace {

// Collects examples, applying each "example:" comment to the one that follows it.
class ExampleList {
 public:
  void set_comment(std::string_view comment) { comment_ = comment; }

  void add(int line, std::string text) {
    using enum Example::Kind;
    std::string_view comment = std::exchange(comment_, {});
    Example example{.line = line, .text = std::move(text)};
    if (comment.empty()) {
      example.kind = example.text.starts_with("$ ") ? kSession : kCommands;
    } else if (comment == "text") {
      example.kind = kText;
    } else if (consume(comment, "not run: ") && !comment.empty()) {
      example.kind = kNotRun;
    } else if (consume(comment, "file ")) {
      example.kind = kFile;
      example.path = comment;
    } else {
      throw std::runtime_error("line " + std::to_string(line) + " has an unknown \"example:\" comment");
    }
    examples_.push_back(std::move(example));
  }

  std::vector<Example> take() { return std::move(examples_); }

 private:
  std::string_view comment_;
  std::vector<Example> examples_;
};

std::string without_roff_escapes(std::string_view roff) {
  static constexpr std::pair<std::string_view, std::string_view> kEscapes[] = {
      {"\\e", "\\"},  {"\\&", ""},    {"\\-", "-"},   {"\\(dq", "\""},
      {"\\(aq", "'"}, {"\\(lq", "“"}, {"\\(rq", "”"}, {"\\(pc", "·"}};
  const auto next_character = [&] {
    for (const auto& [escape, character] : kEscapes) {
      if (consume(roff, escape)) return character;
    }
    return std::exchange(roff, roff.substr(1)).substr(0, 1);
  };
  std::string text;
  while (!roff.empty()) text += next_character();
  return text + '\n';
}

// Removes colours, and replaces what differs from one run to the next.
std::string comparable(std::string text) {
  re2::RE2::GlobalReplace(&text, R"(\x1b\[[\d;]*[a-zA-Z])", "");
  re2::RE2::GlobalReplace(&text, R"(\d{4}-\d\d-\d\d(T[\d:.]+Z)?)", "DATE");
  re2::RE2::GlobalReplace(&text, R"(just now|\d+ [a-z]+ ago)", "AGE");
  re2::RE2::GlobalReplace(&text, R"(\s+)", " ");
  return std::string(trim(text));
}

}  // namespace

std::vector<Example> examples_in_page(std::string_view roff) {
  ExampleList examples;
  std::optional<std::string> block;
  int number = 0;
  int start = 0;
  for (std::string_view line : split(roff, '\n')) {
    ++number;
    if (block && line == ".Ed") {
      examples.add(start, *std::exchange(block, std::nullopt));
    } else if (block) {
      *block += without_roff_escapes(line);
    } else if (line.starts_with(".Bd -literal")) {
      block.emplace();
      start = number;
    } else if (consume(line, ".Dl ")) {
      examples.add(number, without_roff_escapes(line));
    } else if (consume(line, ".\\\" example: ")) {
      examples.set_comment(line);
    }
  }
  return examples.take();
}

std::vector<Example> examples_in_markdown(std::string_view markdown) {
  ExampleList examples;
  std::optional<std::string> block;
  int number = 0;
  int start = 0;
  for (std::string_view line : split(markdown, '\n')) {
    ++number;
    if (block && line == "```") {
      examples.add(start, *std::exchange(block, std::nullopt));
    } else if (block) {
      block->append(line).append("\n");
    } else if (line.starts_with("```")) {
      block.emplace();
      start = number;
    } else if (consume(line, "<!-- example: ")) {
      examples.set_comment(line.substr(0, line.rfind(" -->")));
    }
  }
  return examples.take();
}

std::vector<SessionStep> steps_of(std::string_view session) {
  std::vector<SessionStep> steps;
  bool continues = false;
  for (std::string_view line : split(session, '\n')) {
    const bool starts = !continues && consume(line, "$ ");
    if (starts) steps.emplace_back();
    const bool is_command = starts || continues;
    (is_command ? steps.back().command : steps.back().output).append(line).append("\n");
    continues = is_command && (line.ends_with('\\') || line.ends_with('|'));
  }
  return steps;
}

bool output_matches(std::string shown, std::string actual) {
  re2::RE2::GlobalReplace(&shown, R"(\s*\.\.\.\s*)", "ANY_TEXT");
  std::string pattern = re2::RE2::QuoteMeta(comparable(std::move(shown)));
  re2::RE2::GlobalReplace(&pattern, "ANY_TEXT", ".*");
  return re2::RE2::FullMatch(comparable(std::move(actual)), pattern);
}

}  // namespace om::test
