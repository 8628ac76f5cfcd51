// Keeps forgotten, archived and retracted facts out of the turns that are quoted to an assistant. Omitting a
// quote does little harm, so a doubtful quote is omitted.
#pragma once

#include <optional>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/search/query/history.h"

namespace om::search {

// Valid for one Recall::read() call.
class HiddenFacts {
 public:
  explicit HiddenFacts(const SearchContext& context);

  // Whether `quote`, taken from `turn`, may reveal a hidden fact.
  bool revealed_by(const Turn& turn, std::string_view quote);

 private:
  bool is_retraction(const Turn& turn);
  bool is_retracted(const Turn& turn);

  const SearchContext& context_;
  std::vector<FactSignature> forgotten_;
  std::vector<index::Doc> archived_;
  std::vector<index::Doc> superseded_;
  std::optional<extract::Rulebook> rules_;
};

// Like recent_conversations(), but skips conversations whose first prompt reveals a hidden fact, and clears
// any other text that reveals one.
std::vector<Conversation> quotable_conversations(const SearchContext& context, const Filter& filter,
                                                 std::size_t limit);

}  // namespace om::search
