// om-init: wire OneMemory into the assistants and the system, or take it out again.
#include "common/cli/tool.h"
#include "tools/om-init/init.h"

int main(int argc, char** argv) {
  om::Tool tool({.name = "om-init",
                 .summary = "Give your assistants the memory, schedule its upkeep, and read your history.",
                 .examples = R"(
om-init
om-init --dry-run
om-init --yes --skip cursor --skip schedule
om-init --capture
om-init --undo)"});
  om::init::Options options;
  tool.flag("y,yes", "Do not ask", options.agreed);
  tool.flag("n,dry-run", "Show what would change, and change nothing", options.dry_run);
  tool.flag("capture", "Record chats in the browser too: trust the CA, run the proxy, route to it",
            options.capture);
  tool.flag("undo", "Take out what om-init put in; with --capture, only that part", options.undo);
  om::Flag& skip =
      tool.option("skip", "PART", "Leave alone an assistant, such as codex, or: hooks, schedule, import",
                  [&](const std::string& part) { options.skip(part); });
  if (om::environment("HOME")) skip.suggest(om::init::skippable_parts());

  return tool.run(argc, argv, [&] { om::init::run(tool, options); });
}
