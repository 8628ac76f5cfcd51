// The plugin for an agent that has no hooks. It is a whole file.
#include <utility>

#include "common/setup/install/plugin.h"
#include "tools/om-init/settings_editor.h"

namespace om::init {

void SettingsEditor::ensure_plugin() {
  if (file_.exists() && !setup::is_managed_plugin(text_)) return;
  text_ = setup::plugin_text(client_, plan_.installation);
  addition_.is_plugin = addition_.made_file = true;
  details_.emplace_back("+ plugin that recalls memories at each prompt and stores each turn");
}

void SettingsEditor::remove_plugin() {
  if (!std::exchange(addition_.is_plugin, false) || !file_.exists()) return;
  if (setup::is_managed_plugin(text_)) {
    text_.clear();
    details_.emplace_back("- plugin");
  } else {
    left_.push_back("Left, as you have changed it: the plugin " + setup::short_name(file_.path()));
  }
}

}  // namespace om::init
