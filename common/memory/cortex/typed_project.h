// From what someone has typed for a project to the project that records and hooks know.
#pragma once

#include <optional>
#include <string>

#include "common/search/index/table.h"
#include "common/store/files/store.h"
#include "common/store/project/project.h"

namespace om::memory {

// Takes a path, also from "~", "$HOME" or the home folder; or the name or repo of a project that the store
// has turns or `memories` of. An empty text is no project. Gives nothing for a name that means none, or
// several.
std::optional<Project> project_typed_as(std::string_view typed, const Store& store,
                                        const index::Table& memories);

}  // namespace om::memory
