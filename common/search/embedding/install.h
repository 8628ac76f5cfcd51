// Installs a model from Hugging Face or a folder into local/models/, converted to the format of model_file.h.
#pragma once

#include "common/base/util/diagnostics.h"
#include "common/search/embedding/choice.h"
#include "common/search/embedding/hub.h"
#include "common/store/files/store.h"

namespace om::embedding {

Path installed_path(const Store& store, const Choice& choice);

// Whether the model is installed and is not older than its source folder, if it has one. With `verify`, also
// checks all of its checksums.
bool is_installed(const Store& store, const Choice& choice, bool verify = false);

// Downloads the model if necessary, and converts it. Reports each download to `progress`, unless that is
// null. On failure it throws Error and leaves the installed models unchanged.
void install(const Store& store, const Choice& choice, Diagnostics* progress = nullptr);

// Removes all installed models except `kept`.
void uninstall_others(const Store& store, const std::optional<Choice>& kept);

}  // namespace om::embedding
