// om-dream: consolidate turns into memories.
#include <fmt/core.h>

#include "common/base/strings.h"
#include "common/base/utf8.h"
#include "common/cli/tool.h"
#include "common/dream/dream.h"
#include "common/dream/reflection.h"
#include "common/project/profiles.h"
#include "common/recall/recall.h"

namespace {

void print_report(const om::DreamReport& report, bool json, bool dry_run, om::Output& out) {
  for (const om::Change& change : report.changes) {
    if (json) {
      om::Memory memory = change.memory;
      memory.extra.push_back({"action", om::json::Writer().value(change.action).take()});
      memory.extra.push_back({"reason", om::json::Writer().value(change.reason).take()});
      out.line(to_json(memory));
    } else {
      out.line(fmt::format("{:12}  {}  {:15}  {}", change.action, change.memory.id,
                           name_of(change.memory.category), om::printable_line(change.memory.text)));
    }
  }
  if (json || !om::Output::is_terminal()) return;
  out.line(fmt::format("New turns: {}. Memories {}: {}.", report.turns,
                       dry_run ? "that would change" : "changed", report.changes.size()));
}

void print_reflection(om::Tool& tool, const om::Filter& filter, bool json) {
  const om::Rulebook rules = om::Rulebook::of(tool.store());
  const auto insights =
      om::Recall(tool.store(), tool.config(), tool.diagnostics()).read([&](const om::Shelves& shelves) {
        return reflect(shelves, filter, rules);
      });
  if (insights.empty() && !json) tool.diagnostics().note("nothing recurs or is left open in these turns");
  for (const om::Insight& insight : insights) {
    if (json) {
      tool.output().line(to_json(insight));
      continue;
    }
    std::vector<std::string_view> turns;
    turns.reserve(insight.evidence.size());
    for (const om::Evidence& evidence : insight.evidence) turns.push_back(evidence.turn);
    tool.output().line(
        om::printable_line(fmt::format("{:11}  {}  [{}]", insight.type, insight.text, om::join(turns, " "))));
  }
}

}  // namespace

int main(int argc, char** argv) {
  om::Tool tool({.name = "om-dream",
                 .summary = "Distil the turns that are not dreamt yet into memories.",
                 .examples = R"(
om-parse | om-score --quiet; om-dream
om-dream --dry-run
om-dream --reflect --since 30d)"});
  om::DreamOptions options;
  om::Filter filter;
  std::string profile;
  bool json = false;
  bool reflect = false;
  tool.flag("n,dry-run", "Show what would change, and write nothing", options.dry_run);
  tool.flag("json", "Print each change, or insight, as a line of JSON", json);
  tool.flag("rebuild", "Derive every memory again; edits, pins and archivings are kept", options.rebuild);
  tool.flag("reflect", "Instead of dreaming, show what recurs and what is left open", reflect);
  tool.option("since", "DATE", "With --reflect: only turns from then on", [&](const std::string& date) {
    filter.period.begin = om::parse_period(date, om::now(), om::Zone::kLocal).begin;
  });
  tool.option("profile", "NAME", "With --reflect: this profile (the folder's, else default_user)", profile);

  return tool.run(argc, argv, [&] {
    if (reflect) {
      if (options.rebuild) throw om::Error("--reflect only reads", "run om-dream --rebuild by itself first");
      filter.profile =
          om::Profiles(tool.config(), profile).of(om::working_directory().native(), om::current_project());
      return print_reflection(tool, filter, json);
    }
    if (filter.period != om::Period{})
      throw om::Error("--since goes with --reflect", "a dream takes every new turn, whatever its date");
    if (!options.dry_run) tool.note_outcome();
    const om::DreamReport report = dream(tool.store(), tool.config(), options, tool.diagnostics());
    if (json || options.dry_run || om::Output::is_terminal())
      print_report(report, json, options.dry_run, tool.output());
  });
}
