// Forwards traffic as it arrives, at the speed of the slower side.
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

// Relays one exchange and gives the recorder a copy. If the server cannot be reached, the client gets status
// 502.
void relay(const std::shared_ptr<Stream>& client, Head request, const Destination& destination, Pool& pool,
           Recorder& recorder);

// Copies bytes in both directions, without reading them, until both sides have ended or one fails.
void tunnel(const Handover& client, const Handover& server);

}  // namespace om::capture
