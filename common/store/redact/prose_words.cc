#include "common/store/redact/prose_words.h"

#include <algorithm>
#include <array>
#include <utility>

#include "common/base/util/strings.h"

namespace om::heuristic {
namespace {

using enum Word::End;

constexpr std::string_view kApostrophe = "’";

// Whether the text starts with a character of three or more bytes, such as Chinese or a typographic mark.
// These need no space before or after them.
bool starts_wide(std::string_view text) { return static_cast<unsigned char>(text.front()) >= 0xe0; }

bool starts_mark(std::string_view text) {
  return static_cast<unsigned char>(text.front()) >= 0xf0 || text.front() == '\xe2' ||
         text.starts_with("\xe3\x80") || text.starts_with("\xef\xbc");
}

std::string_view take_piece(std::string_view& text) {
  constexpr std::size_t kWide = 3;
  const bool is_mark = starts_mark(text);
  const bool is_wide = starts_wide(text);
  std::size_t size = is_mark ? kWide : 0;
  if (static_cast<unsigned char>(text.front()) >= 0xf0) ++size;  // An emoji has four bytes.
  while (!is_mark && size < text.size() && !is_space(text[size])) {
    const std::string_view rest = text.substr(size);
    if (!starts_wide(rest)) {
      if (is_wide) break;
      ++size;
      continue;
    }
    const bool is_within = rest.starts_with(kApostrophe) && rest.size() > kWide && is_alpha(rest[kWide]);
    if (!is_within && (!is_wide || starts_mark(rest))) break;
    size += kWide;
  }
  const std::string_view piece = text.substr(0, size);
  text.remove_prefix(piece.size());
  return piece;
}

std::size_t prefilter_slot(std::string_view word) {
  return static_cast<std::size_t>(word.front() & 63) * 16 + word.size() % 16;
}

void note_mark(std::string_view mark, Word& word) {
  static const WordSet quotes("\" ' ` ” ’ 」");
  static const WordSet links(": ： = - -> => — – → / |");
  static const WordSet stops(". ? 。 ？ ！");
  if (mark == "*") return;
  word.closes_quote |= quotes.has(mark);
  word.introduces |= links.has(mark);
  word.asks |= mark == "?" || mark == "？";
  word.end = std::max(word.end, stops.has(mark) ? kSentence : kClause);
}

Word word_in(std::string_view piece) {
  Word word{.text = piece};
  if (std::ranges::all_of(piece, is_alnum) || piece.starts_with(R"(""")")) {
    word.lower = to_lower(piece);
    return word;
  }
  const bool is_bold = piece.starts_with("**");
  while (piece.size() > 1 && (contains("\"'`(", piece.substr(0, 1)) || (is_bold && piece.front() == '*'))) {
    word.opens_quote |= piece.front() != '(' && piece.front() != '*';
    piece.remove_prefix(1);
  }
  while (piece.size() > 1 &&
         (contains("\"'`).,;:?", piece.substr(piece.size() - 1)) || piece.ends_with("**") ||
          piece.ends_with(":*") || (is_bold && piece.back() == '*'))) {
    note_mark(piece.substr(piece.size() - 1), word);
    piece.remove_suffix(1);
  }
  word.text = piece;
  word.lower = to_lower(piece.substr(0, piece.find_last_not_of('!') + 1));
  if (piece.ends_with('!') && std::ranges::all_of(word.lower, is_alpha)) word.end = kSentence;
  if (const std::size_t at = word.lower.find(kApostrophe); at != std::string::npos)
    word.lower.replace(at, kApostrophe.size(), "'");
  return word;
}

}  // namespace

std::vector<Word> words_of(std::string_view text) {
  std::vector<Word> words;
  bool opens_quote = false;
  while (!text.empty()) {
    if (is_space(text.front())) {
      if (text.front() == '\n' && !words.empty()) words.back().end = kLine;
      text.remove_prefix(1);
      continue;
    }
    const std::string_view piece = take_piece(text);
    const bool is_word = std::ranges::any_of(piece, [](char c) { return is_alnum(c) || !is_ascii(c); });
    if (piece == "“" || piece == "‘" || piece == "「") {
      opens_quote = true;
    } else if (is_word && !starts_mark(piece)) {
      if (piece.starts_with('(') && !words.empty()) words.back().end = std::max(words.back().end, kClause);
      words.push_back(word_in(piece));
      words.back().opens_quote |= std::exchange(opens_quote, false);
    } else if (!words.empty() && words.back().end != kLine) {
      note_mark(piece, words.back());
    }
  }
  if (!words.empty()) words.back().end = kLine;
  return words;
}

std::string_view text_of(Words words) {
  return {words.front().text.data(), words.back().text.data() + words.back().text.size()};
}

// A colon does not end the sentence, even at the end of a line.
Words take_sentence(Words& words) {
  const auto last = std::ranges::find_if(words, [](const Word& word) {
    return word.end >= kSentence && !word.introduces && word.lower != "is";
  });
  const Words sentence(words.begin(), last == words.end() ? last : last + 1);
  words = words.subspan(sentence.size());
  return sentence;
}

WordSet::WordSet(std::string_view words) {
  for (const std::string_view word : split(words, ' ')) {
    words_.insert(word);
    prefilter_.set(prefilter_slot(word));
  }
}

bool WordSet::has(std::string_view word) const {
  return !word.empty() && prefilter_[prefilter_slot(word)] && words_.contains(word);
}

bool is_typo_of(std::string_view typed, std::string_view word) {
  const auto [mine, theirs] = std::ranges::mismatch(typed, word);
  if (mine == typed.begin()) return false;
  const std::string_view rest(mine, typed.end());
  const std::string_view wanted(theirs, word.end());
  if (rest.size() + 1 == wanted.size()) return wanted.ends_with(rest);
  if (rest.size() == wanted.size() + 1) return rest.front() == mine[-1] && rest.ends_with(wanted);
  return rest.size() == wanted.size() && rest.size() >= 2 && rest[0] == wanted[1] && rest[1] == wanted[0] &&
         rest.substr(2) == wanted.substr(2);
}

bool names_password(const Word& word) {
  static const WordSet names(
      "password passwords password's passwd passphrase passphrases pass-phrase passcode pw pwd pword psw "
      "pswd passward passwerd passfrase contrasena palavra-passe kennwort wachtwoord contraseña senha passe "
      "mdp hasło "
      "lösenord şifre şifrem пароль Пароль пароля паролем");
  constexpr auto kParts = std::to_array<std::string_view>({"密码", "密碼", "口令", "パスワード", "비밀번호"});
  const auto has_part = [&](std::string_view part) { return contains(word.lower, part); };
  return names.has(word) || is_typo_of(word.lower, "password") || is_typo_of(word.lower, "passphrase") ||
         word.lower.ends_with("passwort") ||
         (starts_wide(word.text) && std::ranges::any_of(kParts, has_part));
}

bool is_function_word(const Word& word) {
  static const WordSet words(
      "a about above after again all already also always am an and another any anything anyway are aren't "
      "as at be because been before being below between both btw but by can can't cannot cant could "
      "couldn't did didn't do does doesn't don't dont each either else even ever every everything "
      "everywhere few for from had has have haven't he her here here's him his how however i i'd i'll i'm "
      "i've if im in inside instead into is isn't it it's its just least less let let's lets like many "
      "may maybe me might mine more most much must my neither never no none nor not nothing nowhere now "
      "of off often on once one only or other our ours out over per please pls quite rather she should "
      "since so some something somewhere still such than that that's thats the their them then there "
      "there's these they this those though through to too under unless until up us very via was wasn't "
      "way we were what what's whatever when where whether which while who why will with within without "
      "won't would yet you you're your yours "
      // The most common function words of a few other languages.
      "der die das den auf sie ein eine und nicht zu sehr ist ich mein meine el la los una que de muy es "
      "mi y le les un une pas trop est et je mon ma du não muito um uma é");
  return words.has(word);
}

bool is_password_term(const Word& word) {
  static const WordSet words(
      "account argon argument attack attempt auth authentication base bcrypt bit bitwarden box byte "
      "character char chars code column combination config credential dashlane database default dialog "
      "digit disk doc email entropy env environment error factor field file flag form hash header input "
      "keepass key keychain keyring lastpass layer length letter line list log login lowercase manager "
      "message method name note number option page parameter part phrase policy problem prompt protection "
      "readme requirement rule salt same screen script scrypt secret security sentence sequence server "
      "setting step string symbol terminal text thing token type uppercase user username value variable "
      "vault word");
  const std::string_view lower = word.lower;
  return words.has(lower) || (lower.ends_with('s') && words.has(lower.substr(0, lower.size() - 1))) ||
         contains(lower, "passw") || names_password(word);
}

bool is_common(const Word& word) {
  static const WordSet words(
      // Words that describe a password.
      "absent active alright alphanumeric ambiguous automatic awful bad best better blank bogus broken "
      "built case case-sensitive chosen clear cleartext common complex confidential constant correct crap "
      "critical crucial current dead different difficult due dumb dynamic easy empty enough equal "
      "essential fake false far fine forgot forgotten fresh given gone good great hard hard-coded held "
      "hidden identical important incomplete incorrect insecure insensitive insufficient invalid kept "
      "known left long longer lost mandatory necessary new nil null numeric obsolete obvious okay old "
      "older optional overdue plain plaintext present pretty private public put random read ready real "
      "reset right robust safe secure sensitive sent set short shorter shown silly similar simple solid "
      "stale static stolen strong stronger stupid sufficient super taken temporary terrible tricky true "
      "unique unknown unnecessary unsafe unset valid weak weaker worse written wrong "
      // Types of a field.
      "bool boolean bytes int integer object str text undefined varchar "
      // Common replies to a question.
      "abort actually add ah ahead ask bye cancel change check commit confirm connect continue create "
      "delete deploy done dunno enter exit explain find first fix forget generate get give go got guess "
      "hang hello help hey hi hm hmm hold huh idk ignore install keep know later leave lol look make mind "
      "moment move nah need nevermind next nope nvm oh ok oops open pass permission proceed push quit "
      "remember remove rerun resume retry revert run sec second see show skip sorry start stop submit "
      "success sure tell test thank thanks think thx traceback try undo unsure update use wait want "
      "welcome work works write yeah yep yes yup ja nein danke sí si gracias oui non merci нет да used "
      "using");
  return words.has(word) || is_function_word(word);
}

bool is_remark_word(const Word& word) {
  const std::string_view lower = word.lower;
  const auto ends_in = [&](std::string_view end) {
    return lower.size() >= end.size() + 4 && lower.ends_with(end);
  };
  return is_common(word) || is_password_term(word) ||
         (std::ranges::none_of(lower, is_digit) &&
          ((ends_in("ed") && !ends_in("eed")) || ends_in("ing") || (ends_in("ly") && !ends_in("fly")) ||
           ends_in("able") || ends_in("ible") || ends_in("less")));
}

}  // namespace om::heuristic
