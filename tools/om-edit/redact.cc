#include "tools/om-edit/redact.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/cli/question.h"
#include "common/memory/purge/redact_store.h"
#include "tools/om-edit/operands.h"

namespace om {
namespace {

void show_leaks(std::span<const memory::Leak> leaks, const EditOptions& options, cli::Tool& tool) {
  const std::size_t shown =
      options.dry_run || options.json ? leaks.size() : std::min(leaks.size(), kMostShown);
  for (const memory::Leak& leak : leaks.first(shown)) {
    const std::string file = leak.file.lexically_relative(tool.store().root()).string();
    if (!options.json) {
      const std::string line = leak.line == 0 ? "" : fmt::format(":{}", leak.line);
      tool.output().line(fmt::format("{}{}  {}", printable_line(file), line, leak.excerpt));
      continue;
    }
    json::Writer out;
    out.begin_object().field("action", leak.obstacle.empty() ? "redact" : "leave").field("file", file);
    if (leak.line != 0) out.field("line", leak.line);
    out.optional_field("record", leak.kind).optional_field("id", leak.id).field("excerpt", leak.excerpt);
    tool.output().line(out.optional_field("reason", leak.obstacle).end_object().take());
  }
  if (shown < leaks.size())
    tool.output().line(fmt::format("and {} more, which --dry-run lists", leaks.size() - shown));
  tool.output().flush();
}

void warn_of_remaining(std::span<const memory::Leak> left, cli::Tool& tool) {
  std::map<Path, std::string> obstacles;
  for (const memory::Leak& leak : left) obstacles.emplace(leak.file, leak.obstacle);
  for (const auto& [file, obstacle] : obstacles)
    tool.diagnostics().warning(
        {.file = file.string(), .cause = "a secret stays in this file", .remedy = obstacle});
  for (const char* name : {".git", ".stversions"}) {
    if (const Path folder = tool.store().root() / name; stamp_of(folder))
      tool.diagnostics().note(folder.string() +
                              " keeps old versions, and so may other machines: see onememory-sync(7)");
  }
}

bool agrees_to_redact(std::size_t places) {
  cli::Questions questions(File::standard_input(), STDERR_FILENO);
  const auto answer =
      questions.ask(fmt::format("Redact {} for good? [y]es, [N]o: ", counted(places, "place", "places")));
  if (!answer)
    throw Error("no one has answered, so nothing is redacted", "add --yes to go ahead without being asked");
  return cli::is_yes(*answer);
}

}  // namespace

void run_redact(cli::Tool& tool, const EditOptions& options, std::span<const std::string> words) {
  if (!words.empty())
    throw Error("redact takes no operand",
                "for a secret that it misses, add to redact.patterns: see onememory-config(5)");
  if (!stamp_of(tool.store().root())) return tool.diagnostics().note("there is no store yet");
  std::vector<memory::Leak> leaks = memory::find_leaks(tool.store(), tool.config());
  const auto left =
      std::ranges::stable_partition(leaks, [](const memory::Leak& leak) { return leak.obstacle.empty(); });
  const std::span<const memory::Leak> reached(leaks.data(), leaks.size() - left.size());
  try {
    show_leaks(options.json ? leaks : reached, options, tool);
  } catch (const cli::OutputClosed&) {
    if (!options.yes) throw;  // With --yes, a closed pipe (`| head`) must not cancel the redaction.
  }

  if (!options.dry_run) {
    if (!reached.empty() && !options.yes && !agrees_to_redact(reached.size())) {
      tool.diagnostics().note("nothing is redacted");
      return tool.set_status(1);
    }
    // Write the tombstone even if nothing was found, because another device may hold secrets.
    const memory::ForgetPlan plan{.tombstone = memory::redaction_tombstone(tool.config())};
    extract::KeptRules rules;
    memory::forget(tool.store(), tool.config(), plan, rules, tool.diagnostics());
  }
  if (!leaks.empty()) warn_of_remaining(left, tool);
  if (options.json) return;
  const std::string places = counted(reached.size(), "place", "places");
  tool.output().line(
      leaks.empty() ? "Found no secret."
      : options.dry_run
          ? fmt::format("Would redact {}.", places)
          : fmt::format("Redacted {}. The assistants still have those secrets: change them.", places));
}

}  // namespace om
