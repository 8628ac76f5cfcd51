#include "common/mcp/answers.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/text/frame.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/briefing.h"

namespace om::mcp {
namespace {

constexpr std::size_t kLongestId = 100;

// Indents the text, so that none of its lines looks like the start of another item.
std::string indented(std::string_view label, std::string_view text, std::size_t bytes, std::size_t lines) {
  if (text.empty()) return {};
  const std::string safe = printable(clip(text, bytes));
  const std::string_view shown = clip(safe, bytes);
  std::string block = fmt::format("\n  {}:", label);
  std::size_t count = 0;
  for (const std::string_view line : split(shown, '\n')) {
    block.append(count == 0 || count >= lines ? " " : "\n    ").append(line);
    ++count;
  }
  return text.size() > bytes || shown.size() < safe.size() ? block + " [cut]" : block;
}

}  // namespace

Page::Page(const Arguments& arguments, std::size_t usual_limit)
    : offset_(arguments.count("offset", 0)), limit_(arguments.count("limit", usual_limit)) {}

bool Page::append(const std::string& item) {
  const auto lines = std::ranges::count(body_, '\n') + std::ranges::count(item, '\n');
  const bool fits =
      body_.size() + item.size() < kLongestAnswer && static_cast<std::size_t>(lines) < kMaxLines;
  if (!fits && shown_ > 0) return false;
  body_.append("- ").append(item).append("\n");
  ++shown_;
  return true;
}

std::string Page::text(std::string_view if_none) const {
  if (shown_ == 0) return std::string(offset_ == 0 ? if_none : "There are no more.");
  return frame(body_) +
         (has_more_ ? fmt::format("\nThere are more: call again with offset {}.", offset_ + shown_) : "");
}

std::string handle_of(const Turn& turn) {
  const bool usable = !turn.conversation.empty() && turn.conversation.size() <= kLongestId;
  return search::one_line(usable ? turn.conversation : turn.id, 2 * kLongestId);
}

std::string describe_hit(const search::Hit& hit, const search::Query& query) {
  search::TermFinder finder(query);
  const std::string line = search::describe_for_model(hit, finder, 280);
  return hit.turn() ? fmt::format("{} (conversation {})", line, handle_of(*hit.turn())) : line;
}

std::string describe_conversation(const search::Conversation& conversation) {
  const search::Query none;
  search::TermFinder finder(none);
  std::string text = search::describe_for_model({conversation.first}, finder, 200);
  if (conversation.turns > 1) {
    text += fmt::format("\n  Last of {} turns: {}", conversation.turns,
                        search::describe_for_model({conversation.last}, finder, 200));
  }
  return text + "\n  Conversation " + handle_of(conversation.last);
}

std::string describe_whole(const Turn& turn, std::size_t bytes) {
  std::vector<std::string> actions;
  actions.reserve(turn.commands.size() + turn.files.size());
  for (const Command& command : turn.commands)
    actions.push_back(command.run + (command.failed       ? " (failed)"
                                     : command.unfinished ? " (unfinished)"
                                                          : ""));
  actions.insert(actions.end(), turn.files.begin(), turn.files.end());
  const std::string did = indented("Ran or edited", join(actions, "; "), bytes / 8, 1);

  // The user's text and the reply share the space. Each gets what the other does not need.
  bytes -= std::min(bytes, did.size());
  const std::size_t user = std::min(turn.user.size(), bytes - std::min(turn.assistant.size(), bytes / 2));
  return search::when_and_where(turn) + indented("User", turn.user, user, kMaxLines / 3) + did +
         indented("Assistant", turn.assistant, bytes - user, kMaxLines / 2);
}

}  // namespace om::mcp
