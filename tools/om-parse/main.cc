// om-parse: print the turns and memories of transcripts and exports as records.
#include <algorithm>

#include "common/base/util/strings.h"
#include "common/cli/hook.h"
#include "common/cli/tool.h"
#include "tools/om-parse/hook.h"
#include "tools/om-parse/parser.h"
#include "tools/om-parse/stop.h"

namespace {

void check(const om::parse::Flags& flags, double interval) {
  const char* hint = "see om-parse --help";
  if (!(interval > 0)) throw om::Error("--interval needs a number of seconds above 0", hint);
  if (flags.hook && (flags.follow || !flags.paths.empty())) {
    throw om::Error("--hook takes neither a path nor --follow", hint);
  }
  if (flags.recent && (flags.all || flags.hook || !flags.paths.empty()))
    throw om::Error("--recent cannot be combined with a path, --all or --hook", hint);
  if (flags.follow && std::ranges::count(flags.paths, "-") > 0)
    throw om::Error("--follow cannot poll stdin", hint);
  if (!flags.paths.empty() && flags.sources.size() > 1)
    throw om::Error("a path takes only one --source", hint);
}

void follow(om::parse::Parser& parser, double interval, om::Diagnostics& diagnostics) {
  om::parse::stop_on_signals();
  try {
    parser.pass();
    while (om::parse::sleep_unless_stopped(std::chrono::duration<double>(interval))) {
      try {
        parser.pass();
      } catch (const om::Error& error) {
        // An error such as a half-edited config.json may be gone by the next pass. A failure to write the
        // output requests a stop.
        if (om::parse::stop_requested()) throw;
        diagnostics.warning(error.problem());
      }
    }
  } catch (const om::parse::Stopped&) {
    return;
  }
}

}  // namespace

int main(int argc, char** argv) {
  om::cli::Tool tool(
      {.name = "om-parse",
       .summary = "Print the turns and memories in transcripts and exports, one record a line.",
       .operands = "[PATH...]",
       .examples = "om-parse | om-score --quiet\n"
                   "om-parse ~/Downloads/chatgpt-export.zip | om-score --quiet\n"
                   "om-parse --source notes about-me.md | om-score --quiet\n"
                   "om-parse --all --source codex | jq -r '.commands[]?.run'\n"
                   "om-parse --follow --interval 60 | om-score"});
  om::parse::Flags flags;
  double interval = 300;
  tool.option("source", "NAME", "Read only this source; with a path, assume this source's format",
              [&](const std::string& name) { flags.sources.push_back(&om::parse::source_named(name)); })
      .suggest(om::parse::source_names());
  tool.flag("all", "Read everything again, not only what is new", flags.all);
  tool.flag("recent", "Read only the last week's files, of agents that were read before", flags.recent);
  tool.flag("follow", "Keep looking for what is new", flags.follow);
  tool.option("interval", "SECONDS", "Wait this long between checks (300)", interval);
  tool.flag("hook", "Read the transcript that an agent's hook names on stdin", flags.hook);
  tool.option("profile", "NAME", "Put the records in this profile", flags.profile);

  const int status = tool.run(argc, argv, [&] {
    flags.paths = tool.operands();
    check(flags, interval);
    if (flags.hook) {
      const auto event = om::parse::event_to_store(tool);
      if (!event) return;
      if (event->agent.names_transcript) {
        flags.paths = {event->transcript};
        flags.hook_folder = event->folder;
      } else {
        flags.sources = {&om::parse::source_named(event->agent.name)};
      }
    }
    om::parse::Parser parser(tool, flags);
    flags.follow ? follow(parser, interval, tool.diagnostics()) : parser.pass();
  });
  return om::cli::runs_as_hook(argc, argv) ? 0 : status;
}
