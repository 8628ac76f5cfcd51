// om-export: write the memories out, or back the store up.
#include "tools/om-export/command.h"

int main(int argc, char** argv) {
  om::cli::Tool tool(
      {.name = "om-export",
       .summary = "Write the memories as Markdown, JSON or instructions, or back the store up.",
       .examples = R"(
om-export --output-dir ~/notes/memory
om-export --new
om-export --format json | ssh laptop om-score --quiet
om-export --format instructions | pbcopy
om-export --into ~/.codex/AGENTS.md
om-export --backup)"});
  om::ExportOptions options;
  tool.option("format", "NAME", "markdown (one file for each category), json or instructions",
              [&](const std::string& name) { options.format = om::parse_format(name); })
      .suggest({"markdown", "json", "instructions"});
  tool.option("o,output-dir", "DIR", "Write there, and not into the store's export/", options.directory);
  tool.option("into", "FILE", "Keep one marked block of instructions current in this file", options.into);
  tool.option("max-chars", "N", "Limit instructions to this many characters (1500)", options.characters);
  tool.flag("all", "Superseded, archived and faded memories in Markdown too", options.include_inactive);
  tool.flag("new", "Print only what is new or changed since the last such export", options.only_new);
  tool.flag("backup", "Write a dated archive of the store, and delete old ones", options.backup);
  tool.flag("if-missed", "With --backup: only if there is none since schedule.backup_hour",
            options.if_missed);
  tool.flag("q,quiet", "Print nothing", options.quiet);
  tool.option("profile", "NAME", "Use this profile (the folder's, else default_user)", options.profile);

  return tool.run(argc, argv, [&] { om::run_export(tool, options); });
}
