#include "common/setup/install/plugin.h"

#include <fmt/core.h>

#include "common/base/json/writer.h"
#include "common/base/os/files.h"
#include "common/base/util/strings.h"

namespace om::setup {
namespace {

constexpr std::string_view kPluginMark =
    "// Written by om-init, which updates and deletes this file while this line is here.";
constexpr std::string_view kInstallationLine = "const installation = ";

constexpr std::string_view kSharedSource =
#include "plugins/memory.js.inc"
    ;
constexpr std::string_view kClineSource =
#include "plugins/cline.js.inc"
    ;
constexpr std::string_view kOpenCodeSource =
#include "plugins/opencode.js.inc"
    ;
constexpr std::string_view kPiSource =
#include "plugins/pi.js.inc"
    ;

std::string installation_json(const Client& client, const Installation& installation) {
  json::Writer out;
  out.begin_object().field("agent", client.name);
  out.key("grep").list(installation.command("om-grep", {"--hook"}));
  out.key("parse").list(installation.command("om-parse", {"--hook"}));
  out.key("score").list(installation.command("om-score", {"--quiet"}));
  return out.end_object().take();
}

}  // namespace

// The agents load every file in the folder as a plugin, so memory.js is inlined where it is imported.
std::string plugin_text(const Client& client, const Installation& installation) {
  Words lines{std::string(kPluginMark)};
  for (std::string_view line : split(trim(kSharedSource), '\n')) {
    consume(line, "export ");
    lines.push_back(line.starts_with(kInstallationLine)
                        ? fmt::format("{}{};", kInstallationLine, installation_json(client, installation))
                        : std::string(line));
  }
  const std::string_view api = client.plugin.api;
  const std::string_view source = api == "cline" ? kClineSource : api == "pi" ? kPiSource : kOpenCodeSource;
  return join(lines, "\n").append(source.substr(source.find('\n')));
}

Words plugin_command(std::string_view text) {
  Words words;
  for (std::string_view line : split(text, '\n')) {
    if (!consume(line, kInstallationLine)) continue;
    const json::Document installation(line.substr(0, line.rfind(';')));
    for (const json::Value word : installation.root()["grep"].items()) words.emplace_back(word.str());
  }
  return words;
}

bool is_managed_plugin(std::string_view text) { return text.starts_with(kPluginMark); }

Path plugin_file(const Client& client, const Installation& installation, const Receipt& receipt) {
  // The plugin keeps its file name when the store moves, so that no plugin is left pointing at the old path.
  for (const auto& [file, addition] : receipt.additions) {
    if (addition.is_plugin && file.parent_path() == client.plugin.folder) return file;
  }
  const Path usual = client.plugin.folder / "onememory.js";
  const auto text = read_file_if_exists(usual);
  const bool is_taken = text && !installation.runs(plugin_command(*text), "om-grep");
  return is_taken ? client.plugin.folder / ("onememory-" + installation.tag() + ".js") : usual;
}

}  // namespace om::setup
