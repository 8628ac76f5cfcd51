// The part of a hook that recalls what came of an error in an earlier conversation.
#pragma once

#include <string>
#include <vector>

#include "common/base/text/error_lines.h"
#include "common/cli/hook.h"
#include "common/search/work/given.h"

namespace om {

class HookErrors {
 public:
  // Finds the errors in the event's prompt or failed command. `event` must outlive this object.
  explicit HookErrors(const cli::HookEvent& event);

  bool is_empty() const { return errors_.empty(); }

  // Returns at most `room` bytes on the errors that the session has not been told of, and adds them to
  // `told` and `given`.
  std::string seen_before(const search::SearchContext& context, const search::SearchRequest& request,
                          search::Told& told, search::Given& given, std::size_t room) const;

 private:
  const cli::HookEvent& event_;
  std::vector<StatedError> errors_;
};

}  // namespace om
