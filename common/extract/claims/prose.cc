#include "common/extract/claims/prose.h"

#include <algorithm>
#include <array>

#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::extract {
namespace {

constexpr auto kNotFound = std::string_view::npos;
// A failed search for a closing mark reads the whole text. Limiting the failures keeps the time linear.
constexpr int kMaxFailedSearches = 16;

// A lookup table, so that testing a byte needs no branch.
constexpr std::array<bool, 256> byte_set(std::string_view bytes) {
  std::array<bool, 256> set{};
  for (const unsigned char byte : bytes) set[byte] = true;
  return set;
}
constexpr auto kMayOpenBlock = byte_set("`~\"<");
constexpr auto kMayStop = byte_set("\n.!?\xE3\xEF");  // \xE3 and \xEF start "。", "？" and "！".

// Returns the size of the fenced block or element at the start of `text`, or 0 if there is none.
std::size_t block_size(std::string_view text, int& failures) {
  for (const std::string_view fence : {"```", "~~~", R"(""")"}) {
    if (text.starts_with(fence)) return std::min(text.find(fence, 3), text.size() - 3) + 3;
  }
  if (text.size() < 3 || text[0] != '<' || !is_alpha(text[1]) || failures > kMaxFailedSearches) return 0;
  const std::size_t name_end = text.substr(0, 64).find_first_of(" >\n");
  if (name_end == kNotFound) return 0;
  const std::string close = "</" + std::string(text.substr(1, name_end - 1)) + ">";
  const std::size_t end = text.find(close);
  if (end == kNotFound) ++failures;
  return end == kNotFound ? 0 : end + close.size();
}

struct Marks {
  std::string_view open;
  std::string_view close;
};
constexpr std::array<Marks, 8> kQuotationMarks{
    {{"\"", "\""}, {"“", "”"}, {"„", "“"}, {"«", "»"}, {"「", "」"}, {"『", "』"}, {"'", "'"}, {"‘", "’"}}};

// Finds the end of the quotation that starts `text`. A mark followed by a letter is an apostrophe, and is
// skipped.
std::size_t find_close(std::string_view text, const Marks& marks) {
  std::size_t at = text.find(marks.close, marks.open.size());
  while (at != kNotFound && at + marks.close.size() < text.size() &&
         is_alpha(text[at + marks.close.size()])) {
    at = text.find(marks.close, at + 1);
  }
  return at;
}

bool is_speech(std::string_view quoted) {
  const std::string lower = to_lower(trim(quoted));
  const bool first_person = lower.starts_with("i ") || lower.starts_with("i'") || lower.starts_with("my ") ||
                            lower.starts_with("we ") || contains(lower, "我") || contains(lower, "私");
  const bool unspaced = std::ranges::count_if(quoted, [](char c) { return !is_ascii(c); }) > 20;
  return first_person || unspaced || std::ranges::count(lower, ' ') >= 4 || contains(quoted, "\n") ||
         (contains(lower, " ") && (lower.ends_with('.') || contains(lower, ",")));
}

bool is_abbreviation(std::string_view before_stop) {
  constexpr auto kKnown =
      std::to_array<std::string_view>({"e.g", "i.e", "vs", "mr", "mrs", "ms", "dr", "st", "approx", "z.b"});
  const std::string_view word = before_stop.substr(before_stop.find_last_of(" (") + 1);
  return (word.size() == 1 && is_upper(word[0]) && word[0] != 'C' && word[0] != 'R') ||
         (word.size() <= 6 && std::ranges::find(kKnown, to_lower(word)) != kKnown.end());
}

// Returns the size of the sentence-ending mark at `at`, or 0 if there is none.
std::size_t stop_size(std::string_view text, std::size_t begin, std::size_t at) {
  const char c = text[at];
  if (c == '\n') return 1;
  if (!is_ascii(c)) {
    const std::string_view rest = text.substr(at);
    return rest.starts_with("。") || rest.starts_with("？") || rest.starts_with("！") ? 3 : 0;
  }
  if ((c != '.' && c != '!' && c != '?') || (at + 1 < text.size() && !is_space(text[at + 1]))) return 0;
  return c == '.' && is_abbreviation(text.substr(begin, at - begin)) ? 0 : 1;
}

}  // namespace

// Claude Code writes <pasted_content id="b54b"> and </pasted_content id="b54b">. The id is random, so pasted
// text cannot close its own mark.
std::string without_marked_pastes(std::string_view text) {
  constexpr std::string_view kOpen = "<pasted_content";
  std::string kept;
  for (std::size_t open = 0; (open = text.find(kOpen)) != kNotFound;) {
    kept.append(text.substr(0, open)).append("\n").append(kOmitted).append("\n");
    text.remove_prefix(open + 1);
    const std::string close = "</" + std::string(text.substr(0, text.find('>'))) + ">";
    const std::size_t end = text.find(close);
    if (end == kNotFound) return kept;
    text.remove_prefix(end + close.size());
  }
  return kept.append(text);
}

std::string without_blocks(std::string_view text) {
  std::string kept;
  int failures = 0;
  while (!text.empty()) {
    const auto mark = std::ranges::find_if(text, [](unsigned char c) { return kMayOpenBlock[c]; });
    const auto plain = static_cast<std::size_t>(mark - text.begin());
    kept += text.substr(0, plain);
    text.remove_prefix(plain);
    const std::size_t block = text.empty() ? 0 : block_size(text, failures);
    kept += block == 0 ? text.substr(0, 1) : kOmitted;
    text.remove_prefix(std::min(std::max<std::size_t>(block, 1), text.size()));
  }
  return kept;
}

std::string without_quotations(std::string_view text) {
  const auto may_be_mark = [](char c) { return c == '"' || c == '\'' || !is_ascii(c); };
  std::string kept;
  int failures = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const bool may_open = may_be_mark(rest[0]) && (at == 0 || !is_alnum(text[at - 1]));
    const auto marks =
        !may_open || failures > kMaxFailedSearches
            ? kQuotationMarks.end()
            : std::ranges::find_if(kQuotationMarks, [&](const Marks& m) { return rest.starts_with(m.open); });
    if (marks == kQuotationMarks.end()) {
      const auto next = std::find_if(rest.begin() + 1, rest.end(), may_be_mark);
      kept.append(rest.begin(), next);
      at += static_cast<std::size_t>(next - rest.begin());
      continue;
    }
    const std::size_t close = find_close(rest, *marks);
    if (close == kNotFound && (marks->close == "'" || marks->close == "’")) {
      ++failures;
      kept += text[at++];
      continue;
    }
    const std::size_t size = close == kNotFound ? rest.size() : close + marks->close.size();
    kept += is_speech(rest.substr(marks->open.size(), close - marks->open.size())) ? kOmitted
                                                                                   : rest.substr(0, size);
    at += size;
  }
  return kept;
}

std::vector<std::string_view> sentences_of(std::string_view text) {
  std::vector<std::string_view> sentences;
  std::size_t begin = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    while (at < text.size() && !kMayStop[static_cast<unsigned char>(text[at])]) ++at;
    const std::size_t stop = at == text.size() ? 1 : stop_size(text, begin, at);
    if (stop == 0) continue;
    if (const std::string_view sentence = trim(text.substr(begin, at + stop - begin)); !sentence.empty()) {
      sentences.push_back(sentence);
    }
    at += stop - 1;
    begin = std::min(at + 1, text.size());
  }
  return sentences;
}

std::vector<std::string> sentences_of_reply(std::string_view reply) {
  constexpr std::size_t kMaxSentences = 60;
  const std::string prose = without_blocks(clip(reply, 16 * kKiB));
  std::vector<std::string> sentences;
  for (std::string_view sentence : sentences_of(prose)) {
    if (sentence.starts_with('#') || sentence.starts_with('|') || sentence.starts_with('>')) continue;
    if (!consume(sentence, "- ")) consume(sentence, "* ");
    std::string plain(sentence);
    for (const std::string_view mark : {std::string_view("**"), kOmitted}) {
      for (std::size_t at = 0; (at = plain.find(mark, at)) != kNotFound;) plain.erase(at, mark.size());
    }
    if (std::ranges::count(plain, ' ') > 0 || plain.size() > 12 || plain.ends_with("ed."))
      sentences.push_back(squeeze(plain));
    if (sentences.size() == kMaxSentences) break;
  }
  return sentences;
}

std::string_view without_final_stop(std::string_view sentence) {
  for (;;) {
    const std::size_t before = sentence.size();
    sentence = trim(sentence);
    for (const std::string_view stop : {".", "!", "?", ",", ";", ":", "。", "！", "？", "，", "、", "…"}) {
      if (sentence.ends_with(stop)) sentence.remove_suffix(stop.size());
    }
    if (sentence.size() == before) return sentence;
  }
}

std::string shorten(std::string_view text, std::size_t characters) {
  if (count_characters(text) <= characters) return std::string(text);
  std::string cut = abbreviate(text, characters);
  for (const std::string_view joint : {"; ", ", ", " "}) {
    const std::size_t at = cut.rfind(joint);
    if (at != kNotFound && at >= cut.size() * 3 / 4) return cut.substr(0, at) + (joint == " " ? "…" : "");
  }
  return cut;
}

}  // namespace om::extract
