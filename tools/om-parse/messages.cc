#include "tools/om-parse/messages.h"

#include <ctime>

#include "common/base/util/utf8.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"

namespace om::parse {

void note_input(Conversation& conversation, std::string_view turn_id, std::optional<Time> time,
                std::string_view text) {
  if (is_slash_command(trim(text))) {
    text = command_arguments(trim(text));
    if (text.empty()) return conversation.dismiss();
  }
  conversation.prompt(turn_id, time, text);
}

void note_reply_blocks(Conversation& conversation, json::Value content) {
  conversation.reply(text_of(content));
  for (const json::Value block : content.items()) {
    if (block["type"].str() == "tool_use")
      note_tool_call(conversation, block["id"].str(), block["name"].str(), block["input"]);
  }
}

void Options::offer(json::Value arguments) {
  if (arguments.is_string()) offer(arguments.str());
  for (const json::Value item : arguments.items()) offer(item);
  for (const json::Member member : arguments.members()) offer(member.value);
}

std::string_view Options::typed(std::string_view answer) const {
  const auto is_offered = [this](std::string_view text) { return offered_.contains(trim(text)); };
  return is_offered(answer) || std::ranges::all_of(split(answer, ','), is_offered) ? "" : trim(answer);
}

bool is_button_request(std::string_view text) {
  text = trim(text);
  if (!starts_with_any(text, {"@agent ", "@workspace "})) return false;
  const std::string_view label = text_after(text, " ");
  // A confirmation is the button's word, in the editor's language, and then the question in quotes.
  const bool is_confirmation =
      label.ends_with('"') && contains(label, ": \"") && !contains(text_before(label, ": \""), " ");
  return is_confirmation || is_one_of(label, {"Try Again", "重试"});
}

std::string_view without_thinking(std::string_view reply) {
  reply = trim(reply);
  if (!starts_with_any(reply, {"<think>", "<thinking-content-"})) return reply;
  return text_after(reply, "</" + std::string(text_before(reply.substr(1), ">")) + '>');
}

std::optional<Time> local_time(const std::string& text, const char* format) {
  std::tm fields{.tm_isdst = -1};
  if (::strptime(text.c_str(), format, &fields) != text.c_str() + text.size()) return std::nullopt;
  return from_unix_time(static_cast<double>(std::mktime(&fields)));
}

std::vector<std::string_view> read_lines(Input& input, std::string& text) {
  text = repair_utf8(input.rest());
  // Where lines end in a line feed, a lone carriage return is part of pasted text.
  const bool has_line_feeds = contains(trim(text), "\n");
  std::vector<std::string_view> lines = split(text, has_line_feeds ? '\n' : '\r');
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

}  // namespace om::parse
