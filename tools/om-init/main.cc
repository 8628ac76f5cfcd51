// om-init: connects OneMemory to the assistants and the system, or undoes that.
#include "common/cli/tool.h"
#include "tools/om-init/embeddings.h"
#include "tools/om-init/init.h"
#include "tools/om-init/judge.h"

int main(int argc, char** argv) {
  om::cli::Tool tool(
      {.name = "om-init",
       .summary = "Connect your assistants to the memory, schedule its jobs, and import your history.",
       .operands = "[MODEL | FOLDER]",
       .examples = R"(
om-init
om-init --dry-run
om-init --yes --skip cursor --skip schedule
om-init --judge local
om-init --judge claude --dry-run
om-init --browser
om-init --capture
om-init --embeddings --yes
om-init --embeddings all-minilm --url http://127.0.0.1:11434/v1
om-init --undo)"});
  om::init::Options options;
  bool embeddings = false;
  std::string url;
  std::string reranker;
  std::string judge;
  tool.flag("y,yes", "Do not ask. Without --judge, no chat is sent anywhere", options.agreed);
  tool.flag("n,dry-run", "Show what would change, and change nothing", options.dry_run);
  tool.flag("browser", "Only connect the browser extension, which records web chats and recalls in them",
            options.browser);
  tool.flag("capture", "Record through a proxy too: trust the CA, run the proxy, route to it",
            options.capture);
  tool.option("judge", "NAME",
              "Only choose who decides what to keep: rules, local, claude, codex, gemini or ollama", judge)
      .suggest(om::init::judge_names());
  tool.flag("embeddings",
            "Only turn on search by meaning. MODEL is a name on huggingface.co, a folder, or off",
            embeddings);
  tool.option("url", "URL", "With --embeddings: ask this OpenAI-compatible server for them", url);
  tool.option("reranker", "MODEL", "With --embeddings: the model that orders hits; a name, a folder, or off",
              reranker);
  tool.flag("undo",
            "Remove what om-init added; with --browser, --capture, --embeddings or --judge, only that part",
            options.undo);
  om::cli::Flag& skip =
      tool.option("skip", "PART",
                  "Leave alone an assistant, such as codex, or: hooks, schedule, import, embeddings, judge",
                  [&](const std::string& part) { options.skip(part); });
  if (om::environment("HOME")) skip.suggest(om::init::skippable_parts());

  return tool.run(argc, argv, [&] {
    const std::vector<std::string>& operands = tool.operands();
    if (operands.size() > (embeddings || !judge.empty() ? 1 : 0))
      throw om::Error("unexpected argument \"" + operands.back() + '"', "see om-init --help");
    if (embeddings ? options.capture : !url.empty())
      throw om::Error(
          embeddings ? "--embeddings cannot be combined with --capture" : "--url goes with --embeddings",
          "see om-init --help");
    if (!embeddings && !reranker.empty())
      throw om::Error("--reranker goes with --embeddings", "see om-init --help");
    if (options.browser && (options.capture || embeddings || !judge.empty()))
      throw om::Error("--browser cannot be combined with --capture, --embeddings or --judge",
                      "run it on its own");
    const std::string operand = operands.empty() ? "" : operands.front();
    if (!judge.empty()) {
      if (embeddings || options.capture)
        throw om::Error("--judge cannot be combined with --embeddings or --capture", "see om-init --help");
      return om::init::set_up_judge(tool, options, judge, operand);
    }
    if (!embeddings) return om::init::run(tool, options);
    om::init::set_up_embeddings(
        tool, {options.undo ? "off" : operand, url, reranker, options.agreed, options.dry_run});
  });
}
