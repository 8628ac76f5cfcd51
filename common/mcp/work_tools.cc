#include "common/mcp/work_tools.h"

#include <fmt/core.h>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/mcp/answers.h"
#include "common/mcp/read_tools.h"
#include "common/search/query/briefing.h"
#include "common/search/work/commands.h"
#include "common/search/work/file_history.h"

namespace om::mcp {
namespace {

std::string describe_occasion(const search::Occasion& occasion) {
  const Turn turn{.id = occasion.turn,
                  .source = occasion.source,
                  .conversation = occasion.conversation,
                  .time = occasion.time,
                  .project = occasion.project};
  return fmt::format("{}, conversation {}", search::when_and_where(turn), handle_of(turn));
}

std::string quoted_line(std::string_view label, std::string_view quote) {
  return quote.empty() ? "" : fmt::format("\n  {}: {}", label, quote);
}

// Keeps the command's line breaks and spaces, so that it can be run again.
std::string describe_command(const search::WorkingCommand& command) {
  const std::string run = printable(abbreviate(command.run, 1000));
  return fmt::format("{}\n  Worked {}, last on {}{}", join(split(run, '\n'), "\n    "),
                     search::how_often(command), describe_occasion(command.last),
                     quoted_line("Request", command.request));
}

std::string describe_file_change(const search::FileChange& change) {
  return fmt::format("{} ({}){}{}", search::one_line(change.file, 200), describe_occasion(change.occasion),
                     quoted_line("Request", change.request), quoted_line("Outcome", change.outcome));
}

}  // namespace

std::string search_commands(Session& session, const Arguments& arguments) {
  Page page(arguments, 10);
  search::SearchRequest request = request_from(session, arguments);
  request.limit = page.needed();
  const auto find = [&](const search::SearchContext& context) {
    return search::working_commands(context, request);
  };
  for (const search::WorkingCommand& command : session.recall().read(find))
    page.add([&] { return describe_command(command); });
  return page.text("No such command is known to have worked.");
}

std::string get_file_history(Session& session, const Arguments& arguments) {
  Page page(arguments, 10);
  search::SearchRequest request = request_from(session, arguments);
  request.limit = page.needed();
  if (!Path(expand_home(arguments.text("path"))).is_absolute())
    request.filter = search::within_repository(request);
  const Path folder = session.assistants_scope(arguments.text("user_id"), arguments.text("project")).folder;
  const auto find = [&](const search::SearchContext& context) {
    return search::changes_to(context, request, arguments.text("path"), folder);
  };
  for (const search::FileChange& change : session.recall().read(find))
    page.add([&] { return describe_file_change(change); });
  return page.text("No recorded turn changed that file.");
}

}  // namespace om::mcp
