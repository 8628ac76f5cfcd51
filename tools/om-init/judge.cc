#include "tools/om-init/judge.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/os/text_file.h"
#include "common/base/util/utf8.h"
#include "common/memory/judge/install.h"
#include "common/search/embedding/choice.h"
#include "common/store/config/nearest.h"
#include "tools/om-init/config_file.h"
#include "tools/om-init/downloads.h"
#include "tools/om-init/offer.h"

namespace om::init {
namespace {

std::string describe_local_judge(const Store& store) {
  return fmt::format("a small model on this machine, which sends nothing. {}",
                     embedding::has_default_download(store)
                         ? "It needs no further download."
                         : fmt::format("It is a download of {} MB from {}.", embedding::kMegabytesPerDefault,
                                       embedding::hub_url()));
}

SettingChanges no_assistant() { return {{"assistant", ""}, {"model", ""}, {"sources", ""}}; }

SettingChanges no_judge() {
  SettingChanges changes = no_assistant();
  changes.emplace_back("local", "");
  return changes;
}

void tell(cli::Tool& tool, std::string_view line) {
  tool.output().line(printable_line(line));
  tool.output().flush();
}

// "model.url" or "model.command", if one is set.
std::optional<std::string_view> key_of_named_model(const Config& config) {
  for (const char* key : {"model.url", "model.command"}) {
    if (!config.text(key).value_or("").empty()) return key;
  }
  return std::nullopt;
}

void turn_judges_off(const Store& store) {
  if (!stamp_of(store.root())) return;
  // This comes first, so that nothing more is sent even if the config is broken.
  llm::disallow_assistant(store);
  judge::uninstall_local(store);
  delete_spare_downloads(store);
  change_config(store, "judge", no_judge());
}

// The config changes only once the model is in place.
void turn_local_on(cli::Tool& tool, const Path& folder) {
  const Store& store = tool.store();
  (void)WriteAccess(store);
  if (!folder.empty()) {
    judge::install_local(store, folder);
  } else if (!judge::is_local_installed(store)) {
    DownloadMeter meter(tool.diagnostics());
    embedding::Downloads downloads(store, meter.progress());
    judge::install_local(store, downloads.embedder(judge::kBaseModel));
  }
  delete_spare_downloads(store);
  change_config(store, "judge", {{"local", "true"}});
  tell(tool, "The local judge is on.");
}

void turn_assistant_on(cli::Tool& tool, const Offer& offer) {
  const llm::AssistantChoice& choice = *offer.settings.judge;
  SettingChanges changes{{"assistant", text_value(choice.assistant->name)},
                         {"model", text_value(choice.model)}};
  if (choice.sources.empty()) changes.emplace_back("sources", "");
  change_config(tool.store(), "judge", changes);
  offer.settings.allow_in(tool.store());
  tell(tool, fmt::format("{} is the judge. To stop that: om-init --judge rules", choice.assistant->title));
}

void start_judging(cli::Tool& tool, const setup::Installation& installation) {
  tool.diagnostics().note("judging your history; if you interrupt this, dreams go on with it...");
  // If a filler can embed the history, the user need not wait for that too.
  const std::string setting = embedding::fills_in_background(Config(tool.store().config()))
                                  ? variable_for("embeddings.dream_seconds") + "=1 "
                                  : "";
  if (!setup::run_attended({"/bin/sh", "-c", setting + installation.script("om-dream") + " >/dev/null"}))
    tool.diagnostics().error(
        {.cause = "om-dream stopped", .remedy = "fix what it reports, and run it again"});
}

void choose_rules(cli::Tool& tool, const Options& options) {
  if (options.dry_run) {
    tell(tool, "Would turn the local judge and the assistant off, and remove the local model.");
  } else {
    turn_judges_off(tool.store());
    tell(tool, "The local judge and the assistant are off, and the local model is removed.");
  }
}

// choose_local() and choose_assistant() return whether the judge was turned on.
bool choose_local(cli::Tool& tool, const Options& options, const std::string& folder) {
  const Path path = expand_home(folder);
  if (!folder.empty() && !std::filesystem::is_directory(path)) {
    throw Error({.file = folder,
                 .cause = "is no folder",
                 .remedy = "name one that holds all-MiniLM-L6-v2, or none to have it downloaded"});
  }
  const bool has_assistant = tool.config().text("judge.assistant").has_value();
  if (options.dry_run) {
    tell(tool, "Would turn the local judge on: " +
                   (folder.empty() ? describe_local_judge(tool.store()) : "the model in " + folder + "."));
    if (has_assistant) tell(tool, "Would turn the assistant off.");
    return false;
  }
  turn_local_on(tool, path);
  llm::disallow_assistant(tool.store());
  change_config(tool.store(), "judge", no_assistant());
  if (has_assistant) tell(tool, "The assistant is off.");
  return true;
}

bool choose_assistant(cli::Tool& tool, const Options& options, const llm::Assistant& assistant,
                      const std::string& model) {
  const Offer offer = offer_of(tool, tool.config(), assistant, model);
  for (const std::string& line : describe(offer, tool, tool.config())) tell(tool, line);
  if (options.dry_run) {
    tell(tool, "Nothing was changed: this is a dry run.");
    return false;
  }
  if (!options.agreed && !cli::user_agrees(tool.output(), "Go ahead?")) {
    tool.set_status(1);
    tell(tool, "Nothing was changed or sent. With --yes there is no question.");
    return false;
  }
  turn_assistant_on(tool, offer);
  return true;
}

void print_commands(const Plan& plan, const std::optional<Offer>& offer, bool with_local) {
  const auto command = [&](std::string_view judge) {
    return plan.installation.advice("om-init", {"--judge", std::string(judge)});
  };
  // In this order, since choosing the local judge turns an assistant off.
  std::string commands = with_local ? command("local") : "";
  if (offer) commands += (with_local ? " && " : "") + command(offer->assistant().name);
  tell(plan.tool, "No judge was turned on, and nothing was sent. To set that up later: " + commands);
}

}  // namespace

std::vector<std::string> judge_names() {
  std::vector<std::string> names{"rules", "local"};
  for (const llm::Assistant& assistant : llm::all_assistants()) names.emplace_back(assistant.name);
  return names;
}

void set_up_judge(cli::Tool& tool, const Options& options, const std::string& name,
                  const std::string& operand) {
  const std::vector<std::string> names = judge_names();
  if (std::ranges::count(names, name) == 0)
    throw Error("there is no judge \"" + name + '"', suggestion(name, {names.begin(), names.end()}));
  if (name == "rules" && !operand.empty())
    throw Error("unexpected argument \"" + operand + '"', "see om-init --help");
  const llm::Assistant* assistant = options.undo ? nullptr : llm::find_assistant(name);
  if (const auto key = key_of_named_model(tool.config())) {
    tell(tool,
         fmt::format(
             "\"{}\" is set, and that model goes on reading every source{}. To stop it, take it out of {}.",
             *key, assistant != nullptr ? " in place of " + name : "",
             setup::short_name(tool.store().config())));
  }

  if (options.undo || name == "rules") return choose_rules(tool, options);
  const bool is_on = assistant != nullptr ? choose_assistant(tool, options, *assistant, operand)
                                          : choose_local(tool, options, operand);
  if (!is_on) return;
  const setup::Installation installation(tool.invoked_as(), tool.store());
  start_judging(tool, installation);
  print_summary(tool, installation);
}

void propose_judge(const Plan& plan, cli::Questions* questions) {
  cli::Tool& tool = plan.tool;
  const Config config(plan.store().config());
  if (config.flag("judge.local").value_or(false) || llm::Settings::of(config)) return;
  const std::optional<Offer> offer = best_offer(tool, config, plan.options);
  const bool with_local = !offer || !offer->settings.reads_everything();

  tell(tool, "");
  tell(tool, "Rules alone keep only plain statements. A judge finds more.");
  if (offer) {
    for (const std::string& line : describe(*offer, tool, config)) tell(tool, line);
  }
  if (with_local) {
    tell(tool, fmt::format("{} {}", offer ? "The rest would go to the local judge:" : "The local judge is",
                           describe_local_judge(plan.store())));
  }
  const auto agrees = [&](const std::string& question) {
    return questions != nullptr && questions->confirm(question);
  };
  const bool takes_assistant = offer && agrees(fmt::format("Use {}{}?", offer->assistant().title,
                                                           with_local ? " and the local judge" : ""));
  const bool takes_local =
      takes_assistant ? with_local
                      : agrees(offer ? "Use the local judge alone, which sends nothing?" : "Use it?");
  if (!takes_assistant && !takes_local) return print_commands(plan, offer, with_local);

  if (takes_assistant) turn_assistant_on(tool, *offer);
  try {
    if (takes_local) turn_local_on(tool, {});
  } catch (const Error& error) {
    tool.diagnostics().error(error.problem());
    tell(tool, "The local judge is not installed.");
    if (!takes_assistant) return;
  }
  start_judging(tool, plan.installation);
}

std::string config_without_judge(const std::string& config) {
  return config_with(config, "judge", no_judge());
}

void plan_undoing_judge(Plan& plan) {
  const Store& store = plan.store();
  const json::Document config(read_text_if_exists(store.config()).value_or(""));
  const json::Value section = config.root()["judge"];
  if (!section["assistant"] && !section["local"].is_true() && !llm::has_allowed_assistant(store) &&
      !judge::is_local_installed(store))
    return;
  plan.steps.push_back({.title = "Judge: turned off, so that no assistant is sent any more turns",
                        .run = [&store] { turn_judges_off(store); }});
}

}  // namespace om::init
