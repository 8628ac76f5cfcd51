// The hand-off's part in one hook event.
#pragma once

#include "common/cli/hook.h"
#include "common/search/query/briefing.h"
#include "common/search/work/handoff.h"

namespace om {

class HookHandoff {
 public:
  // `told` is the session's state before the event. `event` must outlive this object.
  HookHandoff(const cli::HookEvent& event, const search::Told& told);

  // Whether transcripts that are not stored yet may hold work that this event has to hand over.
  bool needs_transcripts(const Store& store, bool opens_session) const;

  // The work that the prompt asks to go on with, if any.
  std::vector<search::Handoff> resumed(const search::SearchContext& context,
                                       const search::SearchRequest& request) const;

  search::Asker asker() const;
  // Whether the session has a task once this event is over.
  bool has_task() const;

 private:
  const cli::HookEvent& event_;
  bool has_worked_;
  std::optional<search::Resumption> resumption_;
};

}  // namespace om
