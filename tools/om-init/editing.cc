#include "tools/om-init/editing.h"

#include <fmt/core.h>

#include <utility>

namespace om::init {

Editing::Editing(Plan& plan, Client client, const Path& path)
    : plan_(plan), client_(std::move(client)), file_(path), text_(file_.text()) {
  if (const auto known = plan.receipt.additions.find(path); known != plan.receipt.additions.end())
    addition_ = known->second;
  if (!file_.exists()) addition_ = {.made_file = true};
  addition_.client = client_.name;
}

void Editing::take_containers() {
  for (auto made = addition_.made.rbegin(); made != addition_.made.rend(); ++made) {
    if (!setup::settings_in(text_).is_hollow(*made)) continue;
    if (!made->empty()) edit([&](JsonText& settings) { settings.remove(*made); });
    if (made->empty() && trim(text_) == "{}") text_.clear();
  }
}

bool Editing::finish() {
  const bool is_undone = plan_.options.undo && !addition_.server && addition_.hooks.empty();
  if (text_ == file_.text() && !is_undone) return false;
  if (text_ != file_.text()) file_.check_writable();
  const bool removes = is_undone && addition_.made_file && trim(text_).empty();
  const char* fate = !file_.exists() ? (is_undone ? " (gone)" : " (new)")
                     : removes       ? " (removed)"
                                     : " (backed up beside it)";
  if (details_.empty()) details_.emplace_back("holds nothing of ours any more");
  if (changes_hooks_ || addition_.time == Time()) addition_.time = now();
  plan_.steps.push_back({.title = client_.title + ": " + setup::short_name(file_.path()) + fate,
                         .details = details_,
                         .run = [*this, is_undone, removes] { is_undone ? save_undone(removes) : save(); },
                         .advice = changes_hooks_ && !client_.approval.empty()
                                       ? client_.approval + "."
                                       : "Restart the assistants that are running."});
  return true;
}

void Editing::warn_of_switch(std::string_view setting, std::string_view what) const {
  plan_.warnings.push_back({.file = file_.path(),
                            .cause = fmt::format("{} keeps {} from running {}", setting, client_.title, what),
                            .remedy = "take that out, unless you mean it"});
}

void Editing::provide(JsonText& settings, const Pointer& parent, const std::string& name,
                      std::string_view empty) {
  const Pointer pointer = below(parent, name);
  const json::Value value = settings.at(pointer);
  const json::Type wanted = json::Document(empty).root().type();
  if (value.type() == wanted) return;
  if (value)
    throw Error(fmt::format("\"{}\" is {}, where {} belongs", join(pointer, "."), describe(value.type()),
                            describe(wanted)));
  if (value.exists()) return settings.replace(pointer, empty);
  settings.add(parent, name, empty);
  if (std::ranges::count(addition_.made, pointer) == 0) addition_.made.push_back(pointer);
}

void Editing::save() const {
  const auto before = plan_.receipt.additions;
  plan_.receipt.additions[file_.path()] = addition_;
  plan_.save_receipt();
  try {
    file_.write(plan_, text_);
  } catch (const Error&) {
    if (UsersFile(file_.path()).text() == text_) throw;  // Only the sync of its folder has failed.
    plan_.receipt.additions = before;
    plan_.save_receipt();
    throw;
  }
}

void Editing::save_undone(bool removes) const {
  if (removes) file_.remove(plan_);
  if (!removes && text_ != file_.text()) file_.write(plan_, text_);
  plan_.receipt.additions.erase(file_.path());
  plan_.save_receipt();
}

}  // namespace om::init
