// The entries that run om-grep --hook and om-parse --hook.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/base/json/writer.h"
#include "tools/om-init/settings_editor.h"

namespace om::init {
namespace {

using Layout = setup::HookSettings::Layout;

std::string hook_entry(const setup::HookSettings& format, const std::string& event,
                       const std::string& command) {
  const bool is_for_shell = std::ranges::count(format.failure_events, event) > 0;
  const std::string matcher = is_for_shell ? format.shell_tool : "";
  const bool is_grouped = format.layout == Layout::kGrouped;
  json::Writer out;
  if (is_grouped) out.begin_object().optional_field("matcher", matcher).key("hooks").begin_array();
  out.begin_object().field("type", "command").field("command", command).field("timeout", format.timeout);
  if (is_grouped) return out.end_object().end_array().end_object().take();
  return out.optional_field("matcher", matcher).end_object().take();
}

}  // namespace

void SettingsEditor::ensure_hooks() {
  const setup::Installation& tools = plan_.installation;
  const std::string recall = tools.script("om-grep", {"--hook"});
  const std::string store =
      tools.script("om-parse", {"--hook"}) + " | " + tools.script("om-score", {"--quiet"});
  // Agents take status 2 as an instruction to block. Gemini CLI also blocks on the 127 of a missing tool.
  const std::string never_block = " || true";
  for (const std::string& event : client_.hooks.recall_events)
    ensure_hook(event, "om-grep", recall + never_block);
  for (const std::string& event : client_.hooks.failure_events)
    ensure_hook(event, "om-grep", recall + never_block);
  for (const std::string& event : client_.hooks.store_events)
    ensure_hook(event, "om-parse", store + never_block);
}

void SettingsEditor::warn_if_hooks_are_off() const {
  if (setup::settings_in(text_).at({"disableAllHooks"}).is_true())
    warn_about_setting("disableAllHooks", "the hooks");
}

void SettingsEditor::remove_hooks() {
  const auto hooks = std::exchange(addition_.hooks, {});
  for (const auto& [event, command] : hooks) {
    const auto hook = find_hook(event, [&, ours = command](const std::string& each) { return each == ours; });
    if (!hook) {
      if (find_hook(event, [](const std::string& each) {
            return contains(each, "om-") && contains(each, " --hook");
          })) {
        left_.push_back(fmt::format("Left, as you have changed it: the hook {} in {}", event,
                                    setup::short_name(file_.path())));
      }
      continue;
    }
    // This is the hook itself in the flat layout, and otherwise its group.
    const Pointer item(hook->pointer.begin(), hook->pointer.begin() + 3);
    edit([&](JsonText& settings) {
      settings.remove(settings.at(below(item, "hooks")).size() == 1 ? item : hook->pointer);
    });
    details_.push_back("- hook " + event);
  }
}

void SettingsEditor::ensure_hook(const std::string& event, std::string_view tool,
                                 const std::string& command) {
  const auto recorded = addition_.hooks.find(event);
  const auto ours = find_hook(event, [&](const std::string& each) {
    return recorded != addition_.hooks.end() && each == recorded->second;
  });
  const auto hook = ours ? ours : find_hook(event, [&](const std::string& each) {
    return plan_.installation.runs(setup::shell_words(each), tool);
  });
  if (hook &&
      (hook->command == command || (!ours && !setup::missing_tool(setup::shell_words(hook->command)))))
    return;
  edit([&](JsonText& settings) {
    if (hook) return settings.replace(below(hook->pointer, "command"), json::Writer().value(command).take());
    if (client_.hooks.layout == Layout::kFlat && !settings.at({"version"}).exists())
      ensure_container(settings, {}, "version", "1");
    ensure_container(settings, {}, "hooks", "{}");
    ensure_container(settings, {"hooks"}, event, "[]");
    settings.add({"hooks", event}, "", hook_entry(client_.hooks, event, command));
  });
  if (ours || !hook) addition_.hooks[event] = command;
  details_.push_back(fmt::format("{} hook {}: {}", hook ? '~' : '+', event, command));
  changes_hooks_ = true;
}

}  // namespace om::init
