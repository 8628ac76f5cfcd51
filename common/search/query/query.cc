#include "common/search/query/query.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "common/base/text/unicode.h"
#include "common/base/text/words.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::search {
namespace {

// The query may be a whole prompt; then only this many of its rarest terms are used.
constexpr std::size_t kMaxTerms = 48;
constexpr std::size_t kMaxGuessedWords = 4;
constexpr std::size_t kMaxCompletions = 24;
constexpr std::size_t kShortestPrefix = 3;
constexpr std::size_t kShortestTypo = 5;
constexpr std::size_t kShortestVariant = 4;
constexpr std::size_t kLongestAffix = 5;
constexpr std::size_t kMaxVariants = 10;
constexpr double kGuessWeight = 0.7;
constexpr double kPart = 0.6;
constexpr double kChatWordWeight = 0.4;

// In "What did you suggest for...", the word "suggest" describes the chat and need not occur in it.
bool is_about_the_chat(std::string_view term) {
  constexpr auto kTerms = std::to_array<std::string_view>(
      {"advic", "advis", "ask", "chat", "discuss", "earlier", "mention", "previous", "recal", "recommend",
       "rememb", "remind", "say", "suggest", "talk", "tell"});
  return std::ranges::binary_search(kTerms, term);
}

// Returns all strings that differ from `word` by one deleted, inserted, replaced or swapped letter.
std::set<std::string> one_edit_from(const std::string& word) {
  std::set<std::string> edits;
  for (std::size_t at = 0; at <= word.size(); ++at) {
    if (at < word.size()) edits.insert(std::string(word).erase(at, 1));
    if (at + 1 < word.size()) {
      std::string swapped = word;
      std::swap(swapped[at], swapped[at + 1]);
      edits.insert(std::move(swapped));
    }
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      edits.insert(std::string(word).insert(at, 1, letter));
      if (at < word.size()) edits.insert(std::string(word).replace(at, 1, 1, letter));
    }
  }
  return edits;
}

class QueryParser {
 public:
  explicit QueryParser(const SearchContext& context) : context_(context) {}

  Query parse(std::string text) {
    query_.text = text;
    // In a question, quotes mark a title or a name, which the answer need not repeat.
    if (!trim(text).ends_with('?')) take_phrases(text);
    if (query_.phrases.empty()) query_.date = find_date(text, context_.today, Zone::kLocal);
    // Remove the date from the words to search for. Keep a month's name, which may have another meaning.
    for (std::size_t at = query_.date ? query_.date->begin : 0; query_.date && at < query_.date->end; ++at) {
      const bool in_number = is_digit(text[at]) || (at > 0 && text[at - 1] == '.' && is_alpha(text[at]));
      if (query_.date->relative || in_number) text[at] = '.';
    }
    std::size_t previous_end = 0;
    for_each_word(text, [&](const Word& word) {
      // Chinese and Japanese text is split into pairs of characters; the last pair already covers the last
      // one.
      if (word.kind == Word::Kind::kLast && word.begin < previous_end) return;
      previous_end = word.end;
      add_word(word,
               word.kind == Word::Kind::kLast || std::string_view(text).substr(word.end).starts_with('*'));
    });
    if (query_.words == 0 && query_.phrases.empty() && !query_.date) add_phrase(text);

    // In a long question, a word that no record has is more likely absent than mistyped.
    if (std::ranges::count(query_.terms, 1.0, &QueryTerm::weight) > 1) {
      for (QueryTerm& term : query_.terms) term.weight *= term.weight == kGuessWeight ? 0.5 : 1;
    }
    if (query_.terms.size() > kMaxTerms) {
      std::ranges::stable_sort(query_.terms, std::greater(), &QueryTerm::rarity);
      query_.terms.resize(kMaxTerms);
    }
    for (QueryTerm& term : query_.terms) add_variants(term);
    return std::move(query_);
  }

 private:
  std::uint32_t count(std::string_view term) const {
    return context_.turns.table().count(term) + context_.memories.table().count(term);
  }

  void take_phrases(std::string& text) {
    for (const std::string_view curly : {"“", "”"}) {
      for (std::size_t at = 0; (at = text.find(curly, at)) != std::string::npos;)
        text.replace(at, curly.size(), "\"");
    }
    const std::vector<std::string_view> pieces = split(text, '"');
    for (std::size_t at = 1; at + 1 < pieces.size(); at += 2) add_phrase(pieces[at]);
  }

  void add_phrase(std::string_view phrase) {
    if (trim(flatten(phrase)).empty()) return;
    query_.phrases.push_back(flatten(phrase));
    for_each_word(fold(phrase), [&](const Word& word) {
      const bool sure =
          word.kind != Word::Kind::kWhole && word.kind != Word::Kind::kLast && !is_stop_word(word.text);
      if (sure) query_.required.emplace_back(stemmer_.term(word.text));
    });
  }

  bool add_term(const std::string& term, double weight, std::uint32_t documents) {
    if (documents == 0) return false;
    if (std::ranges::count(query_.terms, term, &QueryTerm::text) != 0) return true;
    query_.terms.push_back({term, weight, query_.words - 1, rarity_of(documents)});
    return true;
  }

  double rarity_of(std::uint32_t documents) const {
    const double all = static_cast<double>(context_.turns.table().size()) + context_.memories.table().size();
    return std::log(1 + (std::max<double>(all - documents, 0) + 0.5) / (documents + 0.5));
  }

  void add_word(const Word& word, bool as_prefix) {
    if (is_stop_word(word.text) && !as_prefix) return;
    ++query_.words;
    const std::string typed(word.text);
    const std::string term(stemmer_.term(typed));
    const double weight = word.kind == Word::Kind::kPart ? kPart
                          : is_about_the_chat(term)      ? kChatWordWeight
                                                         : 1;
    const std::uint32_t documents = count(term);
    const bool known = add_term(term, weight, documents);
    if (query_.words <= kMaxTerms) query_.total_weight += weight * rarity_of(documents);
    if (as_prefix) {
      add_completions(typed);
    } else if (!known && word.kind == Word::Kind::kPlain && guessed_++ < kMaxGuessedWords) {
      guess(typed, term);
    }
  }

  void guess(const std::string& typed, const std::string& term) {
    if (typed.size() >= kShortestPrefix && add_completions(typed)) return;
    if (add_corrections(typed) || !std::ranges::all_of(term, is_lower)) return;
    // Try shorter prefixes, so that "mentorship" finds "mentor" and "configura" finds the stem "configur".
    for (std::size_t size = term.size() - 1; size > kShortestVariant && size + kLongestAffix > term.size();
         --size) {
      if (const std::string shorter = term.substr(0, size); add_term(shorter, kGuessWeight, count(shorter)))
        return;
    }
  }

  void add_variants(QueryTerm& term) const {
    const auto is_word = [](const std::string& text) {
      return text.size() >= kShortestVariant && std::ranges::all_of(text, is_lower);
    };
    if (term.weight < 1 || !is_word(term.text)) return;
    const index::Table& table = context_.turns.table();
    std::set<std::string> variants;
    table.for_each_term(term.text, [&](const std::string& longer, std::uint32_t) {
      if (longer.size() <= term.text.size() + kLongestAffix && is_word(longer)) variants.insert(longer);
    });
    for (std::size_t cut = 1; cut <= kLongestAffix && term.text.size() >= kShortestVariant + cut; ++cut) {
      if (std::string shorter = term.text.substr(0, term.text.size() - cut); table.count(shorter) != 0)
        variants.insert(std::move(shorter));
    }
    variants.erase(term.text);
    // If there are many such terms, they probably share the prefix by chance.
    if (variants.size() <= kMaxVariants) term.variants.assign(variants.begin(), variants.end());
  }

  bool add_completions(const std::string& prefix) {
    std::map<std::string, std::uint32_t> found;
    for (const index::Table* table : {&context_.turns.table(), &context_.memories.table()}) {
      table->for_each_term(
          prefix, [&](const std::string& term, std::uint32_t documents) { found[term] += documents; });
    }
    return add_commonest(found, kMaxCompletions);
  }

  bool add_corrections(const std::string& typed) {
    if (typed.size() < kShortestTypo || typed.size() > 24 || !std::ranges::all_of(typed, is_lower))
      return false;
    std::map<std::string, std::uint32_t> found;
    for (const std::string& edit : one_edit_from(typed)) {
      const std::string term(stemmer_.term(edit));
      if (const std::uint32_t documents = term.size() < 4 ? 0 : count(term)) found[term] = documents;
    }
    return add_commonest(found, 2);
  }

  bool add_commonest(const std::map<std::string, std::uint32_t>& found, std::size_t most) {
    std::vector<std::pair<std::string, std::uint32_t>> terms(found.begin(), found.end());
    std::ranges::stable_sort(terms, [](const auto& a, const auto& b) { return a.second > b.second; });
    terms.resize(std::min(terms.size(), most));
    for (const auto& [term, documents] : terms) add_term(term, kGuessWeight, documents);
    return !terms.empty();
  }

  const SearchContext& context_;
  Stemmer stemmer_;
  Query query_;
  std::size_t guessed_ = 0;
};

}  // namespace

Query parse_query(std::string_view text, const SearchContext& context) {
  return QueryParser(context).parse(repair_utf8(clip(text, 8 * kKiB)));
}

std::vector<TermFinder::Found> TermFinder::find(std::string_view text) {
  std::vector<Found> found;
  std::size_t position = 0;
  for_each_word(clip(text, 32 * kKiB), [&](const Word& word) {
    ++position;
    // Stemming is expensive. It changes only the end of a word, so compare the start first.
    const auto alike = [&](const QueryTerm& term) {
      const std::size_t sure = std::max<std::size_t>(term.text.size(), 3) - 2;
      return word.text.front() == term.text.front() &&
             word.text.starts_with(std::string_view(term.text).substr(0, sure));
    };
    if (std::ranges::none_of(query_->terms, alike) || is_stop_word(word.text)) return;
    const auto term = std::ranges::find(query_->terms, stemmer_.term(word.text), &QueryTerm::text);
    if (term != query_->terms.end()) found.push_back({word.begin, word.end, position, &*term});
  });
  return found;
}

}  // namespace om::search
