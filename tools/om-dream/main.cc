// om-dream: consolidate turns into memories.
#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/cli/tool.h"
#include "common/memory/backup/purge.h"
#include "common/memory/dream/dream.h"
#include "common/memory/dream/embedding_pass.h"
#include "common/memory/dream/filler_trigger.h"
#include "common/memory/dream/reflection.h"
#include "common/search/query/recall.h"
#include "common/search/vectors/filler.h"
#include "common/store/project/profiles.h"
#include "common/store/records/assistant_written.h"
#include "tools/om-dream/judges.h"

namespace {

void print_report(const om::memory::DreamReport& report, bool json, bool dry_run, om::cli::Output& out) {
  for (const om::memory::Change& change : report.changes) {
    if (json) {
      om::Memory memory = change.memory;
      memory.extra.push_back({"action", om::json::Writer().value(change.action).take()});
      memory.extra.push_back({"reason", om::json::Writer().value(change.reason).take()});
      out.line(to_json(memory));
    } else {
      out.line(fmt::format("{:12}  {}  {:15}  {}{}", change.action, change.memory.id,
                           name_of(change.memory.category), om::printable_line(change.memory.text),
                           assistant_note(change.memory)));
    }
  }
  if (json || !om::cli::Output::is_terminal()) return;
  out.line(fmt::format("New turns: {}. Memories {}: {}.", report.turns,
                       dry_run ? "that would change" : "changed", report.changes.size()));
}

void dream_and_report(om::cli::Tool& tool, om::memory::DreamOptions options, bool may_use_models, bool json) {
  if (!options.dry_run) tool.note_outcome();
  std::optional<om::Judges> judges;
  if (may_use_models && !options.rebuild) judges.emplace(tool, options.dry_run);
  const auto dream = [&] {
    return om::memory::dream(tool.store(), tool.config(), options, tool.diagnostics());
  };

  om::memory::EmbeddingPass embeddings(tool.store(), tool.config(), tool.diagnostics());
  om::memory::DreamReport report = dream();
  if (judges && !options.dry_run) {
    std::vector<om::memory::Change> changes = judges->read();
    // Dream again to update working memory.
    if (!changes.empty()) std::ranges::move(dream().changes, std::back_inserter(changes));
    std::ranges::move(changes, std::back_inserter(report.changes));
  }
  if (!options.dry_run) {
    om::memory::purge_backups(tool.store(), tool.config(), tool.diagnostics());
    om::vectors::FillOptions limits = om::memory::EmbeddingPass::foreground_limits();
    if (may_use_models && om::cli::Output::is_terminal()) {
      limits = embeddings.terminal_limits();
    } else if (may_use_models) {
      limits = embeddings.background_limits();
      om::vectors::lower_priority();
    }
    std::ranges::move(embeddings.run(limits), std::back_inserter(report.changes));
    if (embeddings.has_backlog()) om::memory::start_filler(tool.store());
  }
  if (json || options.dry_run || om::cli::Output::is_terminal())
    print_report(report, json, options.dry_run, tool.output());
  if (embeddings.has_backlog() && !json && om::cli::Output::is_terminal())
    tool.output().line("Meaning is still filling in; om-status shows how far it is.");
  if (!judges) return;
  if (options.dry_run) judges->print_estimate(json);
  if (json || !om::cli::Output::is_terminal()) return;
  for (const std::string& line : judges->summary()) tool.output().line(line);
}

void print_reflection(om::cli::Tool& tool, const om::search::Filter& filter, bool json) {
  const om::extract::Rulebook rules = om::extract::Rulebook::of(tool.store());
  const auto insights =
      om::search::Recall(tool.store(), tool.config(), tool.diagnostics())
          .read([&](const om::search::SearchContext& context) {
            std::vector<om::memory::Insight> found = om::memory::reflect(context, filter, rules);
            std::ranges::move(om::memory::uncertain_pairs(context, filter, rules), std::back_inserter(found));
            return found;
          });
  if (insights.empty() && !json) tool.diagnostics().note("nothing recurs or is left open in these turns");
  for (const om::memory::Insight& insight : insights) {
    if (json) {
      tool.output().line(om::to_json(insight));
      continue;
    }
    std::vector<std::string_view> ids(insight.memories.begin(), insight.memories.end());
    for (const om::Evidence& evidence : insight.evidence) ids.push_back(evidence.turn);
    tool.output().line(
        om::printable_line(fmt::format("{:11}  {}  [{}]", insight.type, insight.text, om::join(ids, " "))));
  }
}

}  // namespace

int main(int argc, char** argv) {
  om::cli::Tool tool({.name = "om-dream", .summary = "Extract memories from new turns.", .examples = R"(
om-parse | om-score --quiet; om-dream
om-dream --dry-run
om-dream --reflect --since 30d)"});
  om::memory::DreamOptions options;
  om::search::Filter filter;
  std::string profile;
  bool json = false;
  bool reflect = false;
  bool no_model = false;
  bool allow = false;
  bool embed = false;
  bool background = false;
  tool.flag("n,dry-run", "Show what would change and what the model would cost, and write nothing",
            options.dry_run);
  tool.flag("json", "Print each change, or insight, as a line of JSON", json);
  tool.flag("rebuild", "Derive every memory again; edits, pins and archivings are kept", options.rebuild);
  tool.flag("no-model", "Use only the rules, and contact no server", no_model);
  tool.flag("allow-model", "Instead of dreaming, let this device use the model that config.json names",
            allow);
  tool.flag("embed", "Instead of dreaming, return when every record is searchable by meaning", embed);
  tool.flag("background", "With --embed: work at low priority, unless another process does so", background);
  tool.flag("reflect", "Instead of dreaming, show what recurs and what is left open", reflect);
  tool.option("since", "DATE", "With --reflect: only turns from then on", [&](const std::string& date) {
    filter.period.begin = om::parse_period(date, om::now(), om::Zone::kLocal).begin;
  });
  tool.option("project", "NAME", "With --reflect: only this project",
              [&](const std::string& name) { filter.projects = om::project_names(name); });
  tool.option("profile", "NAME", "With --reflect: this profile (the folder's, else default_user)", profile);

  return tool.run(argc, argv, [&] {
    if (background && !embed) throw om::Error("--background goes with --embed", "see om-dream --help");
    if (embed) {
      if (options.dry_run || options.rebuild || no_model || allow || reflect)
        throw om::Error("--embed goes only with --background", "om-status shows how many records wait");
      return background ? om::vectors::run_filler(tool.store(), tool.diagnostics())
                        : om::vectors::embed_all(tool.store(), tool.diagnostics(), {});
    }
    if (allow) {
      if (options.dry_run) throw om::Error("--allow-model cannot be a dry run", "run it without --dry-run");
      return om::allow_model(tool);
    }
    if (reflect) {
      if (options.rebuild)
        throw om::Error("--reflect does not go with --rebuild", "run om-dream --rebuild by itself first");
      filter.profile =
          om::Profiles(tool.config(), profile).of(om::working_directory().native(), om::current_project());
      return print_reflection(tool, filter, json);
    }
    if (filter.period != om::Period{})
      throw om::Error("--since goes with --reflect", "a dream takes every new turn, whatever its date");
    if (!filter.projects.empty())
      throw om::Error("--project goes with --reflect", "a dream takes every new turn, whatever its project");
    dream_and_report(tool, options, !no_model, json);
  });
}
