#include "common/store/redact/recovery_phrases.h"

#include <algorithm>
#include <array>

#include "common/base/util/strings.h"
#include "common/store/redact/rules.h"

namespace om::heuristic {
namespace {

constexpr std::size_t kShortestRun = 11;  // People ask for help when one of 12 words is missing.
constexpr std::size_t kLongestRun = 36;

// Includes the accented letters of Spanish and French.
bool is_wallet_letter(char c) { return is_alpha(c) || c == '\xc3'; }

// Whether the gap between two words holds only spaces, commas, bullets, numbering or an array's quotes.
bool is_mere_gap(std::string_view gap) {
  if (gap == " ") return true;
  if (gap.size() > 20 || !contains(" ,\"'\t\r\n", gap.substr(0, 1))) return false;
  static const re2::RE2 form(
      R"(^(?:["'], *\n?\s*["']|,?[ \t]*(?:\r?\n[ \t]*(?:[-*] )?)?(?:#?\d\d?[.):]? ?-?\s*)?)$)",
      re2::RE2::Latin1);
  return finds(gap, form);
}

bool is_inflected(const Word& word) {
  const std::string_view lower = word.lower;
  return (lower.ends_with('s') && !contains("sui", lower.substr(lower.size() - 2, 1))) ||
         (lower.size() > 6 && (lower.ends_with("ing") || lower.ends_with("ed")));
}

// Randomly chosen words share no theme, but most ordinary lists have one of these.
bool has_theme(Words words) {
  static const std::array themes{
      WordSet(
          "milk bread butter cheese egg eggs rice pasta flour sugar salt pepper oil coffee tea juice water "
          "beer wine yogurt cream cereal honey jam ham bacon beef pork chicken fish tuna salmon tofu onion "
          "garlic tomato potato carrot lettuce spinach celery cabbage corn kale basil mint thyme parsley "
          "cumin ginger apple banana orange lemon lime grape mango peach pear plum cherry melon kiwi soap"),
      WordSet(
          "red green blue yellow orange purple pink brown black white gray grey cyan magenta violet teal"),
      WordSet(
          "cat dog cow pig horse sheep goat duck lion tiger bear wolf fox deer mouse rabbit zebra monkey"),
      WordSet("three four five six seven eight nine ten jan feb mar apr jun jul march april june july august "
              "alpha beta gamma delta bravo charlie echo foxtrot aries taurus gemini leo virgo libra lorem "
              "ipsum dolor sit amet foo bar baz"),
      WordSet("happy sad angry calm tired proud afraid brave kind shy big small hot cold fast slow run jump "
              "walk swim eat drink sleep sing read write"),
      WordSet("sudo apt brew pip npm git curl wget vim tmux htop make cmake gcc zsh bash grep sed awk unzip "
              "python java rust ruby "
              "node react docker redis nginx linux html css sql json numpy pandas scipy flask int char void "
              "const static struct enum class return break switch case float email phone name title status "
              "date city")};
  return std::ranges::any_of(themes, [&](const WordSet& theme) {
    return 3 * std::ranges::count_if(words, [&](const Word& word) { return theme.has(word); }) >=
           std::ssize(words);
  });
}

bool has_repeats(Words words) {
  return std::ranges::any_of(
      words, [&](const Word& word) { return std::ranges::count(words, word.lower, &Word::lower) > 2; });
}

enum class Context { kList, kNothing, kWallet, kPhrase };

Context context_in(std::string_view text) {
  static const re2::RE2 phrase(
      R"((?i:(?:se+d|rec\w{4,6}|secret|backup|wallet|\d\d.word)[ _-]?(?:ph?r\w{3,4}|words)|mne?u?m[oe]ni|nemonic|bip.?39|)"
      R"(from_?(?:phrase|seed)|(?:my|wallet)[ _]seed\b|my (?:\d\d|twelve) words|)"
      R"((?:f|ph)rase (?:de |di )?(?:r..?cup|sem|seed|secr)|wiederherstellungs|mn..?m..?ni)|)"
      R"(助记词|助記詞|シードフレーズ|リカバリー|ニーモニック|復元|ид.фраз|немони|раза восст|복구|시드)",
      re2::RE2::Latin1);
  static const re2::RE2 list(
      R"((?i)\b(?:(?:key|stop)_? ?words?|\w*lists?|lista|tags?|hashtags?|vocab\w*|sort\w*|alphabet\w*|translat\w*|rhym\w*|)"
      R"(poem|story|sentences?|spell\w*|synonyms?|defin\w*|categor\w*|group|shop\w*|grocer\w*|buy|ingredients?|recipes?|)"
      R"(install|packages|tables|fields|labels|names|columns?|seo|game|puzzle|prompt|count|anagrams?|flashcards?|memori[sz]e)\b)",
      re2::RE2::Latin1);
  static const re2::RE2 wallet(
      R"((?i:wallet|metamask|trezor|ledger|electrum|exodus|phantom|coinbase|bitcoin|\b(?:btc|eth|crypto|seed|funds)\b|)"
      R"(ethereum|solana|monero|recover|restor|billetera|cartera|carteira|portefeuille|portafoglio)|ошел|钱包|ウォレット|지갑)",
      re2::RE2::Latin1);
  static const re2::RE2 memory_aid(
      R"((?i)mnemonics? (?:device|to (?:remember|help|learn|memori))|\ba mnemonic for)", re2::RE2::Latin1);
  if (finds(text, phrase)) return finds(text, memory_aid) ? Context::kList : Context::kPhrase;
  if (finds(text, list)) return Context::kList;
  return finds(text, wallet) ? Context::kWallet : Context::kNothing;
}

// Trims words of the surrounding sentence from both ends.
Words without_surrounding_words(Words words) {
  static const WordSet keywords(
      "seed recovery mnemonic wallet metamask trezor ledger backup says shows reads install");
  const auto is_beside = [](const Word& word) {
    return is_common(word) || is_password_term(word) || keywords.has(word);
  };
  const auto has_spare = [&] { return words.size() > 12 && words.size() != 24; };
  while (has_spare() && is_beside(words.front())) words = words.subspan(1);
  while (has_spare() && is_beside(words.back())) words = words.first(words.size() - 1);
  return words;
}

// Adds `run`, which is part of `text`, to `found` if it is a recovery phrase. Returns whether it is.
bool add_phrase(Words run, std::string_view text, Secrets& found) {
  constexpr std::size_t kAround = 160;
  const Words words = without_surrounding_words(run);
  const auto count = [&](bool (*test)(const Word&)) { return std::ranges::count_if(words, test); };
  const auto size = std::ssize(words);
  // Wallet word lists include a few function words, such as "about" and "into".
  if (words.size() < kShortestRun || words.size() > kLongestRun || 4 * count(is_function_word) > size)
    return false;

  const std::string_view phrase = text_of(words);
  // A list has a comma after every word or after none.
  const auto commas = std::ranges::count(phrase, ',');
  if (commas > 1 && 3 * commas < 2 * size) return false;
  const auto begin = static_cast<std::size_t>(phrase.data() - text.data());
  const std::string_view before = text.substr(0, begin).substr(begin - std::min(begin, kAround));
  const std::string_view after = text.substr(begin + phrase.size(), kAround);
  const Context context = context_in(std::string(before).append("\n").append(after));
  const auto is_unrelated = [&] {
    return 6 * count(is_function_word) <= size && 4 * count(is_remark_word) <= size && !has_theme(words) &&
           !has_repeats(words);
  };
  const bool is_row = phrase.find_first_of(",\n") == std::string_view::npos;
  bool is_phrase = false;
  if (context == Context::kPhrase) {
    is_phrase = 4 * count(is_inflected) <= size && 2 * count(is_remark_word) < size;
  } else if (context == Context::kWallet) {
    is_phrase = size >= 12 && (is_row || size % 3 == 0) && 6 * count(is_inflected) <= size && is_unrelated();
  } else if (context == Context::kNothing) {
    const bool is_alone = std::ranges::none_of(before, is_alpha) && std::ranges::none_of(after, is_alpha);
    is_phrase = size >= 12 && size <= 24 && size % 3 == 0 && (size % 12 == 0 || is_alone) &&
                12 * count(is_inflected) <= size && std::ranges::none_of(phrase.substr(1), is_upper) &&
                is_unrelated() && context_in(phrase) != Context::kList &&
                (is_row || (is_alone && !contains(phrase, ",")));
  }
  if (is_phrase) found.push_back(phrase);
  return is_phrase;
}

// Tries each line alone first, so that a phrase on one line does not take the neighbouring lines with it.
void search_run(std::span<const std::string_view> run, std::string_view text, Secrets& found) {
  static const WordSet connectives("the and for with are was but not from your has its");
  std::vector<Word> words;
  words.reserve(run.size());
  for (const std::string_view word : run) words.push_back({.text = word, .lower = to_lower(word)});
  for (Words rest = words; !rest.empty();) {
    const Words part(rest.begin(),
                     std::ranges::find_if(rest, [](const Word& word) { return connectives.has(word); }));
    rest = rest.subspan(std::min(rest.size(), part.size() + 1));
    bool has_line = false;
    for (std::size_t first = 0, end = 1; end <= part.size(); ++end) {
      if (end < part.size() && !contains(text_of(part.subspan(end - 1, 2)), "\n")) continue;
      if (end - first == part.size()) break;  // It is all one line.
      has_line |= add_phrase(part.subspan(first, end - first), text, found);
      first = end;
    }
    if (!has_line) add_phrase(part, text, found);
  }
}

}  // namespace

Secrets recovery_phrases(std::string_view text) {
  Secrets found;
  if (text.size() < 4 * kShortestRun - 1) return found;  // A word has three letters or more, and a gap.
  std::vector<std::string_view> run;
  run.reserve(kLongestRun);
  // Checking gaps is expensive, so it is done only for the few runs that are long enough.
  const auto close_run = [&] {
    for (std::size_t first = 0, end = 1; run.size() >= kShortestRun && end <= run.size(); ++end) {
      if (end < run.size() && is_mere_gap({run[end - 1].data() + run[end - 1].size(), run[end].data()}))
        continue;
      if (end - first >= kShortestRun) search_run(std::span(run).subspan(first, end - first), text, found);
      first = end;
    }
    run.clear();
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t start = at;
    std::size_t letters = 0;
    for (; at < text.size() && is_wallet_letter(text[at]); ++letters) at += is_ascii(text[at]) ? 1 : 2;
    if (letters >= 3 && letters <= 9) {
      run.push_back(text.substr(start, at - start));
    } else if (letters != 0) {
      close_run();
    }
  }
  close_run();
  return found;
}

}  // namespace om::heuristic
