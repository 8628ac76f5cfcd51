// A reply of the Messages API, streamed or whole, which claude.ai sends too.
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
