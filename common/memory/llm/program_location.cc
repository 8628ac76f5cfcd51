#include "common/memory/llm/program_location.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/http/base_url.h"
#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/os/files.h"
#include "common/base/os/process.h"
#include "common/base/util/strings.h"

namespace om::llm {
namespace {

Path location_file(const Store& store) { return store.local() / "assistant.json"; }

// Returns PATH with each folder's link target added. Some Node version managers use links that disappear when
// the shell exits.
std::string stable_search_path() {
  const std::string given = environment("PATH").value_or("");
  std::vector<std::string> folders;
  for (const std::string_view folder : split(given, ':')) {
    std::error_code missing;
    const Path resolved = std::filesystem::canonical(folder, missing);
    if (missing || !folder.starts_with('/')) continue;
    for (const std::string& each : {std::string(folder), resolved.string()}) {
      if (std::ranges::count(folders, each) == 0) folders.push_back(each);
    }
  }
  return join(folders, ":");
}

}  // namespace

ProgramLocation ProgramLocation::find(const Assistant& assistant) {
  const auto program = process::find_program(assistant.name);
  if (!program) {
    throw Error(fmt::format("there is no {} command", assistant.name),
                fmt::format("install {}, or add it to PATH", assistant.title));
  }
  return {std::filesystem::absolute(*program), stable_search_path(), environment("OLLAMA_HOST").value_or("")};
}

std::optional<ProgramLocation> ProgramLocation::recorded(const Store& store, const Assistant& assistant) {
  const json::Document document(read_file_if_exists(location_file(store)).value_or(""));
  const json::Value saved = document.root();
  if (saved["assistant"].str() != assistant.name) return std::nullopt;
  ProgramLocation found{saved["program"].str(), std::string(saved["path"].str()),
                        std::string(saved["ollama_host"].str())};
  if (process::is_executable(found.program)) return found;
  for (const std::string_view folder : split(found.search_path, ':')) {
    if (Path moved = Path(folder) / assistant.name; moved.is_absolute() && process::is_executable(moved)) {
      found.program = std::move(moved);
      return found;
    }
  }
  throw Error(
      fmt::format("{} is no longer at {}", assistant.title, found.program.native()),
      fmt::format("run om-init --judge {} to find it again, or om-init --judge rules", assistant.name));
}

void ProgramLocation::record(const Store& store, const Assistant& assistant) const {
  json::Writer out(json::Layout::kIndented);
  out.begin_object().field("assistant", assistant.name).field("program", program.native());
  out.field("path", search_path).optional_field("ollama_host", assistant.is_ollama() ? ollama_host : "");
  replace_file(location_file(store), out.end_object().take() + '\n');
}

void ProgramLocation::erase(const Store& store) { remove_file(location_file(store)); }

std::optional<std::string> remote_ollama_host() {
  const std::string host(trim(environment("OLLAMA_HOST").value_or("")));
  if (host.empty()) return std::nullopt;
  // Ollama allows omitting the scheme or the host. The server reads the same variable, so it may be a
  // wildcard address.
  const auto url = BaseUrl::parse(
      contains(host, "://") ? host : (host.starts_with(':') ? "http://localhost" : "http://") + host);
  const bool is_here = url && (url->is_loopback() || url->host == "0.0.0.0" || url->host == "::");
  return is_here ? std::nullopt : std::optional(host);
}

}  // namespace om::llm
