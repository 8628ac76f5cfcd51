// Installs the local judge's model by adding our shipped weight differences to the public base model.
#pragma once

#include "common/store/files/store.h"

namespace om::judge {

constexpr const char* kBaseModel = "sentence-transformers/all-MiniLM-L6-v2";

Path installed_path(const Store& store);

// Reads the base model from `folder`. Reads the differences from $ONEMEMORY_JUDGE_WEIGHTS, or else from
// ../share/onememory/judge.safetensors relative to the tools. On failure it throws Error and leaves the
// installed model unchanged.
void install_local(const Store& store, const Path& folder);

// Reads the whole file to check for damage.
bool is_local_installed(const Store& store);

void uninstall_local(const Store& store);

}  // namespace om::judge
