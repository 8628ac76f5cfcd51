#include "tools/om-grep/hook_handoff.h"

#include "common/search/work/outcome.h"

namespace om {

HookHandoff::HookHandoff(const cli::HookEvent& event, const search::Told& told)
    : event_(event),
      has_worked_((told.has_task && event.cause != "clear") || event.cause == "resume" ||
                  event.cause == "compact"),
      resumption_(event.is_prompt() ? search::resumption_in(event.prompt) : std::nullopt) {}

bool HookHandoff::needs_transcripts(const Store& store, bool opens_session) const {
  if (resumption_ && (!has_worked_ || resumption_->names_other_session)) return true;
  // Looking through every transcript takes time, so otherwise there must be a sign of a turn without an end.
  return (resumption_ || (opens_session && !has_worked_)) &&
         cli::has_unended_turn(store, event_.is_prompt() ? event_.agent.name : "");
}

std::vector<search::Handoff> HookHandoff::resumed(const search::SearchContext& context,
                                                  const search::SearchRequest& request) const {
  if (!resumption_) return {};
  return search::resumed_work(context, request, asker(), *resumption_);
}

search::Asker HookHandoff::asker() const {
  return {event_.session, branch_at(event_.folder.empty() ? working_directory() : Path(event_.folder)),
          has_worked_};
}

bool HookHandoff::has_task() const {
  return has_worked_ || resumption_ || (event_.is_prompt() && search::is_request({.user = event_.prompt}));
}

}  // namespace om
