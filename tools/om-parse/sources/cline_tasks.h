// The tasks of Cline's editor extension, and of Roo and Kilo, which began as forks of it. Each task is a
// folder in which ui_messages.json lists what the chat panel showed.
#pragma once

#include <string_view>
#include <vector>

#include "tools/om-parse/source.h"

namespace om::parse::cline_tasks {

// The tasks of the extension with this id, in every editor.
std::vector<Place> places(std::string_view extension);
// Adds the tasks of a command-line client that keeps them in `folder`.
void add_places(std::vector<Place>& places, const Path& folder);

bool recognises(json::Value message);
void read(Entries& entries, Reading& reading);
// The same, for a caller that has already taken the first entry.
void read_from(json::Value first, Entries& entries, Reading& reading);

}  // namespace om::parse::cline_tasks
