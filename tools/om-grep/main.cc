// om-grep: search and list memories and turns.
#include "common/cli/hook.h"
#include "common/cli/tool.h"
#include "tools/om-grep/commands.h"
#include "tools/om-grep/hook.h"

int main(int argc, char** argv) {
  om::cli::Tool tool(
      {.name = "om-grep",
       .summary = "Search memories and turns, best first. Without words, list them, newest first.",
       .operands = "[WORD...]",
       .examples = R"(
om-grep that CORS error last week
om-grep --deep why did we drop the cache
om-grep '"connection refused"' --project shop --since 3d
om-grep --memories --category preference --limit 0
om-grep --suggested --project shop
om-grep --context --budget 500 deploy)"});
  om::GrepOptions options;
  om::declare_options(tool, options);
  const int status = tool.run(argc, argv, [&] {
    if (options.hook) return om::answer_hook(tool, options);
    tool.set_status(om::grep(tool, options) ? 0 : 1);
  });
  return om::cli::runs_as_hook(argc, argv) ? 0 : status;
}
