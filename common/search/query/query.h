// What someone typed, as terms to rank by. Nothing is a syntax error.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/text/dates.h"
#include "common/base/text/terms.h"
#include "common/search/query/search_context.h"

namespace om::search {

struct QueryTerm {
  std::string text;
  double weight = 1;     // Less for a guess, or for a part of a compound.
  std::size_t word = 0;  // Which word of the query it stands for.
  double rarity = 0;     // Its inverse document frequency.
  // Terms that the stemmer keeps apart from it, such as "painter" from "paint". They add to a score, but make
  // no hit.
  std::vector<std::string> kin;
};

// A term in more than a quarter of all turns is less rare than this, and is met anywhere by chance.
constexpr double kTellingRarity = 1.4;

struct Query {
  std::string text;  // As it was typed.
  std::vector<QueryTerm> terms;
  std::size_t words = 0;
  double worth = 0;  // The rarities of its words together, those that no record has included.
  // Each must occur as it is. They are flatten()ed; `required` are terms that a text with them has.
  std::vector<std::string> phrases;
  std::vector<std::string> required;
  std::optional<DateMention> date;  // What was said then ranks higher.
};

// A word that no record has is tried as the start of a word, and then as a typo. "word*" asks for the first.
// Words that are all too common to index are taken as a phrase.
Query parse_query(std::string_view text, const SearchContext& context);

// Where the query's terms stand in texts. For one thread.
class TermFinder {
 public:
  struct Found {
    std::size_t begin;  // In bytes.
    std::size_t end;
    std::size_t position;  // In words.
    const QueryTerm* term;
  };

  // `query` must outlive it.
  explicit TermFinder(const Query& query) : query_(&query) {}

  // Of a long text, those in its first part.
  std::vector<Found> find(std::string_view text);

 private:
  const Query* query_;
  Stemmer stemmer_;
};

}  // namespace om::search
