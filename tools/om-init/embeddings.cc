#include "tools/om-init/embeddings.h"

#include <fmt/core.h>

#include "common/base/http/base_url.h"
#include "common/base/os/files.h"
#include "common/base/util/utf8.h"
#include "common/search/embedding/embedder.h"
#include "common/search/embedding/install.h"
#include "common/search/embedding/remote.h"
#include "common/search/vectors/last_error.h"
#include "common/search/vectors/vector_writer.h"
#include "common/store/config/device_approval.h"
#include "tools/om-init/config_file.h"
#include "tools/om-init/init.h"

namespace om::init {
namespace {

using embedding::Choice;

constexpr const char* kDefaultModel = "sentence-transformers/all-MiniLM-L6-v2";

// Removes the setting if `choice` is empty.
void save_choice(const Store& store, const std::optional<Choice>& choice) {
  const Choice values = choice.value_or(Choice());
  change_config(store, "embeddings", {{"model", text_value(values.model)}, {"url", text_value(values.url)}});
}

Choice choice_from(const EmbeddingOptions& options) {
  if (!options.url.empty()) {
    if (!BaseUrl::parse(options.url))
      throw Error("--url must be a server's base URL, without a password or a query",
                  "such as http://127.0.0.1:11434/v1");
    if (options.model.empty())
      throw Error("--url needs the name of the server's model",
                  "as in: om-init --embeddings all-minilm --url URL");
    return {options.model, options.url};
  }
  const Path folder = expand_home(options.model);
  if (std::filesystem::is_directory(folder)) return {std::filesystem::canonical(folder)};
  if (!embedding::is_hub_name(options.model)) {
    throw Error(fmt::format("\"{}\" is neither a folder nor the name of a model on the hub", options.model),
                fmt::format("a name looks like {}; for a server's model add --url", kDefaultModel));
  }
  return {options.model};
}

std::string describe(const Choice& choice) {
  if (choice.url.empty()) return choice.model + ", in process";
  return fmt::format("{} at {}, which gets your redacted turns, memories, searches and prompts", choice.model,
                     choice.url);
}

void prepare(cli::Tool& tool, const Choice& choice) {
  const Store& store = tool.store();
  if (!choice.url.empty()) {
    embedding::allow_server(store, choice);
  } else if (choice.is_folder() || !is_installed(store, choice, true)) {
    install(store, choice, &tool.diagnostics());
  }
  vectors::Calibration::measure(*open_embedder(store, tool.config(), choice));
}

void embed_everything(cli::Tool& tool, const Choice& choice) {
  auto told = std::chrono::steady_clock::now();
  const auto progress = [&](std::uint64_t waiting) {
    if (waiting == 0 || std::chrono::steady_clock::now() - told < std::chrono::seconds(10)) return;
    told = std::chrono::steady_clock::now();
    tool.diagnostics().note(
        fmt::format("{} still to embed; if you interrupt this, dreams go on with it", waiting));
  };
  vectors::VectorWriter(tool.store(), tool.config(), choice, tool.diagnostics())
      .fill({.time = std::chrono::days(7), .may_use_network = true, .progress = progress});
}

void turn_off(const Store& store) {
  if (!stamp_of(store.root())) return;
  save_choice(store, std::nullopt);
  const Lock vectors_lock = Lock::acquire(store.lock_file("vectors"));
  std::filesystem::remove_all(vectors::folder_of(store));
  embedding::uninstall_others(store, std::nullopt);
  vectors::clear_last_error(store);
}

}  // namespace

void set_up_embeddings(cli::Tool& tool, const EmbeddingOptions& options) {
  const auto say = [&](const std::string& line) {
    tool.output().line(printable_line(line));
    tool.output().flush();
  };
  if (options.model == "off") {
    if (options.dry_run) return say("Would turn embeddings off, and remove the model and the vectors.");
    turn_off(tool.store());
    return say("Embeddings are off. The model and the vectors are removed.");
  }

  const bool is_given = !options.model.empty() || !options.url.empty();
  const Choice choice = is_given
                            ? choice_from(options)
                            : embedding::configured_choice(tool.config()).value_or(Choice{kDefaultModel});
  if (options.dry_run) return say("Would turn embeddings on: " + describe(choice) + ".");
  // A synced config.json could name any server, so a remote one must be given on the command line.
  if (const auto url = BaseUrl::parse(choice.url);
      url && !is_given && (!url->is_loopback() || is_cloud_model(choice.model))) {
    throw Error("config.json names the server " + url->text(),
                "to use it on this machine, run om-init --embeddings MODEL --url URL");
  }
  (void)tool.config();  // Throws now if config.json is broken.
  (void)WriteAccess(tool.store());
  prepare(tool, choice);
  save_choice(tool.store(), choice);
  uninstall_others(tool.store(), choice);
  say("Embeddings are on: " + describe(choice) + ".");
  if (!choice.url.empty()) pass_variables_on(tool);
  embed_everything(tool, choice);
  say("Try: om-grep what should I cook");
}

}  // namespace om::init
