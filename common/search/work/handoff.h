// The hand-off: where the latest work in a project stood, so that another agent can carry on. Every text in
// it is quoted from a stored turn.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/search/query/search.h"
#include "common/search/work/resumption.h"

namespace om::search {

struct Quote {
  std::uint64_t turn = 0;  // Its identity_key().
  std::string text;
};

// Each text is one printable line. It is empty if the record does not have it, or if it reveals a hidden
// fact.
struct Handoff {
  std::string conversation;  // Or the id of the turn, if it has no conversation.
  std::string source;
  Time time;
  std::string project;
  std::string branch;
  std::string first_request;   // Set if the conversation has moved on from it.
  std::string request;         // The one that set the task.
  std::string request_origin;  // When and where it was made, if that was in an earlier conversation.
  std::string latest_request;
  std::string outcome;
  bool is_earlier_outcome = false;  // The latest request has none, so this is that of the request before.
  // A closing exchange that did no more work, such as "commit" and its reply.
  std::string follow_up;
  std::string follow_up_outcome;
  bool is_cut_off = false;
  std::string last_words;  // What the agent was about to do when it was cut off.
  std::vector<std::string> files;
  std::vector<Command> failing;
  std::vector<std::string> open_steps;
  std::size_t more_steps = 0;        // The number of open steps that there was no room for.
  std::size_t turns_since_plan = 0;  // The steps may have been done since without being ticked off.
  std::vector<Quote> quotes;         // Where the texts come from. The first is the last turn, without a text.
};

// The session that is to be given the hand-off.
struct Asker {
  std::string conversation;  // It is never handed its own work.
  std::string branch;
  bool has_worked = false;  // It has had a task already, so a plain "continue" means that task.
};

// Selects the turns of the projects that `request.filter` names, or else of `request.here` and those that
// enclose it.
Filter work_filter(const SearchRequest& request);

// The next three return one hand-off, or several if that many pieces of work are in progress, newest first.

// The latest work, whatever its age. If the filter names a conversation or a turn, that conversation's.
std::vector<Handoff> latest_work(const SearchContext& context, const SearchRequest& request,
                                 const Asker& asker);

// The work that a prompt asks to go on with, unless it is the asker's own.
std::vector<Handoff> resumed_work(const SearchContext& context, const SearchRequest& request,
                                  const Asker& asker, const Resumption& resumption);

// The work that a new session should know of unasked: recent, and on its branch.
std::vector<Handoff> recent_work(const SearchContext& context, const SearchRequest& request,
                                 const Asker& asker);

// The conversation of the agent that runs this program as a shell command, if it says.
std::string conversation_from_environment();

}  // namespace om::search
