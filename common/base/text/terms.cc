#include "common/base/text/terms.h"

#include <libstemmer.h>

#include <algorithm>
#include <array>
#include <new>

#include "common/base/text/unicode.h"
#include "common/base/text/words.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "other_languages.inc"  // See CMakeLists.txt.

namespace om {
namespace {

// Raise this after any change to these tables or to how text is split into words.
constexpr std::string_view kTermsVersion = "1";

struct Irregular {
  std::string_view form;
  std::string_view base;
};

// clang-format off
constexpr auto kStopWords = std::to_array<std::string_view>({
    "a", "about", "above", "after", "again", "against", "all", "also", "am", "an", "and", "any", "are",
    "arent", "as", "at", "be", "because", "been", "before", "being", "below", "between", "both", "but",
    "by", "can", "cannot", "cant", "could", "couldnt", "did", "didnt", "do", "does", "doesnt", "doing",
    "dont", "during", "each", "few", "for", "from", "further", "had", "hadnt", "has", "hasnt", "have",
    "havent", "having", "he", "her", "here", "hers", "herself", "him", "himself", "his", "how", "i", "if",
    "im", "in", "into", "is", "isnt", "it", "its", "itself", "ive", "just", "me", "more", "most", "my",
    "myself", "no", "nor", "not", "of", "off", "on", "once", "only", "or", "other", "our", "ours",
    "ourselves", "out", "over", "own", "same", "she", "should", "shouldnt", "so", "some", "such", "than",
    "that", "the", "their", "theirs", "them", "themselves", "then", "there", "these", "they", "theyre",
    "theyve", "this", "those", "through", "to", "too", "under", "until", "up", "us", "very", "was", "wasnt",
    "we", "were", "werent", "weve", "what", "when", "where", "which", "while", "who", "whom", "whose",
    "why", "will", "with", "wont", "would", "wouldnt", "you", "youd", "youll", "your", "youre", "yours",
    "yourself", "youve"});

constexpr auto kIrregular = std::to_array<Irregular>({
    {"ate", "eat"}, {"became", "become"}, {"began", "begin"}, {"begun", "begin"}, {"bought", "buy"},
    {"broke", "break"}, {"broken", "break"}, {"brought", "bring"}, {"built", "build"}, {"came", "come"},
    {"caught", "catch"}, {"children", "child"}, {"chose", "choose"}, {"chosen", "choose"},
    {"drank", "drink"}, {"drawn", "draw"}, {"drew", "draw"}, {"driven", "drive"}, {"drove", "drive"},
    {"eaten", "eat"}, {"fallen", "fall"}, {"fed", "feed"}, {"feet", "foot"}, {"fell", "fall"},
    {"felt", "feel"}, {"flew", "fly"}, {"flown", "fly"}, {"forgot", "forget"}, {"forgotten", "forget"},
    {"fought", "fight"}, {"found", "find"}, {"froze", "freeze"}, {"frozen", "freeze"}, {"gave", "give"},
    {"given", "give"}, {"goes", "go"}, {"gone", "go"}, {"got", "get"}, {"gotten", "get"}, {"grew", "grow"},
    {"grown", "grow"}, {"heard", "hear"}, {"held", "hold"}, {"hid", "hide"}, {"hidden", "hide"},
    {"hung", "hang"}, {"kept", "keep"}, {"knew", "know"}, {"known", "know"}, {"learnt", "learn"},
    {"led", "lead"}, {"lost", "lose"}, {"made", "make"}, {"meant", "mean"}, {"men", "man"}, {"met", "meet"},
    {"mice", "mouse"}, {"paid", "pay"}, {"ran", "run"}, {"ridden", "ride"}, {"rode", "ride"},
    {"said", "say"}, {"sang", "sing"}, {"sat", "sit"}, {"saw", "see"}, {"seen", "see"}, {"sent", "send"},
    {"shot", "shoot"}, {"shown", "show"}, {"slept", "sleep"}, {"sold", "sell"}, {"spent", "spend"},
    {"spoke", "speak"}, {"spoken", "speak"}, {"stole", "steal"}, {"stolen", "steal"}, {"stood", "stand"},
    {"sung", "sing"}, {"swam", "swim"}, {"taken", "take"}, {"taught", "teach"}, {"teeth", "tooth"},
    {"thought", "think"}, {"threw", "throw"}, {"thrown", "throw"}, {"told", "tell"}, {"took", "take"},
    {"understood", "understand"}, {"went", "go"}, {"woke", "wake"}, {"women", "woman"}, {"won", "win"},
    {"wore", "wear"}, {"worn", "wear"}, {"written", "write"}, {"wrote", "write"}});
// clang-format on

static_assert(std::ranges::is_sorted(kStopWords) && std::ranges::is_sorted(kIrregular, {}, &Irregular::form));

}  // namespace

bool is_stop_word(std::string_view folded_word) {
  return std::ranges::binary_search(kStopWords, folded_word);
}

std::string_view regular_form(std::string_view folded_word) {
  const auto found = std::ranges::lower_bound(kIrregular, folded_word, {}, &Irregular::form);
  return found != kIrregular.end() && found->form == folded_word ? found->base : folded_word;
}

void Stemmer::Delete::operator()(sb_stemmer* stemmer) const { sb_stemmer_delete(stemmer); }

Stemmer::Stemmer() : stemmer_(sb_stemmer_new("english", "UTF_8")) {
  if (!stemmer_) throw std::bad_alloc();
}

std::string_view Stemmer::term(std::string_view folded_word) {
  if (folded_word.empty() || !is_lower(folded_word.back())) return folded_word;
  const std::string_view word = regular_form(folded_word);
  const sb_symbol* stem = sb_stemmer_stem(stemmer_.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                                          static_cast<int>(word.size()));
  if (stem == nullptr) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(stem), static_cast<std::size_t>(sb_stemmer_length(stemmer_.get()))};
}

std::vector<std::string> Stemmer::terms(std::string_view text) {
  std::vector<std::string> found;
  for_each_word(text, [&](const Word& word) {
    if (word.kind != Word::Kind::kWhole && !is_stop_word(word.text)) found.emplace_back(term(word.text));
  });
  return found;
}

std::uint64_t Stemmer::fingerprint() {
  // Snowball does not report its version, so hash the stems of words that its releases treat differently.
  const auto probes = terms("university evening pasted lateral emergency organic added biologist vying");
  return hash_fields({kTermsVersion, unicode_version(), join(probes, " ")});
}

}  // namespace om
