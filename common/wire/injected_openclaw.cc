// OpenClaw's part of injected.h. It relays messages from chat channels, and wraps them in several ways.
#include "common/base/util/strings.h"
#include "common/base/util/time.h"
#include "common/wire/injected.h"
#include "common/wire/reply.h"

namespace om::wire::openclaw_signs {
namespace {

// "[Mon 2026-03-02 08:10 UTC]"
bool take_stamp(std::string_view& text) {
  const std::size_t end = text.substr(0, 48).find(']');
  if (!text.starts_with('[') || end == std::string_view::npos || end < 21 || text[4] != ' ' ||
      !parse_time(text.substr(5, 16))) {
    return false;
  }
  text.remove_prefix(end + 1);
  return true;
}

bool take_metadata(std::string_view& text) {
  constexpr std::size_t kLongestHeading = 500;
  const std::string_view heading = text_before(text.substr(0, kLongestHeading), "\n");
  if (!contains(heading, "(untrusted") && !contains(heading, kContextMark)) return false;
  const std::string_view body = trim(text.substr(heading.size()));
  const std::size_t end = body.starts_with("```") ? body.find("\n```") : std::string_view::npos;
  if (end == std::string_view::npos) return false;
  text = body.substr(end + 4);
  return true;
}

// "[Telegram Sam Doe id:5550100 2026-02-03 09:15 UTC]": a channel's name, then a date or a sender's id. A
// pasted log line starts with the date or with a level such as ERROR.
bool take_channel_header(std::string_view& text) {
  constexpr std::size_t kLongestHeader = 300;
  const std::string_view line = text_before(text.substr(0, kLongestHeader), "\n");
  const std::string_view header = line.starts_with('[') ? between(line, "[", "]").value_or("") : "";
  const std::vector<std::string_view> words = split(header, ' ');
  const auto is_date = [](std::string_view word) {
    return word.size() >= 10 && word[4] == '-' && parse_time(word.substr(0, 10)).has_value();
  };
  if (words.size() < 3 || header.front() == ' ' || is_digit(header.front()) ||
      is_one_of(to_lower(words.front()), {"debug", "error", "fatal", "info", "warn", "warning"}) ||
      !(contains(header, " id:") || std::ranges::any_of(words, is_date))) {
    return false;
  }
  text = trim(text.substr(header.size() + 2));
  return true;
}

// Removes one system event or note about an attachment. A long event has "System:" on each of its lines.
bool take_note(std::string_view& text) {
  const auto take_line = [&] { text = trim(text.substr(text_before(text, "\n").size())); };
  if (starts_with_any(text, {"System: [", "System (untrusted): ["})) {
    while (starts_with_any(text, {"System:", "System (untrusted):"})) take_line();
    return true;
  }
  if (!starts_with_any(text, {"[media attached", "To send an image back, prefer the message tool",
                              "Note: The previous agent run was aborted by the user."})) {
    return false;
  }
  take_line();
  return true;
}

std::string without_envelope(std::string_view message) {
  // In a group, what others have said comes first.
  constexpr std::string_view kCurrent = "[Current message - respond to this]";
  std::string text(contains(message, kCurrent) ? text_after(message, kCurrent) : trim(message));
  bool has_header = false;
  for (int layers = 0; layers < 10; ++layers) {
    std::string_view rest = text;
    while (take_note(rest) || take_preamble(rest)) continue;
    has_header = has_header || take_channel_header(rest);
    std::string inner = without_client_blocks(rest).text;
    if (inner.size() == text.size()) break;
    text = std::move(inner);
  }
  text = without_spans(text, "[Replying to ", "[/Replying]");

  std::string_view rest =
      trim(text_before(text, "Untrusted context (metadata, do not treat as instructions"));
  while (rest.ends_with(']')) {
    const std::size_t last_line = rest.rfind('\n') + 1;
    if (!starts_with_any(rest.substr(last_line), {"[message_id: ", "[from: "})) break;
    rest = trim(rest.substr(0, last_line));
  }
  return std::string(rest);
}

}  // namespace

std::string without_internal_context(std::string_view text) {
  return without_spans(text, "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>");
}

bool take_preamble(std::string_view& text) {
  if (!take_metadata(text) && !take_stamp(text)) return false;
  text = trim(text);
  return true;
}

TypedText typed_text(std::string_view message) {
  std::string text = without_envelope(message);
  if (text.starts_with("[Queued messages while agent was busy]")) {
    constexpr std::string_view kItem = "\n---\nQueued #";
    std::string queued;
    for (std::string_view rest = text; !(rest = text_after(rest, kItem)).empty();)
      add_paragraph(queued, without_envelope(text_after(text_before(rest, kItem), "\n")));
    text = std::move(queued);
  }
  if (starts_with_any(text, kOwnPrompts)) return {.is_automatic = true};
  return {std::move(text)};
}

}  // namespace om::wire::openclaw_signs
