// Which records a search or a listing may show.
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

// Only what is shown to the user may ask for them. They go by the stored status, so a suggestion that has
// faded, and shows as archived, is still one.
enum class Suggestions { kNone, kToo, kOnly };

// An empty list lets everything through; otherwise one of its items must fit.
struct Filter {
  bool turns = true;
  bool memories = true;
  std::string profile{kDefaultProfile};
  std::vector<std::string> sources;
  std::vector<Category> categories;   // Only memories have one.
  std::vector<std::string> projects;  // Each a name, a path or a repo; "" stands for no project.
  std::string conversation;           // Only turns have one.
  Period period;                      // Of a turn's time, and of when a memory was last said.
  bool inactive_too = false;          // And what is excluded.
  Suggestions suggestions = Suggestions::kNone;
  std::optional<Time> as_of;  // What had been said, and was true, just before then.
  // Some text of the record must pass this. The index cannot help with it.
  std::function<bool(std::string_view)> text_test;
};

// The part of a filter that the index can answer.
class Selection {
 public:
  enum class Of { kTurns, kMemories };

  // `table` must outlive the selection.
  Selection(const index::Table& table, Of kind, const Filter& filter);
  // The same for the turns of `context`, less those that are excluded.
  static Selection of_turns(const SearchContext& context, const Filter& filter);

  // Narrows it to the documents with any of these terms.
  void require_any(const std::vector<std::string>& terms);
  void narrow(Period period);

  bool is_empty() const { return empty_; }
  bool allows(index::Doc doc) const {
    return !table_->is_hidden(doc) && (allowed_.empty() || allowed_[doc]) &&
           (excluded_ == nullptr || !excluded_->has_turn(doc)) &&
           (period_ == Period{} || period_.holds(table_->time(doc)));
  }

 private:
  void leave_out(const std::string& term);

  const index::Table* table_;
  const Excluded* excluded_ = nullptr;
  std::vector<bool> allowed_;  // Empty while all are.
  Period period_;
  bool empty_ = false;
};

// The rest of a filter. The memory must have had fading applied, as of the time that the filter asks about.
bool passes(const Turn& turn, const Filter& filter);
bool passes(const Memory& memory, const Filter& filter);

// The values that the table has for a facet.
std::set<std::string> facet_values(const index::Table& table, index::Facet facet);

// "shop", of "/home/user/shop".
std::string_view project_name(std::string_view project);

// A turn's searchable texts: the user's, the reply, commands and files.
std::vector<std::string_view> texts_of(const Turn& turn);

}  // namespace om::search
