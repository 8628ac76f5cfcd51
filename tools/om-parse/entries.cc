#include "tools/om-parse/entries.h"

#include <algorithm>
#include <utility>

#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::parse {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kLongEntry = kKiB;  // A shorter entry is faster to parse whole than to outline.
constexpr std::size_t kLongString = 256;

bool is_escaped(std::string_view text, std::size_t at) {
  std::size_t run = 0;
  while (run < at && text[at - run - 1] == '\\') ++run;
  return run % 2 == 1;
}

// Skips blocks in which every quote has exactly one backslash before it, as in code or JSON inside a
// string. `at` must be 2 or more. The compiler vectorises the inner loop.
std::size_t skip_escaped_quotes(std::string_view text, std::size_t at) {
  constexpr std::size_t kBlock = 64;
  for (; at + kBlock <= text.size(); at += kBlock) {
    const char* block = text.data() + at - 2;
    std::uint8_t doubtful = 0;
    for (std::size_t i = 0; i < kBlock; ++i) {
      doubtful |=
          static_cast<std::uint8_t>((block[i + 2] == '"') & ((block[i + 1] != '\\') | (block[i] == '\\')));
    }
    if (doubtful != 0) break;
  }
  return at;
}

std::size_t closing_quote(std::string_view text, std::size_t from) {
  std::size_t at = text.find('"', from);
  while (at != kNowhere && is_escaped(text, at)) at = text.find('"', skip_escaped_quotes(text, at + 1));
  return at;
}

void write_outline(std::string_view text, std::string& outline) {
  outline.clear();
  std::size_t copied = 0;
  for (std::size_t open = text.find('"'); open != kNowhere;) {
    const std::size_t close = closing_quote(text, open + 1);
    if (close == kNowhere) break;
    if (close - open > kLongString) {
      outline += text.substr(copied, open + 1 - copied);
      copied = close;
    }
    open = text.find('"', close + 1);
  }
  outline += text.substr(copied);
}

// Finds the end of one JSON value, without validating it, in a text that arrives in pieces.
struct ValueScanner {
  std::size_t at = 0;
  std::int64_t depth = 0;
  bool in_string = false;

  // Continues from `at`. Returns true if the value has ended, and leaves `at` after it.
  bool scan(std::string_view text) {
    while (at < text.size()) {
      if (in_string) {
        at = std::min(closing_quote(text, at), text.size());
        if (at++ == text.size()) break;
        in_string = false;
        if (depth == 0) return true;
        continue;
      }
      const char c = text[at];
      if (depth == 0 && at > 0 && (c == ',' || c == ']' || c == '{' || c == '\n')) return true;
      ++at;
      if (c == '"') in_string = true;
      if (c == '{' || c == '[') ++depth;
      if ((c == '}' || c == ']') && --depth <= 0) return true;
    }
    at = text.size();
    return false;
  }
};

// Whether the file is one document over many lines: an array, or an object whose second line starts a member.
bool is_spread(std::string_view head) {
  head = trim(head);
  if (consume(head, "[")) {
    head = trim(head);
    return head.empty() || contains("{[]\"", head.substr(0, 1));
  }
  const std::size_t newline = head.find('\n');
  if (!head.starts_with('{') || newline == kNowhere) return false;
  const std::string_view second = trim(head.substr(newline));
  if (second.starts_with('{')) return trim(head.substr(0, newline)).ends_with('[');
  return second.starts_with('"') || second.starts_with(',');
}

}  // namespace

Entries::Entries(Input& input, Complaint complain, std::uint64_t line)
    : input_(input), complain_(std::move(complain)), line_(line) {
  if (input_.peek(kByteOrderMark.size()) == kByteOrderMark) input_.skip(kByteOrderMark.size());
  by_lines_ = line > 1 || !is_spread(input_.peek(8 * kKiB));
}

json::Value Entries::advance(bool in_outline) {
  while (by_lines_ ? take_line() : take_value()) {
    Problem problem{.line = position_.line};
    if (too_long_) {
      problem.cause = "a record is larger than the limit of 64 MiB, and was skipped";
    } else if (trim(text_).empty()) {
      continue;
    } else if (const json::Value value = parse(in_outline); document_.ok()) {
      if (value.is_object()) return value;
      problem.cause = "skipped: not a JSON object";
    } else {
      problem.line += std::max<std::uint64_t>(document_.problem().line, 1) - 1;
      problem.cause = "skipped: " + document_.problem().cause;
    }
    if (finished_ || too_long_) complain_(damage(), std::move(problem));
  }
  if (!by_lines_ && (!finished_ || open_arrays_ > 0)) {
    finished_ = true;
    open_arrays_ = 0;
    complain_(Damage::kCutShort,
              {.line = position_.line,
               .cause = "the file ends before the JSON that starts here does; what came before was read",
               .remedy = "copy or download the file again"});
  }
  return {};
}

json::Value Entries::parse(bool in_outline) {
  outlined_ = in_outline && text_.size() > kLongEntry;
  if (outlined_) {
    write_outline(text_, outline_);
    if (document_.parse(outline_)) return document_.root();
    outlined_ = false;  // Only the whole text gives the right column.
  }
  return document_.parse(text_);
}

json::Value Entries::whole() {
  if (outlined_ && !parse(false)) {
    complain_(damage(), {.line = position_.line, .cause = "skipped: " + document_.problem().cause});
  }
  return document_.root();
}

void Entries::overflow() {
  if (!std::exchange(too_long_, true)) head_ = input_.window().substr(0, kLongEntry);
}

// Guesses whether a skipped entry was a prompt. Tool output also has the user's role, but does not end a
// turn.
Damage Entries::damage() const {
  const std::string ends =
      to_lower(std::string(head_.empty() ? text_.substr(0, kLongEntry) : head_)
                   .append(text_.substr(text_.size() - std::min(text_.size(), kLongEntry))));
  const auto has_any = [&](std::initializer_list<std::string_view> signs) {
    return std::ranges::any_of(signs, [&](std::string_view sign) { return contains(ends, sign); });
  };
  const bool is_users =
      has_any({R"("user")", R"("user_message")", R"("usermessage")", R"("queued_command")"});
  const bool has_words = has_any({R"("content")", R"("message")", R"("text")", R"("prompt")"});
  const bool is_step =
      has_any({R"("tool_result")", R"("tool_use_id")", R"("functionresponse")", R"("issidechain":true)"});
  return is_users && has_words && !is_step ? Damage::kPrompt : Damage::kEntry;
}

bool Entries::take_line() {
  position_ = {input_.offset(), line_};
  too_long_ = false;
  head_.clear();
  std::size_t end = input_.window().find('\n');
  while (end == kNowhere) {
    if (input_.window().size() > kMaxRecordBytes) {
      overflow();
      input_.skip(input_.window().size());
    }
    const std::size_t searched = input_.window().size();
    if (!input_.extend()) break;
    end = input_.window().find('\n', searched);
  }
  finished_ = end != kNowhere;
  text_ = input_.window().substr(0, end);
  too_long_ = too_long_ || text_.size() > kMaxRecordBytes;
  input_.skip(text_.size() + (finished_ ? 1 : 0));
  ++line_;
  return finished_ || too_long_ || !text_.empty();
}

bool Entries::take_value() {
  if (!skip_separators()) return false;
  position_ = {input_.offset(), line_};
  too_long_ = false;
  head_.clear();
  ValueScanner scanner;
  while (!(finished_ = scanner.scan(input_.window()))) {
    if (scanner.at > kMaxRecordBytes) {
      overflow();
      // A backslash at the very end stays: it escapes what comes next.
      const std::size_t kept = is_escaped(input_.window(), scanner.at) ? 1 : 0;
      pass(scanner.at - kept);
      scanner.at = kept;
    }
    if (!input_.extend()) break;
  }
  text_ = input_.window().substr(0, scanner.at);
  too_long_ = too_long_ || text_.size() > kMaxRecordBytes;
  pass(scanner.at);
  return true;
}

bool Entries::skip_separators() {
  for (; !input_.peek(1).empty(); pass(1)) {
    const char c = input_.window().front();
    if (c == '[') {
      if (std::cmp_greater(++open_arrays_, kMaxNesting))
        throw Error("JSON is nested deeper than the limit of 512 levels");
    } else if (c == ']') {
      --open_arrays_;
    } else if (c != ',' && !is_space(c)) {
      return true;
    }
  }
  return false;
}

void Entries::pass(std::size_t size) {
  const std::string_view passed = input_.window().substr(0, size);
  for (std::size_t at = passed.find('\n'); at != kNowhere; at = passed.find('\n', at + 1)) ++line_;
  input_.skip(size);
}

}  // namespace om::parse
