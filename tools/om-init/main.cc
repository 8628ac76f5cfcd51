// om-init: wire OneMemory into the assistants and the system, or take it out again.
#include "common/cli/tool.h"
#include "tools/om-init/embeddings.h"
#include "tools/om-init/init.h"

int main(int argc, char** argv) {
  om::Tool tool({.name = "om-init",
                 .summary = "Give your assistants the memory, schedule its upkeep, and read your history.",
                 .operands = "[MODEL]",
                 .examples = R"(
om-init
om-init --dry-run
om-init --yes --skip cursor --skip schedule
om-init --capture
om-init --embeddings
om-init --embeddings all-minilm --url http://127.0.0.1:11434/v1
om-init --undo)"});
  om::init::Options options;
  bool embeddings = false;
  std::string url;
  tool.flag("y,yes", "Do not ask", options.agreed);
  tool.flag("n,dry-run", "Show what would change, and change nothing", options.dry_run);
  tool.flag("capture", "Record chats in the browser too: trust the CA, run the proxy, route to it",
            options.capture);
  tool.flag("embeddings",
            "Only turn on search by meaning. MODEL is a name on huggingface.co, a folder, or off",
            embeddings);
  tool.option("url", "URL", "With --embeddings: ask this OpenAI-compatible server for them", url);
  tool.flag("undo", "Take out what om-init put in; with --capture or --embeddings, only that part",
            options.undo);
  om::Flag& skip =
      tool.option("skip", "PART", "Leave alone an assistant, such as codex, or: hooks, schedule, import",
                  [&](const std::string& part) { options.skip(part); });
  if (om::environment("HOME")) skip.suggest(om::init::skippable_parts());

  return tool.run(argc, argv, [&] {
    const std::vector<std::string>& operands = tool.operands();
    if (operands.size() > (embeddings ? 1 : 0))
      throw om::Error("unexpected argument \"" + operands.back() + '"', "see om-init --help");
    if (embeddings ? options.capture : !url.empty())
      throw om::Error(
          embeddings ? "--embeddings and --capture take a run each" : "--url goes with --embeddings",
          "see om-init --help");
    if (!embeddings) return om::init::run(tool, options);
    const std::string model = options.undo ? "off" : operands.empty() ? "" : operands.front();
    om::init::set_up_embeddings(tool, {model, url, options.dry_run});
  });
}
