#include "tools/om-init/embeddings.h"

#include <fmt/core.h>
#include <unistd.h>

#include "common/base/http/base_url.h"
#include "common/base/os/files.h"
#include "common/base/util/utf8.h"
#include "common/memory/dream/filler_trigger.h"
#include "common/search/embedding/embedder.h"
#include "common/search/embedding/install.h"
#include "common/search/embedding/remote.h"
#include "common/search/embedding/reranker.h"
#include "common/search/vectors/filler.h"
#include "common/search/vectors/last_error.h"
#include "tools/om-init/config_file.h"
#include "tools/om-init/downloads.h"

namespace om::init {
namespace {

using embedding::Choice;
using embedding::kDefaultModel;
using embedding::kDefaultReranker;

void announce(cli::Tool& tool, const std::string& line) {
  tool.output().line(printable_line(line));
  tool.output().flush();
}

// Holds "mentioned" or "declined" once the models have been offered.
Path offer_file(const Store& store) { return store.local() / "models-offer"; }
constexpr std::string_view kMentioned = "mentioned\n";
constexpr std::string_view kDeclined = "declined\n";

// Removes the setting if `choice` is empty.
void save_choice(const Store& store, const std::optional<Choice>& choice) {
  const Choice values = choice.value_or(Choice());
  change_config(store, "embeddings", {{"model", text_value(values.model)}, {"url", text_value(values.url)}});
}

Choice folder_or_name(const std::string& model, const std::string& remedy) {
  const Path folder = expand_home(model);
  if (std::filesystem::is_directory(folder)) return {std::filesystem::canonical(folder)};
  if (embedding::is_hub_name(model)) return {model};
  throw Error(fmt::format("\"{}\" is neither a folder nor the name of a model on the hub", model), remedy);
}

Choice choice_from(const EmbeddingOptions& options) {
  if (options.url.empty()) {
    return folder_or_name(options.model,
                          fmt::format("a name looks like {}; for a server's model add --url", kDefaultModel));
  }
  if (!BaseUrl::parse(options.url))
    throw Error("--url must be a server's base URL, without a password or a query",
                "such as http://127.0.0.1:11434/v1");
  if (options.model.empty())
    throw Error("--url needs the name of the server's model",
                "as in: om-init --embeddings all-minilm --url URL");
  return {options.model, options.url};
}

// Returns the reranker to install, if any. Whoever chose a model of their own may want no download, so they
// get the default reranker only by asking for it.
std::optional<Choice> reranker_to_install(const Store& store, const Choice& choice,
                                          const EmbeddingOptions& options) {
  if (options.reranker == "off") return std::nullopt;
  if (!options.reranker.empty())
    return folder_or_name(options.reranker, fmt::format("a name looks like {}", kDefaultReranker));
  const bool is_wanted = choice == Choice{kDefaultModel} || (options.agreed && options.model.empty());
  if (!is_wanted || embedding::is_reranker_installed(store)) return std::nullopt;
  return Choice{kDefaultReranker};
}

std::string describe(const Choice& choice) {
  if (choice.url.empty()) return choice.model + ", in process";
  return fmt::format("{} at {}, which gets your redacted turns, memories, searches and prompts", choice.model,
                     choice.url);
}

// Fetches and converts both models before it installs either.
void install_models(cli::Tool& tool, const Config& config, const Choice& choice,
                    const std::optional<Choice>& reranker) {
  const Store& store = tool.store();
  std::string reranker_file;
  {
    DownloadMeter meter(tool.diagnostics());
    embedding::Downloads downloads(store, meter.progress());
    std::string model_file;
    if (choice.url.empty() && (choice.is_folder() || !is_installed(store, choice, true)))
      model_file = converted_model(choice, downloads);
    if (reranker) reranker_file = converted_reranker(*reranker, downloads);
    if (!model_file.empty()) embedding::save_model(store, installed_path(store, choice), model_file);
  }
  vectors::Calibration::measure(*open_embedder(store, config, choice));
  if (reranker) embedding::save_model(store, embedding::reranker_path(store), reranker_file);
}

void turn_on(cli::Tool& tool, const Config& config, const Choice& choice,
             const std::optional<Choice>& reranker) {
  const Store& store = tool.store();
  install_models(tool, config, choice, reranker);
  save_choice(store, choice);
  uninstall_others(store, choice);
  delete_spare_downloads(store);
  announce(tool, "Embeddings are on: " + describe(choice) + ".");
  if (reranker) announce(tool, "The reranker is installed: " + reranker->model + ".");
}

void embed_and_wait(cli::Tool& tool) {
  auto told = std::chrono::steady_clock::now();
  vectors::embed_all(tool.store(), tool.diagnostics(), [&](std::uint64_t waiting) {
    if (waiting == 0 || std::chrono::steady_clock::now() - told < std::chrono::seconds(10)) return;
    told = std::chrono::steady_clock::now();
    tool.diagnostics().note(
        fmt::format("{} still to embed; if you interrupt this, dreams go on with it", waiting));
  });
}

// Embeds the newest records, and leaves the rest to the filler if the settings allow one.
void embed_without_waiting(cli::Tool& tool, const Choice& choice) {
  const Config config(tool.store().config());
  if (!embedding::fills_in_background(config)) return embed_and_wait(tool);
  vectors::VectorWriter writer(tool.store(), config, choice, tool.diagnostics());
  if (!leaves_work(writer.fill({.time = std::chrono::seconds(1), .waits = true}))) return;
  memory::start_filler(tool.store());
  announce(tool, "Meaning fills in behind the scenes, newest chats first; om-status shows how far it is.");
}

void turn_off(const Store& store) {
  if (!stamp_of(store.root())) return;
  save_choice(store, std::nullopt);
  replace_file(offer_file(store), kDeclined);
  const Lock vectors_lock = Lock::acquire(store.lock_file("vectors"));
  std::filesystem::remove_all(vectors::folder_of(store));
  embedding::uninstall_others(store, std::nullopt);
  embedding::uninstall_reranker(store);
  delete_spare_downloads(store);
  vectors::clear_last_error(store);
}

}  // namespace

void set_up_embeddings(cli::Tool& tool, const EmbeddingOptions& options) {
  const Store& store = tool.store();
  if (options.model == "off") {
    if (options.dry_run)
      return announce(tool, "Would turn embeddings off, and remove the models and the vectors.");
    turn_off(store);
    return announce(tool, "Embeddings are off. The models and the vectors are removed.");
  }

  const bool is_given = !options.model.empty() || !options.url.empty();
  const Choice choice = is_given
                            ? choice_from(options)
                            : embedding::configured_choice(tool.config()).value_or(Choice{kDefaultModel});
  const std::optional<Choice> reranker = reranker_to_install(store, choice, options);
  if (options.dry_run) {
    announce(tool, "Would turn embeddings on: " + describe(choice) + ".");
    if (reranker) announce(tool, "Would install the reranker " + reranker->model + ".");
    if (options.reranker == "off") announce(tool, "Would remove the reranker.");
    return;
  }
  const Config& config = tool.config();  // Throws now if config.json is broken.
  // A synced config.json could name any server, so a remote one must be given on the command line.
  if (const auto url = BaseUrl::parse(choice.url);
      url && !is_given && !embedding::is_server_allowed(store, choice)) {
    throw Error("config.json names the server " + url->text(),
                "to use it on this machine, run om-init --embeddings MODEL --url URL");
  }
  (void)WriteAccess(store);
  if (!options.url.empty()) embedding::allow_server(store, choice);
  turn_on(tool, config, choice, reranker);
  if (options.reranker == "off") {
    embedding::uninstall_reranker(store);
    replace_file(offer_file(store), kDeclined);
  } else if (!stamp_of(embedding::reranker_path(store))) {
    announce(
        tool,
        fmt::format("A reranker ({} MB) would order the hits better. To fetch it: om-init --embeddings --yes",
                    embedding::kMegabytesPerDefault));
  }
  if (!choice.url.empty()) pass_variables_on(tool);
  // A script goes on to search, and expects the vectors to be there.
  cli::Output::is_terminal() ? embed_without_waiting(tool, choice) : embed_and_wait(tool);
  announce(tool, "Try: om-grep --deep what should I cook");
}

void propose_embeddings(const Plan& plan, cli::Questions* questions) try {
  cli::Tool& tool = plan.tool;
  const Store& store = plan.store();
  const Config config(store.config());
  const std::optional<Choice> chosen = embedding::configured_choice(config);
  const bool is_settled = chosen ? stamp_of(embedding::reranker_path(store)).has_value()
                                 : config.text("embeddings.model") == "off";
  const bool can_ask = questions != nullptr && ::isatty(STDIN_FILENO) != 0;
  const std::optional<std::string> offered = read_file_if_exists(offer_file(store));
  if (is_settled || offered == kDeclined || (offered && !can_ask)) return;

  announce(tool, "");
  announce(tool, chosen ? "A reranker, a second small model, puts the best hits of a search first."
                        : "Two small models let searches find what you meant, not only the words you typed.");
  announce(tool, fmt::format("{} on this machine and {} nothing. The download is {} MB, from {}.",
                             chosen ? "It runs" : "They run", chosen ? "sends" : "send",
                             (chosen ? 1 : 2) * embedding::kMegabytesPerDefault, embedding::hub_url()));
  const auto answer =
      can_ask ? questions->ask(chosen ? "Fetch it? [y/N] " : "Fetch them? [y/N] ") : std::nullopt;
  if (!answer || !cli::is_yes(*answer)) {
    replace_file(offer_file(store), answer ? kDeclined : kMentioned);
    return announce(tool,
                    "To do that later: " + plan.installation.advice("om-init", {"--embeddings", "--yes"}));
  }
  const Choice choice = chosen.value_or(Choice{kDefaultModel});
  turn_on(tool, config, choice, Choice{kDefaultReranker});
  if (embedding::fills_in_background(Config(store.config()))) embed_without_waiting(tool, choice);
} catch (const Error& error) {
  plan.tool.diagnostics().error(error.problem());
  announce(plan.tool, "Everything else works without the models. To try again: " +
                          plan.installation.advice("om-init", {"--embeddings", "--yes"}));
}

}  // namespace om::init
