// Making the local judge's model: the public base model, plus the difference that we trained and ship.
#pragma once

#include "common/base/util/diagnostics.h"
#include "common/store/files/store.h"

namespace om::judge {

constexpr const char* kBaseModel = "sentence-transformers/all-MiniLM-L6-v2";

Path installed_path(const Store& store);

// Takes the base model from `folder`, or from the hub if that is empty. The difference is
// share/onememory/judge.safetensors beside the tools' folder, or $ONEMEMORY_JUDGE_WEIGHTS. Says what it
// fetches to `progress`, if there is one. Throws Error, and then leaves what was installed as it was.
void install_local(const Store& store, const Path& folder, Diagnostics* progress);

// Reads all of it for damage.
bool is_local_installed(const Store& store);

void uninstall_local(const Store& store);

}  // namespace om::judge
