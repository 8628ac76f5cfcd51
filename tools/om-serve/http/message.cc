#include "tools/om-serve/http/message.h"

#include "common/base/json/writer.h"
#include "common/base/util/strings.h"

namespace om::serve {

std::string Request::media_type() const {
  const std::string_view type = headers.get("Content-Type");
  return to_lower(trim(type.substr(0, type.find(';'))));
}

Response Refusal::response() const {
  json::Writer out;
  out.begin_object().field("error", problem().cause).optional_field("hint", problem().remedy).end_object();
  return {.status = status_, .body = out.take() + '\n', .headers = headers_};
}

}  // namespace om::serve
