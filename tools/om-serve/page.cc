#include "tools/om-serve/page.h"

#include <array>

namespace om::serve {
namespace {

struct Embedded {
  std::string_view path;
  std::string_view text;
};

constexpr std::array kPage{
#include "page.inc"
};

std::string_view type_of(std::string_view path) {
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  return path.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

}  // namespace

std::optional<Response> page_file(std::string_view path) {
  if (path == "/") path = "/page/index.html";
  for (const Embedded& file : kPage) {
    if (file.path == path) return Response{.body = std::string(file.text), .type = type_of(path)};
  }
  return std::nullopt;
}

std::string_view openapi_document() {
  return
#include "openapi.json.inc"
      ;
}

}  // namespace om::serve
