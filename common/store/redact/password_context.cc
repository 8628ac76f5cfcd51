#include "common/store/redact/password_context.h"

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/store/redact/passphrases.h"
#include "common/store/redact/password_likeness.h"
#include "common/store/redact/rules.h"
#include "common/store/redact/value_checks.h"

namespace om::heuristic {
namespace {

using enum Word::End;

// Returns the kind of secret that the word at `at` refers to, as in "passphrase", "pass phrase" or "recovery
// words".
Asked kind_named(Words sentence, std::size_t at) {
  static const WordSet phrases("phrase words");
  static const WordSet of_phrase("word pass secret seed recovery backup wallet unlock security");
  static const WordSet of_pass("my the wifi wi-fi admin root db sudo ssh and new");
  const Word& word = sentence[at];
  const std::string_view before = at > 0 ? std::string_view(sentence[at - 1].lower) : "";
  if (phrases.has(word) && of_phrase.has(before)) return Asked::kPassphrase;
  static const re2::RE2 locking("lock|crypt|vault|wallet", re2::RE2::Latin1);
  if (word.lower == "phrase" &&
      finds(text_of(sentence.first(at + 1).last(std::min<std::size_t>(at + 1, 8))), locking))
    return Asked::kPassphrase;
  static const WordSet of_frase("secreta segreta secrète");
  if ((before.ends_with("rase") && of_frase.has(word)) ||
      (word.lower == "фраза" && (before.ends_with("арольная") || before.ends_with("одовая"))))
    return Asked::kPassphrase;
  static const WordSet of_clave("mi la tu");
  if (word.lower == "clave" && of_clave.has(before) && at + 2 < sentence.size() &&
      sentence[at + 1].lower == "es" && likeness_of(sentence[at + 2].text) != Likeness::kNone)
    return Asked::kPassword;
  if (names_password(word)) {
    const bool is_frase = at > 1 && sentence[at - 2].lower.ends_with("rase");  // "Frase de contraseña".
    return word.lower.ends_with("rase") || contains(word.lower, "phrase") ||
                   is_typo_of(word.lower, "passphrase") || before == "master" || is_frase
               ? Asked::kPassphrase
               : Asked::kPassword;
  }
  const bool is_pass =
      word.lower == "pass" && (of_pass.has(before) || (at == 0 && word.introduces && word.text != "PASS") ||
                               (at > 0 && at + 1 < sentence.size() && sentence[at - 1].end != kNone &&
                                likeness_of(sentence[at + 1].text) != Likeness::kNone));
  return is_pass || (word.lower == "answer" && before == "security") ? Asked::kPassword : Asked::kNothing;
}

// Whether the word starts a compound such as "password manager" or "token limit", which is not a secret.
bool starts_compound(Words sentence, std::size_t at) {
  static const WordSet heads(
      "reset resets change changes strength complexity hashing validation generator recovery expiry rotation "
      "limit limits count usage budget storage format scheme flow logic check checker entry protected");
  return at + 1 < sentence.size() && sentence[at].end == kNone &&
         (heads.has(sentence[at + 1]) ||
          (is_password_term(sentence[at + 1]) && sentence[at + 1].lower != "phrase"));
}

// Returns the secret that follows its name: "The password for the NAS is ...", "I changed my passphrase to
// ...", "passphrase: ...".
Words value_after(Words sentence, std::size_t name, Asked kind) {
  constexpr std::size_t kFarthest = 9;
  static const WordSet links("is was it's its be lautet");
  static const WordSet foreign_links("ist es est c'est é è");
  static const WordSet setting("set changed change reset updated update make made");
  static const WordSet qualifiers(
      "for to on of at i we that he she they you used has had should will would might must");
  static const WordSet fillers(
      "now still just actually literally simply currently probably always maybe definitely");
  static const WordSet general("a any each every no good strong which what whose if when whether");
  const Words lead = sentence.first(name).last(std::min<std::size_t>(name, 4));
  const bool is_general = !lead.empty() && general.has(lead.back());
  const bool is_set = std::ranges::any_of(lead, [](const Word& word) { return setting.has(word); });
  // After "with the passphrase" the next word may be the secret, or a noun as in "with the password helper".
  static const WordSet giving_verbs("with using use uses try tried");
  if (name + 1 < sentence.size() && sentence[name].end == kNone) {
    const Words next =
        value_in(sentence.subspan(name + 1), sentence[name + 1].opens_quote ? kind : Asked::kPassword);
    const bool is_supplied =
        std::ranges::any_of(lead, [](const Word& word) { return giving_verbs.has(word); }) && !is_general;
    const bool follows_user =
        lead.size() >= 2 && lead.end()[-2].lower.starts_with("user") && !is_remark_word(lead.back());
    if (!next.empty() && !is_remark_word(next.front()) &&
        (next.front().opens_quote || is_joined_phrase(next.front().text) || follows_user ||
         (is_supplied && next.size() >= 3))) {
      return next;
    }
  }
  for (std::size_t at = name; at + 1 < sentence.size() && at <= name + kFarthest; ++at) {
    const Word& word = sentence[at];
    const bool is_link =
        links.has(word) || word.lower == "password's" || (is_set && word.lower == "to") ||
        (foreign_links.has(word) && (kind == Asked::kPassphrase || sentence[at + 1].opens_quote));
    if (is_link || word.introduces) {
      Words rest = sentence.subspan(at + 1);
      if (rest.size() > 2 && rest[0].lower == "something" && rest[1].lower == "like") rest = rest.subspan(2);
      while (rest.size() > 1 && (fillers.has(rest.front()) || rest.front().lower == "set" ||
                                 (rest.data() != &word + 1 && rest.front().lower == "to")))
        rest = rest.subspan(1);
      // A terminal does not show what is typed at "Enter passphrase:", so the next line is probably a remark.
      const bool is_prompt = word.end == kLine && !lead.empty() && lead.back().lower == "enter";
      const Words value = value_in(rest, is_prompt ? Asked::kPassword : kind);
      const bool is_mere_word = value.size() == 1 && is_plain(value.front());
      // "password: hashed," and "password = given" are code.
      const bool is_code = !is_link && !value.empty() &&
                           (value.back().end < kSentence || contains(text_of(sentence.subspan(at, 2)), "="));
      return (is_general && !word.introduces) || (is_mere_word && is_code) ? Words() : value;
    }
    if (at == name + 1 && !qualifiers.has(word) && sentence[name].end == kNone) break;
  }
  return {};
}

// Returns the secret that precedes its name: "... is my password", "I use ... as my passphrase".
Words value_before(Words sentence, std::size_t name, Asked kind) {
  static const WordSet owners("my our the");
  static const WordSet links("is was as for");
  static const WordSet verbs("use used using uses try chose picked is");
  // 'Is "..." a good passphrase?'
  const Words lead = sentence.first(name).last(std::min<std::size_t>(name, 14));
  const auto open = std::ranges::find_if(lead, &Word::opens_quote);
  const auto close = std::ranges::find_if(open, lead.end(), &Word::closes_quote);
  if (open != lead.begin() && lead.end() - close >= 2 && open[-1].lower == "is" && close[1].lower == "a")
    return {open, close + 1};

  std::size_t link = name;
  while (link > 0 && name - link < 4 && !links.has(sentence[link])) --link;
  if (link == 0 || !links.has(sentence[link]) ||
      (!owners.has(sentence[link + 1]) && kind != Asked::kPassphrase))
    return {};
  std::size_t first = link - 1;
  while (first > 0 && link - first < 12 && !verbs.has(sentence[first - 1]) &&
         sentence[first - 1].end == kNone && !sentence[first].opens_quote) {
    --first;
  }
  const Words words = sentence.subspan(first, link - first);
  const bool is_given = words.size() == 1
                            ? is_joined_phrase(words.front().text) ||
                                  (!is_remark_word(words.front()) && is_plain(words.front()) &&
                                   words.front().text.size() >= 6 && sentence[link].lower != "for" &&
                                   sentence[link + 1].lower == "my")
                            : (words.size() >= 3 && are_random_words(words)) ||
                                  (words.front().opens_quote && is_sentence_passphrase(words));
  return is_given ? words : Words();
}

// Returns the secret in a sentence such as "The disk unlocks with ...".
Words value_that_unlocks(Words sentence) {
  static const WordSet verbs("unlock unlocks unlocked decrypt decrypts decrypted opens");
  static const re2::RE2 locked(
      R"((?i)\b(?:disk|drive|volume|vault|luks|keepass\w*|veracrypt|archive|backup|wallet|key)\b)",
      re2::RE2::Latin1);
  static const re2::RE2 means(R"((?i)tpm|yubi|finger|face|touch|card|usb|clevis|gpg|openssl|hello)",
                              re2::RE2::Latin1);
  const auto verb = std::ranges::find_if(sentence, [](const Word& word) { return verbs.has(word); });
  const auto with = std::ranges::find(verb, sentence.end(), "with", &Word::lower);
  if (with == sentence.end() || with - verb > 3 || !finds(text_of({sentence.begin(), with}), locked))
    return {};
  const Words value = value_in({with + 1, sentence.end()}, Asked::kPassphrase);
  if (value.empty() || finds(text_of(value), means)) return {};
  return value.front().opens_quote || (value.size() >= 4 && !is_remark_word(value.front())) ? value : Words();
}

bool follows_other_label(Words words, std::size_t at) {
  static const WordSet labels(
      "user username user's login name host hostname server ssid network wifi database db account id branch "
      "version email port table model code error");
  const auto is_label = [&](std::size_t back) { return at >= back && labels.has(words[at - back]); };
  return is_label(1) || (at > 0 && words[at - 1].lower == "is" && is_label(2));
}

// Whether the word is positioned like a password. A word such as "hunter2" could also be a host or user name.
bool stands_as_value(Words sentence, std::size_t at) {
  static const WordSet leads(
      "is was it's its be to use used using uses try tried trying type typed typing enter entered with "
      "like or of and either maybe probably always still now just than ist es est c'est é è lautet era");
  static const WordSet followers("is was as for");
  const Word& word = sentence[at];
  if (follows_other_label(sentence, at)) return false;
  const bool is_last = word.end != kNone || !is_password_term(sentence[at + 1]);
  if (at == 0) return sentence.size() == 1 || followers.has(sentence[1]);
  const Word& before = sentence[at - 1];
  static const re2::RE2 word_and_number(R"(^[A-Za-z]{4,}[-_]?\d{2,4}!?$)");
  if (is_last && (!is_function_word(before) || before.lower == "from") && finds(word.text, word_and_number))
    return true;
  return is_last &&
         (leads.has(before) || before.introduces || names_password(before) || !is_ascii(before.text.back()));
}

bool speaks_of_logging_in(Words sentence) {
  static const re2::RE2 words(
      R"((?i)\b(?:log(?:ged|ging)? ?[io]n|sign(?:ed|ing)? in|creds|credentials|unlock\w*|wi-?fi|ssh)\b)",
      re2::RE2::Latin1);
  return finds(text_of(sentence), words);
}

// Matches the password in "Login: bob / hunter22", "log in as bob with hunter22" and "unlock it with
// hunter22".
bool follows_user(Words sentence, std::size_t at) {
  static const WordSet links("with and key using");
  const bool is_last = sentence[at].end != kNone || is_function_word(sentence[at + 1]);
  static const re2::RE2 word_and_number(R"([a-z]{3}[-_]?\d{2,4}!?$|[A-Za-z]\d[a-z].*\d)");
  return at > 0 && is_last &&
         (finds(sentence[at].text, word_and_number) || likeness_of(sentence[at].text) == Likeness::kStrong) &&
         (links.has(sentence[at - 1]) ||
          (at > 1 && sentence[at - 2].introduces && sentence[at - 1].end == kClause) ||
          contains(text_of(sentence.subspan(at - 1, 2)), " / "));
}

// Adds the sentence's secrets to `found`. Returns whether the sentence mentions a password.
bool search_sentence(Words sentence, bool follows_name, Secrets& found) {
  bool is_named = false;
  bool is_of_phrase = false;
  // "You asked for the password. It's marmalade."
  if (follows_name && sentence.size() >= 2 && sentence.front().lower == "it's") {
    const Words value = value_in(sentence.subspan(1), Asked::kPassword);
    if (value.size() + 1 == sentence.size()) add(value, found);
  }
  for (std::size_t at = 0; at < sentence.size(); ++at) {
    const Asked kind = kind_named(sentence, at);
    if (kind == Asked::kNothing || starts_compound(sentence, at)) continue;
    is_named = true;
    is_of_phrase = is_of_phrase || kind == Asked::kPassphrase;
    add(value_after(sentence, at, kind), found);
    add(value_before(sentence, at, kind), found);
  }
  add(value_that_unlocks(sentence), found);
  if (is_of_phrase) add_random_words(sentence, found);
  const bool is_of_login = !is_named && speaks_of_logging_in(sentence);
  for (std::size_t at = 0; at < sentence.size() && (is_named || follows_name || is_of_login); ++at) {
    const Likeness likeness = likeness_of(sentence[at].text);
    if (likeness == Likeness::kNone || follows_other_label(sentence, at)) continue;
    // "I forgot my password. It may be hunter22."
    const bool is_meant = is_named || (follows_name && (at <= 5 || likeness == Likeness::kStrong));
    if (is_meant ? (likeness == Likeness::kStrong && is_named) || stands_as_value(sentence, at)
                 : is_of_login && follows_user(sentence, at)) {
      found.push_back(sentence[at].text);
    }
  }
  return is_named;
}

}  // namespace

Secrets passwords_in_prose(std::string_view text) {
  static const WordSet speakers("user me you human a answer");
  const std::vector<Word> words = words_of(text);
  Secrets found;
  bool follows_name = false;
  Asked asked = Asked::kNothing;
  Asked in_line = Asked::kNothing;
  for (Words rest = words; !rest.empty();) {
    const Words sentence = take_sentence(rest);
    const bool has_speaker = sentence.front().introduces && speakers.has(sentence.front());
    // Without a speaker label, a full sentence is probably the same writer continuing, and not an answer.
    if (has_speaker || sentence.size() == 1 || std::ranges::none_of(sentence.subspan(1), is_function_word) ||
        sentence.front().lower == "it's")
      std::ranges::copy(answer_in(sentence.subspan(has_speaker ? 1 : 0), asked), std::back_inserter(found));
    follows_name = search_sentence(sentence, follows_name, found);
    // Within one text, expect an answer only after a question or when another speaker follows.
    const bool awaits =
        sentence.back().asks || (!rest.empty() && rest.front().introduces && speakers.has(rest.front()));
    const Asked now = asked_in(sentence);
    asked = awaits ? std::max(now, in_line) : Asked::kNothing;
    in_line = sentence.back().end == kLine ? Asked::kNothing : now;
  }
  return found;
}

Asked asked_in(Words sentence) {
  static const WordSet requests(
      "what what's whats which enter re-enter provide paste give send share tell type supply need needs "
      "needed requires require asks asking prompting prompts wants have know confirm remind wie cuál quel "
      "qual "
      "какой gib");
  static const WordSet keys("token secret credentials apikey otp");
  static const WordSet of_key("api access secret private license licence encryption your activation");
  static const WordSet of_code(
      "verification 2fa one-time security access door recovery backup authenticator unlock");
  Asked asked = Asked::kNothing;
  static const WordSet yes_or_no("should shall is was are do does did can will");
  const Word& opening =
      sentence[sentence.size() > 1 && sentence.front().introduces ? 1 : 0];  // Skips a speaker label.
  bool is_request =
      sentence.size() <= 6 && !yes_or_no.has(opening) && (sentence.back().asks || sentence.back().introduces);
  for (std::size_t at = 0; at < sentence.size(); ++at) {
    const Word& word = sentence[at];
    const std::string_view before = at > 0 ? std::string_view(sentence[at - 1].lower) : "";
    is_request = is_request || requests.has(word);
    Asked kind = kind_named(sentence, at);
    if (keys.has(word) || word.lower == "pin" || (word.lower == "key" && of_key.has(before)) ||
        (word.lower == "code" && of_code.has(before))) {
      kind = Asked::kKey;
    }
    if (kind == Asked::kNothing || starts_compound(sentence, at)) continue;
    if (is_request || (!is_ascii(word.text.front()) && sentence.back().asks)) {
      asked = std::max(asked, kind);
    } else if (kind != Asked::kKey) {
      asked = std::max(asked, Asked::kPerhaps);
    }
  }
  return asked;
}

Secrets answer_in(Words words, Asked asked) {
  static const WordSet openings(
      "sure ok okay yes yeah yep oh ah sorry right it it's its that's thats is was should be try use here "
      "here's you go i think just that would actually");
  if (asked == Asked::kNothing) return {};
  Words rest = words;
  while (rest.size() > 1 && openings.has(rest.front()) &&
         (rest.front().lower != "go" || rest.front().end != kNone))
    rest = rest.subspan(1);
  if (rest.empty()) return {};
  Secrets found;
  const Word& first = rest.front();
  const bool stands_alone = first.end != kNone && !first.introduces;
  if (asked >= Asked::kPassword) {
    const Words value = value_in(rest, asked);
    if (!value.empty() && !value.back().asks &&
        (value.size() > 1 || stands_alone || rest.data() != words.data()))
      add(value, found);
  }
  // Accept any lone word with digits or symbols, unless it is a path, variable or URL that says where the
  // secret is.
  static const re2::RE2 reference(R"(^[/~.]|^[A-Z]+(?:_[A-Z]+)+$|\.[a-z]{2,4}$|://|^\d{1,3}$)",
                                  re2::RE2::Latin1);
  const bool is_odd = std::ranges::any_of(first.lower, [](char c) { return is_digit(c) || is_symbol(c); });
  // A word such as "lightning" or "secret" would be a remark within a sentence, but on its own it is the
  // answer.
  const bool is_lone_word = asked >= Asked::kPassword && words.size() == 1 && !first.asks &&
                            is_plain(first) && !is_common(first) && !first.lower.ends_with("ed");
  if (asked >= Asked::kKey && stands_alone && (is_odd || is_lone_word) && first.text.size() >= 3 &&
      !finds(first.text, reference) && !check::is_placeholder(first.text)) {
    found.push_back(first.text);
  }
  static const re2::RE2 digits(R"(^\d[\d ]{3,}$)");
  if (asked >= Asked::kKey && finds(text_of(rest), digits)) add(rest, found);
  for (std::size_t at = 0; at < words.size(); ++at) {
    const Likeness likeness = likeness_of(words[at].text);
    if (likeness == Likeness::kNone) continue;
    const bool is_placed = &words[at] == &first || (asked > Asked::kPerhaps && stands_as_value(words, at));
    if (likeness == Likeness::kStrong ? !follows_other_label(words, at) : is_placed)
      found.push_back(words[at].text);
  }
  return found;
}

}  // namespace om::heuristic
