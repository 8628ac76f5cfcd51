#include "common/search/work/opening.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/search/work/handoff_text.h"
#include "common/search/work/usual_commands.h"
#include "common/store/project/enclosing.h"

namespace om::search {
namespace {

std::string usual_commands_line(const SearchContext& context, const Filter& filter) {
  HiddenFacts hidden(context);
  std::vector<std::string> parts;
  for (const UsualCommand& command : usual_commands(context, filter, hidden))
    parts.push_back(fmt::format("{} with `{}`", command.purpose, command.run));
  return parts.empty() ? "" : "Usual commands here: " + join(parts, ", ") + ".\n";
}

}  // namespace

Briefing open_session(const SearchContext& context, const SearchRequest& request, std::size_t budget,
                      const Asker& asker, const Told& told) {
  const Filter filter = work_filter(request);
  if (told.history || filter.projects == no_project_values()) return brief(context, request, budget, told);
  ProjectWork work{.commands = usual_commands_line(context, filter)};
  if (!asker.has_worked)
    work.handoff = short_handoff_text(recent_work(context, request, asker), context.today);
  return brief(context, request, budget, told, work);
}

}  // namespace om::search
