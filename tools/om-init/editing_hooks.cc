// The entries for our hooks.
#include <fmt/core.h>

#include <utility>

#include "common/base/json/writer.h"
#include "tools/om-init/editing.h"

namespace om::init {
namespace {

std::string hook_entry(const std::string& command, int timeout) {
  json::Writer out;
  out.begin_object().key("hooks").begin_array().begin_object();
  out.field("type", "command").field("command", command).field("timeout", timeout);
  return out.end_object().end_array().end_object().take();
}

}  // namespace

void Editing::put_hooks() {
  // To an assistant, a hook's status 2 means that it must not go on.
  const setup::Installation& tools = plan_.installation;
  for (const std::string& event : client_.recall_events)
    put_hook(event, "om-grep", tools.script("om-grep", {"--hook"}));
  for (const std::string& event : client_.store_events) {
    put_hook(
        event, "om-parse",
        tools.script("om-parse", {"--hook"}) + " | " + tools.script("om-score", {"--quiet"}) + " || true");
  }
}

void Editing::warn_if_hooks_are_off() const {
  if (setup::settings_in(text_).at({"disableAllHooks"}).is_true())
    warn_of_switch("disableAllHooks", "the hooks");
}

void Editing::take_hooks() {
  const auto hooks = std::exchange(addition_.hooks, {});
  for (const auto& [event, command] : hooks) {
    const auto hook = find_hook(event, [&, ours = command](const std::string& each) { return each == ours; });
    if (!hook) {
      if (find_hook(event, [](const std::string& each) {
            return contains(each, "om-") && contains(each, " --hook");
          })) {
        plan_.kept.push_back(fmt::format("Left, as you have changed it: the hook {} in {}", event,
                                         setup::short_name(file_.path())));
      }
      continue;
    }
    const Pointer group(hook->pointer.begin(), hook->pointer.end() - 2);
    edit([&](JsonText& settings) {
      settings.remove(settings.at(below(group, "hooks")).size() == 1 ? group : hook->pointer);
    });
    details_.push_back("- hook " + event);
  }
}

void Editing::put_hook(const std::string& event, std::string_view tool, const std::string& command) {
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
    provide(settings, {}, "hooks", "{}");
    provide(settings, {"hooks"}, event, "[]");
    settings.add({"hooks", event}, "", hook_entry(command, client_.hook_timeout));
  });
  if (ours || !hook) addition_.hooks[event] = command;
  details_.push_back(fmt::format("{} hook {}: {}", hook ? '~' : '+', event, command));
  changes_hooks_ = true;
}

}  // namespace om::init
