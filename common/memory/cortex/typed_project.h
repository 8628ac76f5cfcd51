// Resolves a project that the user typed into a memory file.
#pragma once

#include <optional>
#include <string>

#include "common/search/index/table.h"
#include "common/store/files/store.h"
#include "common/store/project/project.h"

namespace om::memory {

// Accepts a path, which may start with "~" or "$HOME" or be relative to the home folder. Also accepts the
// name or repo of a project that occurs in the store's turns or in `memories`. Empty text means no project.
// Returns nothing if a name matches no project or several.
std::optional<Project> resolve_typed_project(std::string_view typed, const Store& store,
                                             const index::Table& memories);

}  // namespace om::memory
