#include "common/memory/llm/ollama_library.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "common/base/util/strings.h"
#include "common/memory/llm/program_model.h"
#include "common/store/config/device_approval.h"

namespace om::llm {
namespace {

// Smaller models seldom get the task right.
constexpr double kEnoughBytes = 2e9;

struct Installed {
  std::string name;
  double bytes = 0;  // 0 for a cloud model.
};

process::Ended run_ollama(const ProgramLocation& ollama, process::Words words) {
  words.insert(words.begin(), ollama.program);
  return process::run_to_end(
      {.words = std::move(words),
       .variables = {"PATH=" + ollama.search_path, "OLLAMA_HOST=" + ollama.ollama_host}});
}

double bytes_in(std::string_view number, std::string_view unit) {
  double scale = 1;
  for (const char* each : {"B", "KB", "MB", "GB", "TB"}) {
    if (unit == each) return scale * parse_double(number).value_or(0);
    scale *= 1000;
  }
  return 0;
}

// Parses rows such as "llama3.2:3b a80c4f17acd5 2.0 GB 5 weeks ago".
std::vector<Installed> list_installed(const ProgramLocation& ollama) {
  const process::Ended ended = run_ollama(ollama, {"list"});
  if (!ended.ok()) throw failure_of_program("ollama list", ended, "start Ollama");
  std::vector<Installed> models;
  for (const std::string_view line : split(ended.out, '\n')) {
    const std::string row = squeeze(line);
    const std::vector<std::string_view> cells = split(row, ' ');
    if (cells.size() >= 4 && cells[0] != "NAME")
      models.push_back({std::string(cells[0]), bytes_in(cells[2], cells[3])});
  }
  return models;
}

bool only_embeds(const ProgramLocation& ollama, const std::string& name) {
  if (contains(to_lower(name), "embed")) return true;
  // `ollama show` prints each capability on its own line.
  const std::string description = run_ollama(ollama, {"show", name}).out;
  return std::ranges::any_of(split(description, '\n'),
                             [](std::string_view line) { return trim(line) == "embedding"; });
}

std::string named_model(const std::vector<Installed>& models, const std::string& wanted) {
  for (const Installed& model : models) {
    if (model.name != wanted && model.name != wanted + ":latest") continue;
    // The user approved a name that looks local, so reject an alias for a cloud model.
    if (model.bytes == 0 && !is_cloud_model(wanted)) {
      throw Error(fmt::format("{} is an alias for a model in Ollama's cloud", wanted),
                  "to send your chats there, give that model's own name, which ends in \"cloud\"");
    }
    return model.name;
  }
  throw Error(fmt::format("Ollama has no model {}", wanted), "get it with ollama pull, or name another");
}

}  // namespace

std::string installed_ollama_model(const ProgramLocation& ollama, const std::string& wanted) {
  std::vector<Installed> models = list_installed(ollama);
  if (!wanted.empty()) return named_model(models, wanted);
  std::ranges::stable_sort(models, {}, [](const Installed& model) {
    return model.bytes >= kEnoughBytes ? std::pair(0, model.bytes) : std::pair(1, -model.bytes);
  });
  for (const Installed& model : models) {
    if (model.bytes > 0 && !is_cloud_model(model.name) && !only_embeds(ollama, model.name)) return model.name;
  }
  throw Error("Ollama has no chat model installed", "get one of 2 GB or more with ollama pull");
}

}  // namespace om::llm
