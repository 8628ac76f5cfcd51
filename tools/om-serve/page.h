// The files that are embedded in the executable: the web page and openapi.json.
#pragma once

#include <optional>
#include <string_view>

#include "tools/om-serve/http/message.h"

namespace om::serve {

// Returns nothing if there is no such file. "/" is page/index.html.
std::optional<Response> page_file(std::string_view path);

std::string_view openapi_document();

}  // namespace om::serve
