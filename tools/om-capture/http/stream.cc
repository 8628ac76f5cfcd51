#include "tools/om-capture/http/stream.h"

namespace om::capture {

void respond(Stream& stream, int status, std::string_view body, std::string_view type) {
  Head head{.status = status, .has_body = true};
  head.headers.add("Content-Type", type);
  head.headers.add("Content-Length", std::to_string(body.size()));
  head.headers.add("Cache-Control", "no-store");
  head.headers.add("X-Content-Type-Options", "nosniff");
  stream.pause(false);
  stream.send_head(head);
  stream.send_data(body);
  stream.send_end({});
}

}  // namespace om::capture
