#include "common/base/text/error_lines.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <unordered_set>

#include "common/base/text/error_reading.h"
#include "common/base/text/error_words.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om {
namespace {

// Removes the escape sequences of terminals, and other control characters.
std::string without_colours(std::string_view line) {
  std::string plain;
  plain.reserve(line.size());
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] != '\x1b') {
      if (line[i] == '\t' || static_cast<unsigned char>(line[i]) >= ' ') plain += line[i];
    } else if (line.substr(++i).starts_with('[')) {
      while (++i < line.size() && line[i] < '@') {
      }
    } else if (line.substr(i).starts_with(']')) {
      i = std::min(line.find_first_of("\a\\", i), line.size());
    } else if (line.substr(i).starts_with('(')) {
      ++i;
    }
  }
  return plain;
}

std::string_view take_line(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  if (!consume(text, "\r\n") && !text.empty()) text.remove_prefix(1);
  return line;
}

// Adds the part of a message that Rust and javac put on a later line.
void add_continuation(std::string& line, std::string_view rest) {
  if (contains(line, "panicked at ") && line.ends_with(':')) {
    line += " " + without_colours(take_line(rest).substr(0, kLongestErrorLine));
  } else if (line.ends_with("cannot find symbol")) {
    for (int i = 0; i < 3; ++i) {
      const std::string next = without_colours(take_line(rest).substr(0, kLongestErrorLine));
      if (const std::size_t at = next.find("symbol:"); at != std::string_view::npos)
        line += ": " + squeeze(next.substr(at + 7));
    }
  }
}

// Lines that differ only in their numbers and long ids have the same shape.
std::uint64_t shape_of(std::string_view line) {
  std::uint64_t shape = 0;
  while (!line.empty()) {
    const std::string_view word = line.substr(0, std::max<std::size_t>(leading_word(line).size(), 1));
    line.remove_prefix(word.size());
    const auto digits = static_cast<std::size_t>(std::ranges::count_if(word, is_digit));
    if (digits == word.size() || digits >= 5) continue;
    for (const char c : word) shape = shape * 1'000'003 + static_cast<unsigned char>(c);
  }
  return shape;
}

// Visits each line that states an error, but not its repetitions. A very long line is read in overlapping
// pieces.
void for_each_error(std::string_view text, const std::function<void(std::string_view, ErrorReading)>& visit) {
  constexpr std::size_t kBefore = 200;
  constexpr std::size_t kAfter = 500;
  std::unordered_set<std::uint64_t> shapes;
  std::string uncoloured;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    if (contains(line, "\x1b")) line = uncoloured = without_colours(line);
    for (std::size_t from = 0; from < line.size();) {
      const std::size_t found = first_sign_of_error(line.substr(from));
      if (found == std::string_view::npos) break;
      const std::size_t sign = from + found;
      const std::size_t begin = sign - std::min(sign, kBefore);
      std::string piece(trim(line.substr(begin, sign - begin + kAfter)));
      from = sign + kAfter >= line.size() ? line.size() : sign + kAfter - kBefore;
      add_continuation(piece, text);
      if (!shapes.insert(shape_of(piece)).second) continue;
      if (ErrorReading reading = read_error(piece); reading.clarity != Clarity::kNone)
        visit(piece, std::move(reading));
    }
  }
}

// The line as it is shown. If it is too long, what precedes the statement goes first.
std::string shown_line(std::string_view line, const ErrorReading& reading) {
  if (line.size() > kLongestErrorLine) line.remove_prefix(reading.begin);
  const std::string plain = squeeze(without_colours(line));
  return std::string(clip(repair_utf8(plain), kLongestErrorLine));
}

}  // namespace

std::string error_line_in(std::string_view output) {
  // Compilers put the cause first. Python and Java put it last.
  const bool is_traceback = contains(output, "Traceback (most recent call last)");
  std::string best;
  Clarity best_clarity = Clarity::kNone;
  for_each_error(output, [&](std::string_view line, const ErrorReading& reading) {
    const Clarity clarity = reading.is_prose ? std::min(reading.clarity, Clarity::kHinted) : reading.clarity;
    const bool is_cause = line.starts_with("Caused by: ") || (is_traceback && clarity == Clarity::kLabelled &&
                                                              !contains(line.substr(0, reading.begin), " "));
    if (clarity < best_clarity || (clarity == best_clarity && !is_cause)) return;
    best = shown_line(line, reading);
    best_clarity = clarity;
  });
  return best;
}

std::string error_signature(std::string_view line) {
  std::string signature;
  for_each_error(line, [&](std::string_view, ErrorReading reading) {
    if (signature.empty()) signature = std::move(reading.signature);
  });
  return signature;
}

std::vector<std::string> shorter_signatures(std::string_view signature) {
  constexpr std::string_view kStartsOfRemark =
      " is was in on at for with from during since as if it this that all every each shows appears happens "
      "keeps comes ";
  std::vector<std::string> shorter;
  const std::vector<std::string_view> words = split(signature, ' ');
  for (std::size_t count = words.size() - 1; count >= 3; --count) {
    if (is_listed(kStartsOfRemark, words[count])) shorter.push_back(join(std::span(words).first(count), " "));
  }
  return shorter;
}

std::vector<StatedError> errors_in(std::string_view text, std::size_t most) {
  std::vector<std::pair<Clarity, StatedError>> found;
  std::unordered_set<std::string> signatures;
  for_each_error(text, [&](std::string_view line, const ErrorReading& reading) {
    if (reading.signature.empty() || !signatures.insert(reading.signature).second) return;
    found.emplace_back(reading.is_prose ? Clarity::kFailure : reading.clarity,
                       StatedError{shown_line(line, reading), reading.signature, reading.is_prose});
  });
  std::ranges::stable_sort(found, std::greater{}, &std::pair<Clarity, StatedError>::first);
  std::vector<StatedError> errors;
  for (std::size_t i = 0; i < std::min(most, found.size()); ++i) errors.push_back(std::move(found[i].second));
  return errors;
}

}  // namespace om
