// Keeps what was forgotten, archived or taken back out of the turns that are quoted to an assistant. To leave
// a quote out costs little, so it errs on that side.
#pragma once

#include <optional>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/search/query/history.h"

namespace om::search {

// For one reading of the store.
class HiddenFacts {
 public:
  explicit HiddenFacts(const SearchContext& shelves);

  // Whether `quote`, which is of `turn`, may give one away.
  bool show_in(const Turn& turn, std::string_view quote);

 private:
  bool takes_back(const Turn& turn);
  bool is_taken_back(const Turn& turn);

  const SearchContext& shelves_;
  std::vector<FactSignature> forgotten_;
  std::vector<index::Doc> archived_;
  std::vector<index::Doc> superseded_;
  std::optional<extract::Rulebook> rules_;
};

// Like recent_conversations(), without those that open on a hidden fact, and with blanks for the other texts
// that have one.
std::vector<Conversation> quotable_conversations(const SearchContext& shelves, const Filter& filter,
                                                 std::size_t limit);

}  // namespace om::search
