// Formats records for a model, and splits long lists into pages.
#pragma once

#include <string>
#include <vector>

#include "common/base/util/limits.h"
#include "common/mcp/arguments.h"
#include "common/search/query/history.h"
#include "common/search/query/query.h"

namespace om::mcp {

// Some clients truncate an answer at 10 KiB or 256 lines.
constexpr std::size_t kLongestAnswer = 8 * kKiB;
constexpr std::size_t kMaxLines = 240;

// Receives a list's items in order, and keeps those on the requested page.
class Page {
 public:
  Page(const Arguments& arguments, std::size_t usual_limit);

  std::size_t limit() const { return limit_; }
  bool has_more() const { return has_more_; }
  // The number of items needed to fill the page and to tell whether there is another.
  std::size_t needed() const { return offset_ + limit_ + 1; }

  // Calls `word()` to format the item only if it may be on the page. Returns whether it was added.
  template <typename Format>
  bool add(Format format_item) {
    if (seen_++ < offset_ || has_more_) return false;
    has_more_ = shown_ == limit_ || !append(format_item());
    return !has_more_;
  }

  // Returns the items inside <onememory> tags, followed by how to get the next page.
  std::string text(std::string_view if_none) const;

 private:
  bool append(const std::string& item);

  std::size_t offset_;
  std::size_t limit_;
  std::size_t seen_ = 0;
  std::size_t shown_ = 0;
  bool has_more_ = false;
  std::string body_;
};

// Returns the id that get_conversation accepts for this turn's conversation.
std::string handle_of(const Turn& turn);

// Each description includes dates, sources and the ids that other tools accept.
std::string describe_hit(const search::Hit& hit, const search::Query& query = {});
std::string describe_conversation(const search::Conversation& conversation);
// Preserves line breaks, and truncates the turn to about `bytes`.
std::string describe_whole(const Turn& turn, std::size_t bytes);

}  // namespace om::mcp
