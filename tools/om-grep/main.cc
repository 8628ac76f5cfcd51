// om-grep: search and list memories and turns.
#include "common/cli/tool.h"
#include "tools/om-grep/commands.h"

int main(int argc, char** argv) {
  om::Tool tool({.name = "om-grep",
                 .summary = "Search memories and turns, best first. Without words, list them, newest first.",
                 .operands = "[WORD...]",
                 .examples = R"(
om-grep that CORS error last week
om-grep '"connection refused"' --project shop --since 3d
om-grep --memories --category preference --limit 0
om-grep --context --budget 500 deploy)"});
  om::GrepOptions options;
  om::declare_options(tool, options);
  return tool.run(argc, argv, [&] { tool.set_status(om::grep(tool, options) ? 0 : 1); });
}
