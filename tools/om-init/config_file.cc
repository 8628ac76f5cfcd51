#include "tools/om-init/config_file.h"

#include <algorithm>

#include "common/base/json/writer.h"
#include "common/base/os/files.h"
#include "common/base/os/text_file.h"
#include "common/base/util/strings.h"
#include "common/setup/install/json_text.h"
#include "common/store/config/config.h"

namespace om::init {

std::string text_value(std::string_view text) {
  return text.empty() ? "" : json::Writer().value(text).take();
}

std::string config_with(const std::string& config, const std::string& section,
                        const SettingChanges& changes) {
  setup::JsonText text(trim(config).empty() ? "{\n  \"_help\": \"man onememory-config\"\n}\n" : config);
  if (text.at({section}).exists() && !text.at({section}).is_object()) text.remove({section});
  if (!text.at({section})) text.add({}, section, "{}");
  for (const auto& [name, value] : changes) {
    if (text.at({section, name}).dump() == value) continue;
    if (text.at({section, name}).exists()) text.remove({section, name});
    if (!value.empty()) text.add({section}, name, value);
  }
  if (text.is_empty_container({section})) text.remove({section});
  return text.text();
}

void change_config(const Store& store, const std::string& section, const SettingChanges& changes) {
  const WriteAccess access(store);
  const bool only_removes =
      std::ranges::all_of(changes, [](const auto& change) { return change.second.empty(); });
  if (only_removes && !Config(store.config()).at(section).exists()) return;
  const std::string before = read_text_if_exists(store.config()).value_or("");
  const std::string after = config_with(before, section, changes);
  // It may be a link into the user's dotfiles.
  if (after != before) replace_file(std::filesystem::weakly_canonical(store.config()), after);
}

}  // namespace om::init
