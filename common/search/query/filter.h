// Filters that decide which records a search or a listing may return.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/base/text/dates.h"
#include "common/search/index/excluded_records.h"
#include "common/search/index/table.h"
#include "common/store/records/memory.h"
#include "common/store/records/turn.h"

namespace om::search {

struct SearchContext;

// Whether to return suggestions. Only output for the user, never for an assistant, may include them. The
// stored status decides, so a faded suggestion still counts as a suggestion although it shows as archived.
enum class Suggestions { kNone, kIncluded, kOnly };

// An empty list accepts every record; otherwise one of its items must match.
struct Filter {
  bool turns = true;
  bool memories = true;
  std::string profile{kDefaultProfile};
  std::vector<std::string> sources;
  std::vector<Category> categories;   // Only memories have one.
  std::vector<std::string> projects;  // Each a name, a path or a repo; "" stands for no project.
  std::string conversation;           // Only turns have one.
  Period period;                  // Applies to a turn's time, and to the time when a memory was last said.
  bool include_inactive = false;  // Also return inactive memories and excluded records.
  Suggestions suggestions = Suggestions::kNone;
  std::optional<Time> as_of;  // Return what had been said, and was still true, just before this time.
  // At least one text of the record must pass this test. It is applied to loaded records, not to the index.
  std::function<bool(std::string_view)> text_test;
};

// The documents that pass the parts of a filter that the index alone can check.
class Selection {
 public:
  enum class Of { kTurns, kMemories };

  // `table` must outlive the selection.
  Selection(const index::Table& table, Of kind, const Filter& filter);
  // Selects from the turns of `context`, leaving out excluded turns.
  static Selection of_turns(const SearchContext& context, const Filter& filter);

  // Keeps only the documents that have any of these terms.
  void require_any(const std::vector<std::string>& terms);
  void leave_out(const std::string& term);
  void narrow(Period period);

  bool is_empty() const { return empty_; }
  bool allows(index::Doc doc) const {
    return !table_->is_hidden(doc) && (allowed_.empty() || allowed_[doc]) &&
           (excluded_ == nullptr || !excluded_->has_turn(doc)) &&
           (period_ == Period{} || period_.holds(table_->time(doc)));
  }

 private:
  const index::Table* table_;
  const Excluded* excluded_ = nullptr;
  std::vector<bool> allowed_;  // Empty means that all documents are allowed.
  Period period_;
  bool empty_ = false;
};

// Check the parts of a filter that need the loaded record. Fading must already have been applied to the
// memory, as of `filter.as_of` if that is set.
bool passes(const Turn& turn, const Filter& filter);
bool passes(const Memory& memory, const Filter& filter);

// Returns all values of `facet` in the table.
std::set<std::string> facet_values(const index::Table& table, index::Facet facet);

// Returns "shop" for "/home/user/shop".
std::string_view project_name(std::string_view project);

// Returns a turn's searchable texts: the prompt, the reply, the commands and the file names.
std::vector<std::string_view> texts_of(const Turn& turn);

}  // namespace om::search
