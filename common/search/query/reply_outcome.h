// Finds the outcome in an assistant's reply: what was done or found. An agent's reply opens with what it is
// about to do, narrates its steps, reports, and closes with an offer. Only the report is worth quoting.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace om::search {

// Returns the reply's own sentences on one printable line of at most `characters` characters, with "…" where
// some were skipped. Announcements, offers, questions, code blocks, tables and notices of a limit or an API
// error are left out, so the result is empty if the reply has nothing else.
std::string outcome_in(std::string_view reply, std::size_t characters);

// Returns nothing if the reply comes to an end. If it is empty, or stops at a notice or an announcement,
// returns that announcement or "".
std::optional<std::string> where_reply_breaks_off(std::string_view reply);

struct ReplyParts {
  std::string outcome;         // As outcome_in() gives it.
  std::string rest;            // The reply's other statements.
  bool is_empty_talk = false;  // It has no outcome, only announcements or a notice.
};

ReplyParts parts_of_reply(std::string_view reply, std::size_t characters);

}  // namespace om::search
