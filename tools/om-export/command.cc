#include "tools/om-export/command.h"

#include <fmt/core.h>

#include "common/base/text/dates.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/memory/backup/backup.h"
#include "common/memory/export/backups.h"
#include "common/memory/export/markdown.h"
#include "common/setup/install/jobs.h"
#include "common/store/project/profiles.h"

namespace om {
namespace {

using Format = memory::Export::Format;

// Enough for the <onememory> tags and one short memory.
constexpr std::size_t kFewestCharacters = 200;

// Returns the most recent time at which a backup was scheduled.
Time last_backup_hour(const Config& config) {
  const Time present = now();
  const Time today = parse_period(format_day(present, Zone::kLocal), present, Zone::kLocal).begin +
                     std::chrono::hours(setup::Schedule::of(config).backup_hour);
  return today <= present ? today : today - std::chrono::days(1);
}

void run_backup(cli::Tool& tool, const ExportOptions& options) {
  if (options.format || !options.into.empty() || options.only_new)
    throw Error("--backup takes the whole store as it is", "leave out --format, --into and --new");
  constexpr double kDefaultDays = 30;
  const double days = tool.config().number("backup.keep_days").value_or(kDefaultDays);
  if (days < 0) tool.config().refuse("backup.keep_days", "a number of days, or 0 to keep all");
  const Path folder = options.directory.empty() ? memory::backup_directory(tool.store(), tool.config())
                                                : Path(expand_home(options.directory));
  const memory::BackupReport report =
      memory::back_up(tool.store(), folder, days,
                      options.if_missed ? std::optional(last_backup_hour(tool.config())) : std::nullopt);
  if (options.quiet || !cli::Output::is_terminal() || (options.if_missed && report.written.empty())) return;
  tool.output().line(report.written.empty() ? "The store is empty, so there is nothing to back up."
                                            : "Wrote " + printable_line(report.written.string()));
  for (const Path& old : report.deleted) tool.output().line("Deleted " + printable_line(old.string()));
}

// With --into, uses the profile of the target file's folder, because assistants working there read the block.
std::string profile_for(cli::Tool& tool, const ExportOptions& options) {
  const Profiles profiles(tool.config(), options.profile);
  if (options.into.empty()) return profiles.of(working_directory().native(), current_project());
  const Path folder =
      std::filesystem::weakly_canonical(std::filesystem::absolute(expand_home(options.into)).parent_path());
  return profiles.of(folder.native(), find_project(folder));
}

memory::Export export_of(cli::Tool& tool, const ExportOptions& options) {
  memory::Export what{.format = options.format.value_or(Format::kMarkdown),
                      .profile = profile_for(tool, options),
                      .include_inactive = options.include_inactive,
                      .characters = options.characters};
  if (!options.into.empty()) {
    if (options.format.value_or(Format::kInstructions) != Format::kInstructions || !options.directory.empty())
      throw Error("--into writes instructions, into that file alone", "leave out --format and --output-dir");
    what.format = Format::kBlock;
    what.place = expand_home(options.into);
  } else if (!options.directory.empty()) {
    what.place = expand_home(options.directory);
  } else {
    const std::string chosen = tool.config().text("export.directory").value_or("");
    what.place = chosen.empty() ? tool.store().exports() : tool.store().root() / expand_home(chosen);
    if (what.profile != kDefaultProfile)
      what.place = what.place / "profiles" / memory::profile_file_name(what.profile);
  }

  const bool instructions = what.format == Format::kInstructions || what.format == Format::kBlock;
  what.is_printed = options.directory.empty() && options.into.empty() && !options.quiet &&
                    (instructions || (what.format == Format::kJson && !cli::Output::is_terminal()));
  if (instructions && options.include_inactive)
    throw Error("instructions contain only active memories", "leave out --all");
  if (!instructions && options.characters != memory::kInstructionCharacters)
    throw Error("--max-chars goes with --format instructions or --into", "see om-export --help");
  if (options.characters < kFewestCharacters)
    throw Error(fmt::format("--max-chars must be at least {}", kFewestCharacters), "ChatGPT takes 1500");
  if (options.only_new && options.quiet)
    throw Error("--new does not go with --quiet", "leave one of them out");
  return what;
}

// Returns whether it printed the export itself.
bool print(const memory::Export& what, const memory::Exported& exported, const ExportOptions& options,
           cli::Output& out) {
  const bool has_no_place = options.directory.empty() && options.into.empty();
  if (what.format == Format::kJson) {
    if (!options.only_new && (!has_no_place || cli::Output::is_terminal())) return false;
    for (const Memory& memory : options.only_new ? exported.new_memories : exported.memories)
      out.line(to_json(memory));
  } else if (what.format == Format::kMarkdown) {
    if (!options.only_new) return false;
    std::vector<std::string> lists;
    lists.reserve(kCategoryNames.size());
    for (const std::string_view name : kCategoryNames)
      lists.push_back(memory::markdown_list(parse_category(name), exported.new_memories));
    std::erase(lists, "");
    out.write(join(lists, "\n"));
  } else {
    if (!options.only_new && !has_no_place) return false;
    if (!options.only_new || !exported.changed.empty()) out.write(exported.instructions.text);
  }
  return true;
}

}  // namespace

memory::Export::Format parse_format(std::string_view name) {
  const std::string lower = to_lower(name);
  if (lower == "markdown" || lower == "md") return Format::kMarkdown;
  if (lower == "json") return Format::kJson;
  if (lower == "instructions") return Format::kInstructions;
  throw Error("unknown format", "use one of: markdown, json, instructions");
}

void run_export(cli::Tool& tool, const ExportOptions& options) {
  if (options.backup) return run_backup(tool, options);
  if (options.if_missed) throw Error("--if-missed goes with --backup", "see om-export --help");
  const memory::Export what = export_of(tool, options);
  memory::write_export(
      tool.store(), tool.config(), what, tool.diagnostics(), [&](const memory::Exported& exported) {
        if (options.quiet) return;
        const bool printed = print(what, exported, options, tool.output());
        tool.output().flush();
        if (!cli::Output::is_terminal()) return;
        if (exported.memories.empty() && what.format == Format::kBlock) {
          tool.diagnostics().note(
              "no memory suits this file; a file that git may commit gets only facts about its project");
        } else if (exported.memories.empty()) {
          tool.diagnostics().note(
              "there are no memories yet; make some with: om-parse | om-score --quiet; om-dream");
        } else if (!printed) {
          tool.output().line(
              printable_line(fmt::format("Memories: {}. Files changed: {}, in {}", exported.memories.size(),
                                         exported.changed.size(), what.place.string())));
        }
        if (const std::size_t left_out = exported.instructions.left_out; left_out != 0)
          tool.diagnostics().note(fmt::format("{} more did not fit; those that you pin go first", left_out));
      });
}

}  // namespace om
