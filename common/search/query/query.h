// Parses a query into weighted terms. Any text is a valid query.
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
  double weight = 1;     // Lower for a guessed term, or for a part of a compound word.
  std::size_t word = 0;  // The index of the query word that it came from.
  double rarity = 0;     // Its inverse document frequency.
  // Related terms that the stemmer keeps separate, such as "painter" for "paint". They add to a document's
  // score, but do not make it a hit.
  std::vector<std::string> variants;
};

// A term with a lower rarity occurs in over a quarter of all turns, so a match on it is likely to be chance.
constexpr double kMinUsefulRarity = 1.4;

struct Query {
  std::string text;  // As it was typed.
  std::vector<QueryTerm> terms;
  std::size_t words = 0;
  double total_weight =
      0;  // The sum of weight times rarity over its words, including words that no record has.
  // Each phrase, in flatten()ed form, must occur in a hit. `required` lists terms that any such hit must
  // have.
  std::vector<std::string> phrases;
  std::vector<std::string> required;
  std::optional<DateMention> date;  // Records from this date rank higher.
};

// A word that no record contains is tried as a prefix, and then as a typo. "word*" is always a prefix. A
// query of only stop words is treated as a phrase.
Query parse_query(std::string_view text, const SearchContext& context);

// Finds the query's terms in texts. Not thread-safe.
class TermFinder {
 public:
  struct Found {
    std::size_t begin;  // In bytes.
    std::size_t end;
    std::size_t position;  // In words.
    const QueryTerm* term;
  };

  // `query` must outlive this object.
  explicit TermFinder(const Query& query) : query_(&query) {}

  const Query& query() const { return *query_; }
  bool has_terms() const { return !query_->terms.empty(); }

  // Searches only the first 32 KiB of `text`.
  std::vector<Found> find(std::string_view text);

 private:
  const Query* query_;
  Stemmer stemmer_;
};

}  // namespace om::search
