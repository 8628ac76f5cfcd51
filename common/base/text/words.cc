#include "common/base/text/words.h"

#include "common/base/text/unicode.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om {
namespace {

constexpr std::string_view kCurlyApostrophe = "’";

class Scanner {
 public:
  Scanner(std::string_view text, const std::function<void(const Word&)>& visit)
      : text_(text), visit_(visit) {}

  void scan() {
    while (at_ < text_.size()) {
      if (scan_simple_word()) continue;
      const Character next = character_at(at_);
      switch (next.script) {
        case Script::kSpaced: scan_compound(); break;
        case Script::kUnspaced: scan_run(); break;
        case Script::kNone: at_ += next.size; break;
      }
    }
  }

 private:
  struct Character {
    Script script;
    std::size_t size;
  };

  char byte_at(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }

  Character character_at(std::size_t at) const {
    const char byte = byte_at(at);
    if (is_ascii(byte)) return {is_alnum(byte) ? Script::kSpaced : Script::kNone, 1};
    std::string_view rest = text_.substr(at);
    const Script script = script_of(take_character(rest));
    return {script, text_.size() - at - rest.size()};
  }

  // True at the U of getUser and the S of HTTPServer, but not at the L of URLs.
  bool starts_camel_case_part(std::size_t at) const {
    const char before = text_[at - 1];
    return is_lower(before) || (is_upper(before) && is_lower(byte_at(at + 1)) && is_lower(byte_at(at + 2)));
  }

  // Skips an apostrophe inside a word, and a possessive "s". Returns whether the word continues.
  bool skip_apostrophe() {
    const std::size_t size = byte_at(at_) == '\''                              ? 1
                             : text_.substr(at_).starts_with(kCurlyApostrophe) ? 3
                                                                               : 0;
    if (size == 0 || character_at(at_ + size).script != Script::kSpaced) return false;
    at_ += size;
    if (to_lower(text_[at_]) != 's' || character_at(at_ + 1).script == Script::kSpaced) return true;
    ++at_;
    return false;
  }

  // Most words are in lower case and followed by a space. Those need no copy, and none of the rules below.
  bool scan_simple_word() {
    std::size_t end = at_;
    while (is_lower(byte_at(end))) ++end;
    if (byte_at(end) != ' ') return false;
    emit({text_.data() + at_, end - at_}, at_, end, Word::Kind::kPlain);
    at_ = end + 1;
    return true;
  }

  void scan_part() {
    part_.clear();
    bool needs_folding = false;
    for (;;) {
      const std::size_t plain = at_;
      while (is_lower(byte_at(at_)) || is_digit(byte_at(at_))) ++at_;
      part_.append(text_, plain, at_ - plain);
      const char byte = byte_at(at_);
      if (byte == ' ') break;
      if (is_upper(byte)) {
        if (!part_.empty() && starts_camel_case_part(at_)) break;
        part_ += to_lower(text_[at_++]);
      } else if (byte == '.' && is_digit(text_[at_ - 1]) && is_digit(byte_at(at_ + 1))) {
        part_ += text_[at_++];
      } else if (const Character next = character_at(at_); next.script == Script::kSpaced) {
        part_.append(text_, at_, next.size);
        at_ += next.size;
        needs_folding = true;
      } else if (!skip_apostrophe()) {
        break;
      }
    }
    if (needs_folding) part_ = fold(part_);
    if (part_.size() == 1 && is_lower(part_[0])) {
      const std::size_t signs = text_.substr(at_).starts_with("++") ? 2 : byte_at(at_) == '#' ? 1 : 0;
      part_.append(text_, at_, signs);
      at_ += signs;
    }
  }

  void scan_compound() {
    const std::size_t begin = at_;
    whole_.clear();
    for (bool first = true;; first = false) {
      const std::size_t part_begin = at_;
      scan_part();
      const char separator = byte_at(at_);
      const bool has_separator =
          (separator == '_' || separator == '-') && character_at(at_ + 1).script == Script::kSpaced;
      const bool last = !has_separator && !is_upper(separator);
      emit(part_, part_begin, at_, first && last ? Word::Kind::kPlain : Word::Kind::kPart);
      if (first && last) return;
      whole_ += part_;
      if (last) break;
      if (has_separator) ++at_;
    }
    emit(whole_, begin, at_, Word::Kind::kWhole);
  }

  void scan_run() {
    const std::size_t begin = at_;
    for (Character next{}; (next = character_at(at_)).script == Script::kUnspaced;) at_ += next.size;
    const std::string_view run = text_.substr(begin, at_ - begin);
    const std::string folded = fold(run);
    // Folding rarely changes a run's length. If it does, each word is given the offsets of the whole run.
    const bool aligned = folded.size() == run.size();
    for (std::string_view rest = folded; !rest.empty();) {
      const std::size_t from = folded.size() - rest.size();
      take_character(rest);
      std::string_view after = rest;
      if (!after.empty()) take_character(after);
      const std::size_t to = folded.size() - after.size();
      emit(std::string_view(folded).substr(from, to - from), aligned ? begin + from : begin,
           aligned ? begin + to : at_, rest.empty() ? Word::Kind::kLast : Word::Kind::kPair);
    }
  }

  void emit(std::string_view word, std::size_t begin, std::size_t end, Word::Kind kind) const {
    if (!word.empty())
      visit_({word.size() > kLongestWord ? clip(word, kLongestWord) : word, begin, end, kind});
  }

  std::string_view text_;
  const std::function<void(const Word&)>& visit_;
  std::size_t at_ = 0;
  std::string part_;
  std::string whole_;
};

}  // namespace

void for_each_word(std::string_view text, const std::function<void(const Word&)>& visit) {
  Scanner(text, visit).scan();
}

std::string flatten(std::string_view text) {
  const std::string folded = fold(text);
  std::string flat = " ";
  flat.reserve(folded.size() + 2);
  const auto separate = [&flat] {
    if (flat.back() != ' ') flat += ' ';
  };
  for (std::string_view rest = folded; !rest.empty();) {
    if (is_lower(rest.front())) {
      flat += rest.front();
      rest.remove_prefix(1);
      continue;
    }
    const char32_t character = take_character(rest);
    const Script script = script_of(character);
    const bool possessive = rest.starts_with('s') && (rest.size() == 1 || !is_alnum(rest[1]));
    if ((character == '\'' || character == U'’') && !possessive) continue;
    // Put spaces around each character of an unspaced script, so that a phrase can begin at any of them.
    if (script != Script::kSpaced) separate();
    if (script != Script::kNone) append_character(flat, character);
    if (script == Script::kUnspaced) separate();
  }
  separate();
  return flat;
}

}  // namespace om
