#include "common/base/text/error_words.h"

#include <algorithm>

#include "common/base/util/strings.h"

namespace om {
namespace {

constexpr std::size_t kMostErrorWords = 24;

constexpr std::string_view kFailureWords =
    " a an the of in on at to for with and or is was are be been has have had not no by from this that it "
    "see above"
    " below more details log logs error errors err fatal fail fails failed failing failure failures "
    "exception panic"
    " exit exited exiting code status non-zero nonzero returned process completed finished command commands "
    "build"
    " compilation compile test tests suite suites file files run running script job task step execution found"
    " occurred unknown unexpected unhandled uncaught internal server something went wrong aborting aborted "
    "due"
    " previous problem problems warning warnings passed skipped total traceback most recent call last assert"
    " assertion assertionerror assertionfailederror expect expected received actual got want but equal equals"
    " strictly deeply values tobe toequal tostrictequal true false null none nil undefined left right "
    "mismatched"
    " types syntax syntaxerror invalid typeerror valueerror runtimeerror ld make ninja subcommand stopped "
    "stop"
    " elifecycle lifecycle errno syscall path cwd signal killed terminated interrupted timeout timed out "
    "message"
    " string object request response result ms s seconds line unable cannot could read fetch load open find "
    "such"
    " directory permission denied ";

// Lines that follow the real error, or stand for any.
constexpr std::string_view kSummaries[] = {
    "could not compile",     "a complete log",   "test failed to rerun",     "command failed",
    "linker command failed", "lifecycle script", "failed to push some refs", "subprocess-exited-with-error",
    "to see the full stack", "re-run maven",     "for more information",     "some checks"};

constexpr std::string_view kRemarkWords =
    " i i'm im i've i'd we we're my our me please pls again why how what what's whats anyone thanks"
    " help fix let's lets here today now anymore locally ";
constexpr std::string_view kJoiningWords =
    " when whenever after while but and so because since every which though ";
constexpr std::string_view kPlaceWords = " in on at from for during inside ";
constexpr std::string_view kUnits =
    " ms s m h ns us sec secs b kb mb gb kib mib gib k x th st nd rd am pm z ";

bool is_hex_digit(char c) { return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'f'); }
bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

// Whether a run of letters and digits is a number, a quantity or an id. "boto3" and "TS2304" are names.
bool is_changing(std::string_view run) {
  if (!has_digit(run)) return false;
  if (run.starts_with("0x") || run.size() >= 20) return true;
  if (run.size() >= 6 && std::ranges::all_of(run, is_hex_digit)) return true;
  if (run.front() == 'v') run.remove_prefix(1);
  const std::string_view rest = run.substr(std::min(run.find_first_not_of("0123456789"), run.size()));
  if (rest.empty() || (rest.size() < run.size() && is_listed(kUnits, to_lower(rest)))) return true;
  int numbers = 0;
  for (std::size_t i = 0; i < run.size(); ++i)
    numbers += is_digit(run[i]) && (i == 0 || !is_digit(run[i - 1]));
  return numbers >= 2 && run.size() >= 5;
}

// A name such as "worker-17.lock" without its numbers and ids.
std::string steady_part(std::string_view name) {
  if (has_digit(name) && name.size() >= 32 &&
      std::ranges::all_of(name, [](char c) { return is_hex_digit(c) || c == '-'; }))
    return {};
  std::string steady;
  bool after_id = false;
  for (std::size_t begin = 0, end = 0; begin < name.size(); begin = end + 1) {
    for (end = begin; end < name.size() && (is_alnum(name[end]) || !is_ascii(name[end]));) ++end;
    const std::string_view run = name.substr(begin, end - begin);
    // As in "req_Ab3dEfGh".
    const bool is_random = begin > 0 && name[begin - 1] == '_' && run.size() >= 8 && has_digit(run) &&
                           std::ranges::any_of(run.substr(1), is_upper) && std::ranges::any_of(run, is_lower);
    after_id = is_random || is_changing(run) ||
               (after_id && run.size() >= 4 && std::ranges::all_of(run, is_hex_digit));
    if (run.empty() || after_id) continue;
    if (!steady.empty()) steady += name[begin - 1];
    steady += to_lower(run);
  }
  return steady;
}

// Whether the token is a place in a source file, such as "app.ts:12:3".
bool is_source_position(std::string_view token) {
  const std::size_t colon = token.find(':', 2);
  return colon != std::string_view::npos && colon + 1 < token.size() && is_digit(token[colon + 1]) &&
         !contains(token, "://");
}

// Packages, such as "@scope/name" and "lodash/fp", are names and not paths.
bool is_file_path(std::string_view token) {
  const std::size_t slash = token.find_last_of("/\\");
  if (slash == std::string_view::npos || token.front() == '@') return false;
  return contains("/.~", token.substr(0, 1)) || contains(token, "\\") || contains(token, ":/") ||
         contains(token.substr(slash), ".");
}

std::string_view last_name(std::string_view path) {
  path = path.substr(0, path.find_first_of("?#"));
  while (path.ends_with('/')) path.remove_suffix(1);
  return path.substr(path.find_last_of("/\\") + 1);
}

// If something is missing, its name is what the error is about. Otherwise a path only says where it happened.
bool is_about_something_missing(std::string_view text) {
  const std::string lower = to_lower(text);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"no such", "not found", "find", "resolve", "not exist",
                                              "missing", "import", "pathspec"},
      [&](std::string_view sign) { return contains(lower, sign); });
}

struct MessageToken {
  std::string_view text;
  std::string_view gap;   // What stands between the token before and this one.
  std::string_view rest;  // From this token to the end of the line.
};

std::vector<MessageToken> message_tokens(std::string_view text) {
  const auto is_inner = [&](std::size_t i) {
    if (text[i] == '\'')
      return i > 0 && is_alpha(text[i - 1]) && i + 1 < text.size() && is_alpha(text[i + 1]);
    return !is_space(text[i]) && !contains("\"`()[]{}<>,;=|*", text.substr(i, 1));
  };
  std::vector<MessageToken> tokens;
  std::size_t after_last = 0;
  for (std::size_t i = 0; i < text.size() && tokens.size() < 3 * kMostErrorWords; ++i) {
    const std::size_t begin = i;
    while (i < text.size() && is_inner(i)) ++i;
    std::size_t end = i;
    while (end > begin && contains(".:!?-\\", text.substr(end - 1, 1))) --end;
    if (end == begin) continue;
    tokens.push_back(
        {text.substr(begin, end - begin), text.substr(after_last, begin - after_last), text.substr(begin)});
    after_last = end;
  }
  return tokens;
}

// Curly quotes become straight ones. Arrows, box drawing and emoji become spaces.
std::string with_plain_punctuation(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (consume(text, "‘") || consume(text, "’")) {
      plain += '\'';
    } else if (consume(text, "“") || consume(text, "”")) {
      plain += '"';
    } else if (consume(text, "—")) {
      plain += " - ";
    } else if (consume(text, "\u00a0") || consume(text, "\ufe0f")) {
      plain += ' ';
    } else if (text.front() == '\xe2' || text.front() == '\xf0') {
      text.remove_prefix(std::min<std::size_t>(text.front() == '\xe2' ? 3 : 4, text.size()));
      plain += ' ';
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return plain;
}

// Whether the message is over before `token`, given that enough of it has been read to stand alone.
bool starts_afterword(const MessageToken& token, std::string_view next) {
  for (const std::string_view stop : {". ", "? ", "! ", ".\" ", " - ", " -- ", "   ", "\t"})
    if (contains(token.gap, stop) && !contains(token.gap, ":") && token.text != "status") return true;
  // A name in quotes ends the message if a sentence or another JSON member follows.
  const bool follows_name = token.gap.find_first_of("'\"`") == 0;
  if (contains(token.gap, "\",\"") ||
      (follows_name && token.gap.ends_with(' ') && token.gap.size() == 2 && is_upper(token.text[0])))
    return true;
  const bool is_named = !token.gap.ends_with(' ') || token.gap.ends_with(": ");
  if (is_named) return false;
  const std::string word = to_lower(token.text);
  const std::string following = to_lower(next);
  if (is_listed(kRemarkWords, word)) return true;
  if (is_listed(" can could do did have ", word) && is_listed(" you u we ", following)) return true;
  if (word == "any" && is_listed(" idea ideas clue thoughts help ", following)) return true;
  if (word == "imported" && following == "from") return true;
  const bool names_follow = token.rest.find_first_of(":'\"`") != std::string_view::npos;
  if (is_listed(kJoiningWords, word)) return !names_follow || is_listed(kRemarkWords, following);
  if (word == "at" && (contains(token.rest, ".js:") || contains(token.rest, ".java:"))) return true;
  return is_listed(kPlaceWords, word) && (is_listed(" my our ci prod production staging ", following) ||
                                          (!names_follow && is_listed(" the this ", following)));
}

bool is_http_status(std::string_view token, const std::vector<std::string>& before) {
  return token.size() == 3 && (token[0] == '4' || token[0] == '5') && std::ranges::all_of(token, is_digit) &&
         !before.empty() && is_listed(" status code http of error returned ", before.back());
}

}  // namespace

bool is_listed(std::string_view list, std::string_view entry) {
  if (entry.empty()) return false;
  for (std::size_t at = list.find(entry, 1); at != std::string_view::npos; at = list.find(entry, at + 1))
    if (list[at - 1] == ' ' && list.substr(at + entry.size()).starts_with(' ')) return true;
  return false;
}

std::vector<std::string> error_words(std::string_view text) {
  const std::string plain = with_plain_punctuation(text);
  const std::vector<MessageToken> tokens = message_tokens(plain);
  const bool keeps_names = is_about_something_missing(plain);
  std::vector<std::string> words;
  for (std::size_t i = 0; i < tokens.size() && words.size() < kMostErrorWords; ++i) {
    const MessageToken& token = tokens[i];
    const std::string_view next = i + 1 < tokens.size() ? tokens[i + 1].text : "";
    if (!words.empty() && starts_afterword(token, next) &&
        (words.size() >= 3 || token.gap.find_first_of("'\"`)") == 0 ||
         is_listed(kJoiningWords, token.text)) &&
        !says_only_failure(words))
      break;

    const bool says_where = !words.empty() && is_listed(" in at from on ", words.back());
    std::string word;
    if (is_http_status(token.text, words)) {
      word = token.text;
    } else if (is_file_path(token.text)) {
      if (keeps_names && !says_where && !is_source_position(token.text) && !contains(token.gap, "("))
        word = steady_part(last_name(token.text));
    } else if (!is_source_position(token.text)) {
      word = steady_part(token.text);
    }
    if (!word.empty()) words.push_back(std::move(word));
  }
  // People often leave out the name of the system call.
  if (words.size() > 2 && words[0] == "listen") words.erase(words.begin());
  // These introduced a place, which is gone.
  while (!words.empty() && is_listed(" in at from on line column col character ", words.back()))
    words.pop_back();
  return words;
}

bool says_only_failure(const std::vector<std::string>& words) {
  const std::string sentence = join(words, " ");
  // Stack frames, and the fields that npm prints before its message.
  if (sentence.starts_with("at ") || (words.size() == 2 && is_listed(" code syscall path errno ", words[0])))
    return true;
  for (const std::string_view end : {"exited with code", "exit code", "exit status", "exited with status"})
    if (sentence.ends_with(end) && !contains(sentence, "did not complete")) return true;
  return std::ranges::any_of(kSummaries,
                             [&](std::string_view start) { return sentence.starts_with(start); }) ||
         std::ranges::all_of(words, [](const std::string& word) { return is_listed(kFailureWords, word); });
}

}  // namespace om
