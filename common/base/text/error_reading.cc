#include "common/base/text/error_reading.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <map>
#include <optional>
#include <vector>

#include "common/base/text/error_words.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// Messages that follow their subject, as in "config.yml: No such file or directory".
constexpr std::string_view kVerdicts[] = {
    "command not found",      "not found",          "no such file",         "permission denied",
    "connection refused",     "connection reset",   "connection timed out", "operation not permitted",
    "address already in use", "is a directory",     "not a directory",      "no space left",
    "unbound variable",       "segmentation fault", "too many open files",  "read-only file system"};

constexpr std::string_view kComplaints[] = {"cannot ",
                                            "can't ",
                                            "could not ",
                                            "couldn't ",
                                            "unable to ",
                                            "failed to ",
                                            "no such ",
                                            "no module named",
                                            "no rule to make",
                                            "no matches found",
                                            "no required module",
                                            "is not defined",
                                            "is not a function",
                                            "is not recognized",
                                            "is not assignable",
                                            "is not a git command",
                                            "does not exist",
                                            "already exists",
                                            "undefined reference",
                                            "undefined symbol",
                                            "multiple definition",
                                            "unexpected token",
                                            "syntax error",
                                            "parse error",
                                            "invalid option",
                                            "unrecognized option",
                                            "unknown option",
                                            "unknown command",
                                            "unknown flag",
                                            "missing script",
                                            "missing separator",
                                            "out of memory",
                                            "blocked by cors",
                                            "merge conflict in",
                                            "[rejected]",
                                            "net::err_",
                                            "undefined method",
                                            "undefined local variable",
                                            "x509: ",
                                            "is already allocated",
                                            "deadline exceeded",
                                            "authentication failed",
                                            "econnrefused",
                                            "eaddrinuse"};

// Words after which a person starts to quote.
constexpr std::string_view kLeadIns =
    " says said saying get gets getting got see seeing shows showing throws throwing gives giving prints hit "
    "hitting"
    " reports complains error again ";

constexpr std::string_view kStartsOfCode =
    " throw raise return except catch def func fn assert expect print echo ";
// These also start sentences.
constexpr std::string_view kStartsOfCodeOrProse = " if elif else case const let var class import ";
constexpr std::string_view kMildLevels = " warn warning note hint help info debug ";

bool starts_in_any_case(std::string_view text, std::string_view lower_prefix) {
  return text.size() >= lower_prefix.size() &&
         std::ranges::equal(text.substr(0, lower_prefix.size()), lower_prefix, {},
                            [](char c) { return to_lower(c); });
}

// The words that may start a label or a phrase, by a hash of their first three letters in either case.
class SignTable {
 public:
  SignTable() {
    for (const std::string_view sign : kVerdicts) add(sign);
    for (const std::string_view sign : kComplaints) add(sign);
    for (const std::string_view sign : {"err", "exception", "fatal", "fail", "panic"}) add(sign);
  }

  // For both, `text` has at least three bytes.
  bool may_start(const char* text) const { return is_used_[slot_of(text)]; }
  bool starts(std::string_view text) const {
    const auto [first, last] = signs_.equal_range(slot_of(text.data()));
    return std::any_of(first, last, [&](const auto& each) { return starts_in_any_case(text, each.second); });
  }

 private:
  static constexpr std::size_t kSlots = 1U << 15U;

  static std::size_t slot_of(const char* text) {
    const auto letter = [&](int at) { return static_cast<unsigned char>(text[at]) & 31U; };
    return letter(0) << 10U | letter(1) << 5U | letter(2);
  }
  void add(std::string_view sign) {
    signs_.emplace(slot_of(sign.data()), sign);
    is_used_[slot_of(sign.data())] = true;
  }

  std::multimap<std::size_t, std::string_view> signs_;
  std::bitset<kSlots> is_used_;
};

// Source code, stack frames, warnings and tests that passed mention errors without stating one.
bool only_mentions_errors(std::string_view line) {
  for (const std::string_view start :
       {"//", "/*", "* ", "# ", "+", "✓", "✔", "√", "> ", "File \"", "--- PASS", "=== ", "(pass)", "console.",
        "logger.", "log.", "slog.", "fmt."})
    if (line.starts_with(start) && !(start == "> " && contains(line, "rror: "))) return true;
  const std::string_view first = leading_word(line);
  const std::string_view after = trim(line.substr(first.size()));
  if (!first.empty() && is_digit(first.front()) && after.starts_with('|')) return true;
  if (is_listed(kStartsOfCodeOrProse, first) &&
      (contains("{;:", line.substr(line.size() - 1)) || contains(line, " = ")))
    return true;
  if (is_listed(kMildLevels, first) && (after.starts_with(':') || first.starts_with("warn"))) return true;
  const bool is_frame = first == "at" && !contains(line, ": ");
  const bool has_passed =
      first == "ok" && ((!after.empty() && is_digit(after.front())) || line.starts_with("ok  "));
  if (is_frame || has_passed || is_listed(kStartsOfCode, first) ||
      is_listed(" PASS PASSED WARN WARNING INFO DEBUG ", first))
    return true;
  for (const std::string_view part :
       {": warning", ": note:", "npm warn", "npm WARN", " PASSED", "  warning  "})
    if (contains(line, part)) return true;
  return false;
}

struct ErrorLabel {
  std::size_t begin;
  std::size_t end;  // The message starts here.
  std::string_view name;
  Clarity clarity = Clarity::kLabelled;
};

// The length of a code and colon after a label, as in "error TS2304:", "error[E0425]:" and "ERROR 1045
// (28000):".
std::optional<std::size_t> colon_after_label(std::string_view text) {
  const std::size_t colon = text.substr(0, 48).find(':');
  if (colon == kNowhere || text.substr(colon).starts_with("::")) return std::nullopt;
  const std::string_view code = trim(text.substr(0, colon));
  const bool is_code =
      code.empty() || code == "\"" || (code.starts_with('[') && code.ends_with(']')) ||
      (std::ranges::none_of(code, is_lower) && !contains(code, "-") && std::ranges::any_of(code, is_digit));
  return is_code ? std::optional(colon + 1) : std::nullopt;
}

std::optional<ErrorLabel> label_at(std::string_view line, std::size_t begin) {
  const std::string_view word = leading_word(line.substr(begin));
  const std::string_view before = line.substr(0, begin);
  const std::size_t end = begin + word.size();
  const std::string_view after = line.substr(end);
  if (before.ends_with("(\"") || before.ends_with("('") || before.ends_with("(f\"")) return std::nullopt;

  const bool is_class =
      is_upper(word.front()) && (word.ends_with("Error") || word.ends_with("Exception") ||
                                 before.ends_with("errors.") || before.ends_with("exceptions."));
  // A comment that documents an exception.
  if (after.starts_with(": If ") || after.starts_with(": When ")) return std::nullopt;
  const bool is_level = word.size() <= 5 && is_listed(" error err fatal panic ", to_lower(word));
  if (is_class || is_level) {
    if (const auto colon = colon_after_label(after)) return ErrorLabel{begin, end + *colon, word};
  }
  if (is_level) {
    // "Error loading the cart: ...", but not the heading "Error Handling".
    const bool is_sentence = (begin == 0 || before.ends_with(": ")) && after.size() > 1 && after[0] == ' ' &&
                             is_lower(after[1]) && contains(after, ": ");
    const bool stands_out = std::ranges::none_of(word, is_lower) || before.ends_with("npm ") ||
                            (before.ends_with('[') && after.starts_with(']')) || after.starts_with("=\"") ||
                            (before.ends_with("  ") && after.starts_with("  ")) || is_sentence;
    if (stands_out && !after.starts_with('('))
      return ErrorLabel{begin, end, word,
                        is_sentence && is_lower(word.back()) ? Clarity::kWorded : Clarity::kLabelled};
  }
  if (word == "panicked" && after.starts_with(" at ")) return ErrorLabel{begin, end + 3, "panic"};
  if (word == "FAIL" || word == "FAILED") return ErrorLabel{begin, end, "fail", Clarity::kHinted};

  // Go's compiler and many linters give only a position: "main.go:5:2: undefined: x".
  if (before.ends_with('.') && is_lower(word.front()) && word.size() <= 4 && after.starts_with(':')) {
    const std::size_t text = after.find_first_not_of(":0123456789");
    if (text == kNowhere || text < 3 || !after.substr(text - 1).starts_with(": ")) return std::nullopt;
    // Tests also log their progress after a line number.
    const bool has_column = std::ranges::count(after.substr(0, text), ':') > 2;
    const std::string message = to_lower(after.substr(text));
    const auto has = [&](std::string_view part) { return contains(message, part); };
    if (has_column ||
        std::ranges::any_of(std::array{"expect", "want", "should", "attempt to", "invalid"}, has))
      return ErrorLabel{begin, end + text, "", Clarity::kWorded};
  }
  return std::nullopt;
}

std::vector<ErrorLabel> labels_in(std::string_view line) {
  std::vector<ErrorLabel> labels;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (!is_alpha(line[i])) continue;
    if (const auto label = label_at(line, i)) labels.push_back(*label);
    i += leading_word(line.substr(i)).size();
  }
  return labels;
}

struct ErrorPhrase {
  std::size_t begin = kNowhere;
  bool is_verdict = false;
};

ErrorPhrase first_phrase(std::string_view text) {
  const std::string lower = to_lower(text);
  ErrorPhrase first;
  const auto look_for = [&](std::string_view phrase, bool is_verdict) {
    const std::size_t at = lower.find(phrase);
    if (at < first.begin && (at == 0 || !is_alpha(lower[at - 1]))) first = {at, is_verdict};
  };
  for (const std::string_view phrase : kVerdicts) look_for(phrase, true);
  for (const std::string_view phrase : kComplaints) look_for(phrase, false);
  return first;
}

// Where the clause that holds `at` starts: after a colon, or after a log's prefix.
std::size_t start_of_clause(std::string_view text, std::size_t at) {
  std::size_t start = 0;
  for (const std::string_view divider : {": ", "] ", "| ", "  ", "\t", ". ", "? "})
    if (const std::size_t found = text.substr(0, at).rfind(divider); found != kNowhere)
      start = std::max(start, found + divider.size());
  return start;
}

// Where the words of a program start in a clause that a person began, or `start`.
std::size_t after_lead_in(std::string_view text, std::size_t start, std::size_t phrase) {
  for (std::size_t i = start; i < phrase; ++i) {
    const std::string_view word = leading_word(text.substr(i));
    const bool fails_with = word == "with" && first_sign_of_error(text.substr(start, i - start)) != kNowhere;
    const bool is_alone = (i == 0 || text[i - 1] == ' ') && text.substr(i + word.size()).starts_with(' ');
    i += word.size();
    if (is_alone && (fails_with || is_listed(kLeadIns, word))) start = i + 1;
  }
  return start;
}

// Where the statement that holds a phrase starts.
std::size_t start_of_statement(std::string_view text, const ErrorPhrase& phrase) {
  std::size_t start = start_of_clause(text, phrase.begin);
  if (phrase.is_verdict && start == phrase.begin && text.substr(0, start).ends_with(": ")) {
    const std::size_t subject = start_of_clause(text, start - 2);
    const std::string_view name = text.substr(subject, start - 2 - subject);
    const std::string_view last_word = name.substr(name.rfind(' ') + 1);
    const bool is_shell = last_word.starts_with("zsh") || last_word.starts_with("(eval)");
    if (!is_shell) start = subject;
  }
  return after_lead_in(text, start, phrase.begin);
}

// If the statement opens inside quotes, it ends with them.
std::string_view statement_from(std::string_view line, std::size_t begin) {
  std::string_view statement = trim(line.substr(begin));
  for (const char quote : {'`', '"'}) {
    const bool is_inside = std::ranges::count(line.substr(0, begin), quote) % 2 == 1;
    const bool opens =
        statement.starts_with(quote) && contains(statement.substr(0, statement.find(quote, 1)), " ");
    if (!is_inside && !opens) continue;
    const std::size_t close = statement.rfind(quote);
    if (close != kNowhere && close > 0) statement = statement.substr(0, close);
  }
  return statement;
}

std::string signature_of(std::string_view statement, std::string_view label) {
  std::vector<std::string> words = error_words(statement);
  if (says_only_failure(words)) return {};
  // zsh puts the name last, and other shells first.
  if (words.size() >= 4 && join(words, " ").starts_with("command not found "))
    words = {words[3], "command not found"};
  if (const std::string all = join(words, " "); all.ends_with(" command not found") || words.size() >= 3)
    return all;
  // "KeyError: 'name'" needs its label. Longer messages are often quoted without theirs.
  if (label.empty() && words.size() < 2) return {};
  const bool is_level = is_listed(" error err fatal ", to_lower(label));
  if (is_level && words.size() < 2 && !std::ranges::any_of(statement, is_upper)) return {};
  if (!label.empty() && !is_level) words.insert(words.begin(), to_lower(label));
  return join(words, " ");
}

bool looks_like_code(std::string_view line) {
  return line.ends_with(';') || contains(line, ") => ") || contains(line, " := ") || contains(line, "${") ||
         contains(line, "%v") || contains(line, "%w") || contains(line, "%s");
}

}  // namespace

std::string_view leading_word(std::string_view text) {
  const auto end = std::ranges::find_if(text, [](char c) { return !is_alnum(c) && c != '_'; });
  return {text.begin(), end};
}

std::size_t first_sign_of_error(std::string_view line) {
  static const SignTable signs;
  for (std::size_t i = 0; i + 2 < line.size(); ++i) {
    if (line[i] != ':' && !signs.may_start(&line[i])) continue;
    const bool in_word = i > 0 && is_alpha(line[i - 1]);
    if (in_word && line[i] == ':' && is_digit(line[i + 1])) return i;
    if ((!in_word || line[i] == 'E') && signs.starts(line.substr(i))) return i;
  }
  return kNowhere;
}

ErrorReading read_error(std::string_view line) {
  if (only_mentions_errors(line)) return {};
  ErrorReading reading;
  const std::vector<ErrorLabel> labels = labels_in(line);
  // One error often wraps another. The last label is on the cause.
  for (auto label = labels.rbegin(); label != labels.rend(); ++label) {
    const std::string_view message = line.substr(label->end);
    const ErrorPhrase phrase = first_phrase(message);
    std::string signature;
    if (phrase.begin != kNowhere && !contains(message.substr(0, phrase.begin), ". "))
      signature =
          signature_of(statement_from(line, label->end + start_of_statement(message, phrase)), label->name);
    if (signature.empty()) signature = signature_of(statement_from(line, label->end), label->name);
    if (!signature.empty()) {
      const auto clearest = std::ranges::max(labels, {}, &ErrorLabel::clarity).clarity;
      return {clearest, std::move(signature), label->begin,
              is_lower(line[label->begin]) && looks_like_code(line)};
    }
    reading = {.clarity = Clarity::kFailure, .begin = label->begin};
  }

  const ErrorPhrase phrase = first_phrase(line);
  if (phrase.begin == kNowhere) {
    if (contains(to_lower(line), "failed")) reading.clarity = Clarity::kFailure;
    return reading;
  }
  const std::size_t begin = start_of_statement(line, phrase);
  const std::string_view statement = statement_from(line, begin);
  std::string signature = signature_of(statement, "");
  if (signature.empty()) return {.clarity = Clarity::kFailure, .begin = begin};
  const bool is_quoted = begin > start_of_clause(line, phrase.begin);
  const bool opens_statement = begin == phrase.begin && (is_upper(line[begin]) || line[begin] != 'c');
  const bool is_marked = is_quoted || opens_statement || line.substr(0, phrase.begin).ends_with(": ") ||
                         contains(statement.substr(0, statement.find(". ")), ": ");
  const std::string_view after_phrase = line.substr(std::min(line.find(' ', phrase.begin), line.size()));
  const bool is_question = is_listed(" we you I i ", leading_word(trim(after_phrase)));
  const bool is_list_item = line.starts_with("- ") || contains(line, "**");
  return {Clarity::kWorded, std::move(signature), begin,
          !is_marked || is_question || is_list_item || looks_like_code(line)};
}

}  // namespace om
