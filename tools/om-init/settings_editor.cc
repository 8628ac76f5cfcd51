#include "tools/om-init/settings_editor.h"

#include <fmt/core.h>

#include <utility>

namespace om::init {

SettingsEditor::SettingsEditor(Plan& plan, Client client, const Path& path)
    : plan_(plan), client_(std::move(client)), file_(path), text_(file_.text()) {
  if (const auto known = plan.receipt.additions.find(path); known != plan.receipt.additions.end())
    addition_ = known->second;
  if (!file_.exists()) addition_ = {.made_file = true};
  addition_.client = client_.name;
}

void SettingsEditor::remove_ours(bool keep_hooks) {
  if (!keep_hooks) {
    remove_hooks();
    remove_plugin();
  }
  remove_server();
  remove_approvals();
  remove_containers();
}

void SettingsEditor::remove_containers() {
  const auto was_made = [&](const Pointer& pointer) {
    return std::ranges::count(addition_.made, pointer) > 0;
  };
  for (auto made = addition_.made.rbegin(); made != addition_.made.rend(); ++made) {
    const JsonText current = setup::settings_in(text_);
    // Hooks that the user has added beside ours need the version that came with them.
    const bool is_spare_version = *made == Pointer{"version"} && current.at(*made).exists() &&
                                  addition_.hooks.empty() &&
                                  !(was_made({"hooks"}) && current.at({"hooks"}).exists());
    if (!current.is_empty_container(*made) && !is_spare_version) continue;
    if (made->empty()) {
      text_ = setup::without_empty_object(text_);
    } else {
      edit([&](JsonText& settings) { settings.remove(*made); });
    }
  }
  for (const Pointer& pointer : addition_.were_null) {
    if (setup::settings_in(text_).is_empty_container(pointer))
      edit([&](JsonText& settings) { settings.replace(pointer, "null"); });
  }
}

bool SettingsEditor::needs_backup() const {
  if (!file_.exists()) return false;
  if (!addition_.made_file) return true;
  SettingsEditor original(plan_, client_, file_.path());
  original.remove_ours(false);
  return !trim(original.text_).empty();
}

bool SettingsEditor::finish() {
  plan_.kept.insert(plan_.kept.end(), left_.begin(), left_.end());
  const bool is_undone =
      plan_.options.undo && !addition_.server && addition_.hooks.empty() && !addition_.is_plugin;
  const bool is_changed = text_ != file_.text();
  if (!is_changed && !is_undone) return false;
  if (is_changed) file_.check_writable();
  const bool deletes_file = is_undone && addition_.made_file && trim(text_).empty();
  const Backup backup = is_changed && !deletes_file && needs_backup() ? Backup::kYes : Backup::kNo;
  const char* remark = !file_.exists()          ? (is_undone ? " (gone)" : " (new)")
                       : deletes_file           ? " (removed)"
                       : backup == Backup::kYes ? " (backed up beside it)"
                                                : "";
  if (details_.empty()) details_.emplace_back("holds nothing of ours any more");
  if (changes_hooks_ || addition_.time == Time()) addition_.time = now();
  plan_.steps.push_back({.title = client_.title + ": " + setup::short_name(file_.path()) + remark,
                         .details = details_,
                         .run = [*this, is_undone, deletes_file,
                                 backup] { is_undone ? save_undone(deletes_file, backup) : save(backup); },
                         .advice = changes_hooks_ && !client_.hooks.approval.empty()
                                       ? client_.hooks.approval + "."
                                       : "Restart the assistants that are running."});
  return true;
}

void SettingsEditor::warn_about_setting(std::string_view setting, std::string_view what) const {
  plan_.warnings.push_back({.file = file_.path(),
                            .cause = fmt::format("{} keeps {} from running {}", setting, client_.title, what),
                            .remedy = "remove that setting, unless it is intended"});
}

void SettingsEditor::ensure_container(JsonText& settings, const Pointer& parent, const std::string& name,
                                      std::string_view empty) {
  const Pointer pointer = below(parent, name);
  const json::Value value = settings.at(pointer);
  const json::Type wanted = json::Document(empty).root().type();
  if (value.type() == wanted) return;
  if (value)
    throw Error(fmt::format("\"{}\" is {}, where {} belongs", join(pointer, "."), describe(value.type()),
                            describe(wanted)));
  if (value.exists()) {
    addition_.were_null.push_back(pointer);
    return settings.replace(pointer, empty);
  }
  settings.add(parent, name, empty);
  if (std::ranges::count(addition_.made, pointer) == 0) addition_.made.push_back(pointer);
}

void SettingsEditor::save(Backup backup) const {
  const auto before = plan_.receipt.additions;
  plan_.receipt.additions[file_.path()] = addition_;
  plan_.save_receipt();
  try {
    file_.write(plan_, text_, backup);
  } catch (const Error&) {
    if (UsersFile(file_.path()).text() == text_)
      throw;  // The file was written; only syncing its folder failed.
    plan_.receipt.additions = before;
    plan_.save_receipt();
    throw;
  }
}

void SettingsEditor::save_undone(bool deletes_file, Backup backup) const {
  if (deletes_file) file_.remove(plan_);
  if (!deletes_file && text_ != file_.text()) file_.write(plan_, text_, backup);
  plan_.receipt.additions.erase(file_.path());
  plan_.save_receipt();
}

}  // namespace om::init
