// The rules that let the read-only MCP tools run without asking.
#include <fmt/core.h>

#include <utility>

#include "common/base/json/writer.h"
#include "tools/om-init/permissions.h"
#include "tools/om-init/settings_editor.h"

namespace om::init {

void SettingsEditor::ensure_approvals(const Server& server) {
  const Words wanted = claude_approvals(server.name);
  if (!std::ranges::all_of(addition_.approvals,
                           [&](const auto& rule) { return std::ranges::count(wanted, rule) > 0; }))
    remove_approvals();
  const std::string before = text_;
  for (const std::string& rule : wanted) {
    if (find_approval(rule)) continue;
    edit([&](JsonText& settings) {
      ensure_container(settings, {}, "permissions", "{}");
      ensure_container(settings, {"permissions"}, "allow", "[]");
      settings.add({"permissions", "allow"}, "", json::Writer().value(rule).take());
    });
    if (std::ranges::count(addition_.approvals, rule) == 0) addition_.approvals.push_back(rule);
  }
  if (text_ != before) details_.push_back(fmt::format("+ {}", kApproval));
}

void SettingsEditor::ensure_policy(const Server& server) {
  if (file_.exists() && !is_our_policy(text_)) return;
  text_ = gemini_policy(server.name);
  details_.push_back(fmt::format("+ {}", kApproval));
}

void SettingsEditor::remove_approvals() {
  const std::string before = text_;
  if (is_our_policy(text_)) text_.clear();
  for (const std::string& rule : std::exchange(addition_.approvals, {})) {
    if (const auto place = find_approval(rule)) edit([&](JsonText& settings) { settings.remove(*place); });
  }
  if (text_ != before) details_.push_back(fmt::format("- {}", kApproval));
}

std::optional<Pointer> SettingsEditor::find_approval(const std::string& rule) const {
  const JsonText settings = setup::settings_in(text_);
  const Pointer list{"permissions", "allow"};
  for (std::size_t at = 0; const json::Value each : settings.at(list).items()) {
    if (each.str() == rule) return below(list, std::to_string(at));
    ++at;
  }
  return std::nullopt;
}

}  // namespace om::init
