// om-score: redact, score and store records.
#include <unistd.h>

#include "common/cli/tool.h"
#include "common/memory/dream/filler_trigger.h"
#include "tools/om-score/batch.h"

namespace {

// Fewer turns are embedded by the next dream in a moment.
constexpr std::uint64_t kTurnsOfAnImport = 50;

}  // namespace

int main(int argc, char** argv) {
  om::cli::Tool tool({.name = "om-score",
                      .summary = "Redact, score and store turns, and print each once it is on disk.",
                      .operands = "[FILE...]",
                      .examples = R"(
om-parse | om-score --quiet
om-capture | om-score
echo '{"user":"I use pnpm"}' | om-score
om-score --no-store --min 0.6 turns.ndjson)"});
  om::ScoreOptions options;
  tool.flag("q,quiet", "Print nothing", options.quiet);
  tool.flag("no-store", "Only redact, score and print", options.no_store);
  tool.option("min", "SCORE", "Print only turns with at least this salience, 0 to 1; all are kept",
              options.minimum);
  tool.offer_profile();

  return tool.run(argc, argv, [&] {
    if (options.minimum < 0 || options.minimum > 1)
      throw om::Error("--min must be from 0 to 1", "try --min 0.6");
    std::vector<std::string> names = tool.operands();
    if (names.empty()) {
      names.emplace_back("-");
      if (::isatty(STDIN_FILENO) != 0)
        tool.diagnostics().note("reading records from the terminal; Ctrl-D ends");
    }

    om::Batcher batcher(tool, options);
    for (const std::string& name : names) {
      if (auto file = om::open_input(name, tool.diagnostics())) batcher.consume(*file);
    }
    if (batcher.turns_stored() >= kTurnsOfAnImport) om::memory::start_filler(tool.store());
  });
}
