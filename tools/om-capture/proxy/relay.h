// Passes traffic on as it arrives, at the pace of the slower side.
#pragma once

#include <memory>

#include "tools/om-capture/http/stream.h"
#include "tools/om-capture/proxy/pool.h"
#include "tools/om-capture/record/recorder.h"

namespace om::capture {

struct Destination {
  Url url;
  bool compatible = false;  // As in wire::Request.
  bool recorded = true;
};

// One exchange, of which the recorder gets a copy. A server that cannot be reached becomes status 502.
void relay(const std::shared_ptr<Stream>& client, Head request, const Destination& destination, Pool& pool,
           Recorder& recorder);

// Bytes, unseen, until both sides have ended or one fails.
void tunnel(const Handover& client, const Handover& server);

}  // namespace om::capture
