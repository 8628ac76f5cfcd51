// Remembers text that the person selected on a page.
#pragma once

#include <optional>
#include <string>

#include "common/base/http/url.h"
#include "common/base/util/diagnostics.h"
#include "common/store/files/store.h"
#include "common/store/records/memory.h"

namespace om::browser {

// Anyone may have written the text, and a selection can include words that the page hides. So it is stored as
// a quotation from the page's host, which replaces nothing that the person said. If it says how to act, it is
// only a suggestion. Throws Error.
Memory remember_selection(std::string text, const std::optional<Url>& page, const Store& store,
                          Diagnostics& diagnostics);

}  // namespace om::browser
