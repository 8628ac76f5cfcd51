// Copies privacy settings from environment variables into config.json. The schedule and the hooks would
// otherwise run without them.
#include <algorithm>

#include "common/base/json/writer.h"
#include "common/base/os/files.h"
#include "common/base/os/text_file.h"
#include "common/base/util/strings.h"
#include "common/setup/install/json_text.h"
#include "common/store/config/keys.h"
#include "tools/om-init/plan.h"

namespace om::init {
namespace {

struct Given {
  std::string path;
  Key::Type type;
};

std::vector<Given> given_by_variables() {
  std::vector<Given> given;
  for (const Key& key : known_keys()) {
    // A profile is meant for one shell only.
    if (!key.is_private || key.path.starts_with("profile")) continue;
    const std::size_t star = key.path.find('*');
    for (const std::string_view name : split(key.names, ' ')) {
      std::string path(key.path);
      if (star != std::string_view::npos) path.replace(star, 1, name);
      if (environment(variable_for(path))) given.push_back({std::move(path), key.type});
    }
  }
  return given;
}

// Returns the value as JSON, or "" for a flag that is true, since that would store more rather than less.
std::string value_in_force(const Config& config, const Given& given) {
  if (given.type == Key::Type::kFlag) return config.flag(given.path) == false ? "false" : "";
  return json::Writer().list(config.texts(given.path).value_or(std::vector<std::string>())).take();
}

void set_in(setup::JsonText& text, std::string_view path, std::string_view value) {
  setup::Pointer pointer;
  const std::vector<std::string_view> names = split(path, '.');
  for (const std::string_view name : names) {
    const setup::Pointer parent = pointer;
    pointer.emplace_back(name);
    const bool is_last = pointer.size() == names.size();
    const json::Value there = text.at(pointer);
    if (there.is_false()) return;  // The whole source is turned off.
    if (!there.exists()) {
      text.add(parent, name, is_last ? value : "{}");
    } else if (is_last ? there.dump() != value : !there.is_object()) {
      text.replace(pointer, is_last ? value : "{}");
    }
  }
}

std::string with_variables(const Store& store) {
  const Config config(store.config());
  setup::JsonText text(read_text_if_exists(store.config()).value_or("{}\n"));
  for (const Given& given : given_by_variables()) {
    if (const std::string value = value_in_force(config, given); !value.empty())
      set_in(text, given.path, value);
  }
  return text.text();
}

}  // namespace

bool is_kept_in_config(std::string_view variable) {
  return std::ranges::any_of(given_by_variables(),
                             [&](const Given& given) { return variable_for(given.path) == variable; });
}

void plan_keeping_variables(Plan& plan) {
  const Store& store = plan.store();
  if (with_variables(store) == read_text_if_exists(store.config()).value_or("{}\n")) return;
  Step step{.title = "Settings: " + setup::short_name(store.config()), .run = [&store] {
              const WriteAccess access(store);
              // It may be a link into the user's dotfiles.
              replace_file(std::filesystem::weakly_canonical(store.config()), with_variables(store));
            }};
  for (const Given& given : given_by_variables())
    step.details.push_back(variable_for(given.path) +
                           " is added, so that it holds for the schedule and the hooks too.");
  plan.steps.push_back(std::move(step));
}

}  // namespace om::init
