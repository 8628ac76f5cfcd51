// Reads a reply of the Messages API, streamed or whole. claude.ai uses the same format.
#pragma once

#include <string>

#include "common/base/json/value.h"
#include "common/wire/reply.h"

namespace om::wire {

struct AnthropicReply {
  void read(json::Value event);

  Reply text;
  std::string id;
  std::string model;
  std::string stop_reason;
  bool failed = false;
  bool ended = false;
};

}  // namespace om::wire
