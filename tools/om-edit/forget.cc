#include "tools/om-edit/forget.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/cli/question.h"
#include "common/search/query/search.h"
#include "tools/om-edit/operands.h"

namespace om {
namespace {

std::string line_for_mention(const memory::Mention& mention) {
  if (const Turn* turn = std::get_if<Turn>(&mention.record)) return line_for(*turn, mention.excerpt);
  return line_for(std::get<Memory>(mention.record)) +
         (mention.in_earlier_wording ? "  [once: " + mention.excerpt + "]" : "");
}

const std::string& profile_of(const memory::Mention& mention) {
  return std::visit([](const auto& record) -> const std::string& { return record.profile; }, mention.record);
}

bool spans_profiles(const memory::ForgetPlan& plan) {
  std::set<std::string_view> profiles;
  for (const Memory& memory : plan.memories) profiles.insert(memory.profile);
  for (const Turn& turn : plan.turns) profiles.insert(turn.profile);
  for (const memory::Mention& mention : plan.mentions) profiles.insert(profile_of(mention));
  return profiles.size() > 1;
}

void show_as_text(const memory::ForgetPlan& plan, bool whole, cli::Output& out) {
  std::vector<std::string> memories, turns, taken, unquoted, revived, left;
  const auto note = [several = spans_profiles(plan)](const std::string& profile) {
    return several ? "  [profile " + printable_line(profile) + "]" : "";
  };
  std::set<memory::TurnName> mentioning;
  for (const memory::Mention& mention : plan.mentions) {
    const Turn* turn = std::get_if<Turn>(&mention.record);
    if (turn != nullptr) mentioning.insert({turn->source, turn->id});
    if (turn != nullptr || !mention.taken)
      (mention.taken ? taken : left).push_back(line_for_mention(mention) + note(profile_of(mention)));
  }
  for (const Memory& memory : plan.memories) memories.push_back(line_for(memory) + note(memory.profile));
  for (const Memory& memory : plan.unquoted) unquoted.push_back(line_for(memory));
  for (const Memory& memory : plan.revived) revived.push_back(line_for(memory));
  for (const Turn& turn : plan.turns) {
    if (!mentioning.contains({turn.source, turn.id})) turns.push_back(line_for(turn) + note(turn.profile));
  }

  const auto section = [&](std::string_view title, const std::vector<std::string>& lines, bool all) {
    if (lines.empty()) return;
    out.line(title);
    const std::size_t shown = all ? lines.size() : std::min(lines.size(), kMostShown);
    for (const std::string& line : std::span(lines).first(shown)) out.line("  " + line);
    if (shown < lines.size())
      out.line(fmt::format("  and {} more, which --dry-run lists", lines.size() - shown));
  };
  section("Memories to delete:", memories, true);
  section("Turns to delete:", turns, whole);
  section("Other turns to delete, because they mention it:", taken, whole);
  section("Memories that stay, without their quotes from those turns:", unquoted, true);
  section("Memories that become active again:", revived, true);
  section("These may mention it too, and stay unless you choose all mentions:", left, whole);
}

void show_as_json(const memory::ForgetPlan& plan, cli::Output& out) {
  const auto show = [&](auto record, std::string_view action) {
    record.extra.push_back({"action", json::Writer().value(action).take()});
    out.line(to_json(record));
  };
  for (const Memory& memory : plan.memories) show(memory, "forget");
  for (const Turn& turn : plan.turns) show(turn, "forget");
  for (const Memory& memory : plan.unquoted) show(memory, "unquote");
  for (const Memory& memory : plan.revived) show(memory, "restore");
  for (const memory::Mention& mention : plan.mentions) {
    if (!mention.taken) std::visit([&](const auto& record) { show(record, "mention"); }, mention.record);
  }
}

std::string size_of(const memory::ForgetPlan& plan) {
  return fmt::format("{} and {}", counted(plan.memories.size(), "memory", "memories"),
                     counted(plan.turns.size(), "turn", "turns"));
}

Error unanswered() {
  return Error("no one has answered, so nothing is forgotten", "add --yes to go ahead without being asked");
}

// Reads answers from stdin, or from the terminal if stdin supplied the ids.
File source_of_answers(bool stdin_is_used) {
  if (!stdin_is_used) return File::standard_input();
  if (::isatty(STDERR_FILENO) == 0) throw unanswered();
  return {"/dev/tty", O_RDONLY};
}

std::string ask_about(const memory::ForgetPlan& plan, cli::Questions& questions) {
  std::string choices = "[y]es";
  if (std::ranges::count(plan.mentions, false, &memory::Mention::taken) != 0)
    choices += ", [a]ll mentions too";
  if (std::ranges::count(plan.mentions, true, &memory::Mention::taken) != 0)
    choices += ", [k]eep the mentions";
  const auto answer = questions.ask(fmt::format("Forget {} for good? {}, [N]o: ", size_of(plan), choices));
  if (!answer) throw unanswered();
  return *answer;
}

// Resolves a folder to the root of the project that contains it. Other names are returned unchanged.
std::string project_named(const std::string& name) {
  if (name != "." && name != ".." && !contains(name, "/")) return name;
  std::error_code missing;
  const Path given = expand_home(name);
  const Path folder = std::filesystem::canonical(given, missing);
  if (!missing) return find_project(folder).root;
  return (given.has_filename() ? given : given.parent_path()).string();
}

}  // namespace

void run_forget(cli::Tool& tool, const EditOptions& options, std::span<const std::string> words) {
  if (words.empty() && options.conversations.empty() && options.projects.empty())
    throw Error("nothing to forget was given",
                "give ids, - to read them from stdin, --conversation or --project");
  Diagnostics& diagnostics = tool.diagnostics();
  Operands operands = read_operands(words, diagnostics);
  if (diagnostics.failed()) throw Error("nothing is forgotten");
  memory::ForgetRequest request{.ids = std::move(operands.ids),
                                .memories = std::move(operands.memories),
                                .turns = std::move(operands.turns),
                                .conversations = options.conversations,
                                .profile = options.profile,
                                .reach = options.reach.value_or(memory::Reach::kRestating)};
  for (const std::string& name : options.projects) request.projects.push_back(project_named(name));
  const bool named_nothing = request.ids.empty() && request.memories.empty() && request.turns.empty() &&
                             request.conversations.empty() && request.projects.empty();
  if (named_nothing) {
    diagnostics.note("nothing was named");
    return tool.set_status(1);
  }
  extract::KeptRules rules;
  if (!options.dry_run) memory::finish_forgetting(tool.store(), tool.config(), rules, diagnostics);

  std::optional<cli::Questions> questions;
  memory::ForgetPlan plan;
  for (bool agreed = false; !agreed;) {
    plan = memory::plan_forgetting(tool.store(), request, rules, diagnostics);
    if (plan.empty()) return diagnostics.note("that is forgotten already");
    try {
      options.json ? show_as_json(plan, tool.output()) : show_as_text(plan, options.dry_run, tool.output());
      tool.output().flush();
    } catch (const cli::OutputClosed&) {
      if (!options.yes) throw;  // With --yes, a closed pipe (`| head`) must not cancel the deletion.
    }
    if (options.dry_run) return;
    if (options.yes) break;

    if (!questions) questions.emplace(source_of_answers(operands.read_stdin), STDERR_FILENO);
    const std::string answer = ask_about(plan, *questions);
    agreed = cli::is_yes(answer);
    if (answer == "a" || answer == "all") {
      request.reach = memory::Reach::kAll;
    } else if (answer == "k" || answer == "keep") {
      request.reach = memory::Reach::kNone;
    } else if (!agreed) {
      diagnostics.note("nothing is forgotten");
      return tool.set_status(1);
    }
  }
  memory::forget(tool.store(), tool.config(), plan, rules, diagnostics);
  if (operands.hits == search::SearchRequest().limit) {
    diagnostics.warning({.cause = fmt::format("om-grep stops at {} hits, so more may be left", operands.hits),
                         .remedy = "pipe in the same search with --limit 0"});
  }
  if (!options.json) tool.output().line(fmt::format("Forgot {}.", size_of(plan)));
}

}  // namespace om
