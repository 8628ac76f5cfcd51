// The files that are built into the executable: the page's, and openapi.json.
#pragma once

#include <optional>
#include <string_view>

#include "tools/om-serve/http/message.h"

namespace om::serve {

// Nothing if the page has no file at that path. "/" is page/index.html.
std::optional<Response> page_file(std::string_view path);

std::string_view openapi_document();

}  // namespace om::serve
