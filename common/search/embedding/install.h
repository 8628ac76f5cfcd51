// Installs models from Hugging Face or a folder into the store, converted to the format of model_file.h.
#pragma once

#include "common/search/embedding/choice.h"
#include "common/search/embedding/hub.h"
#include "common/store/files/store.h"

namespace om::embedding {

Path installed_path(const Store& store, const Choice& choice);

// Whether the model is installed and is not older than its source folder, if it has one. With `verify`, also
// checks all of its checksums.
bool is_installed(const Store& store, const Choice& choice, bool verify = false);
// Reads the whole file to check for damage.
bool is_reranker_installed(const Store& store);

// Each returns the contents of a model file, and downloads the model unless it is a folder. They throw Error.
std::string converted_model(const Choice& choice, Downloads& downloads);
std::string converted_reranker(const Choice& choice, Downloads& downloads);
void save_model(const Store& store, const Path& path, std::string_view contents);

// Converts and saves the model. On failure it throws Error and leaves the installed models unchanged.
void install(const Store& store, const Choice& choice);

// Removes all installed embedding models except `kept`.
void uninstall_others(const Store& store, const std::optional<Choice>& kept);
void uninstall_reranker(const Store& store);

}  // namespace om::embedding
