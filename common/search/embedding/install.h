// Getting a model from the hub or a folder into local/models/, in the form that a search can map.
#pragma once

#include "common/base/util/diagnostics.h"
#include "common/search/embedding/embedder.h"
#include "common/search/embedding/hub.h"

namespace om::embedding {

Path installed_path(const Store& store, const Choice& choice);

// Whether it is there and, if it came from a folder that is still there, no older than that. `thoroughly`
// reads all of it for damage.
bool is_installed(const Store& store, const Choice& choice, bool thoroughly = false);

// Fetches it if need be, and converts it. Says what it fetches to `progress`, if there is one. Throws Error,
// and then leaves the installed models as they were.
void install(const Store& store, const Choice& choice, Diagnostics* progress = nullptr);

// Removes every installed model but that of `kept`.
void uninstall_others(const Store& store, const std::optional<Choice>& kept);

}  // namespace om::embedding
