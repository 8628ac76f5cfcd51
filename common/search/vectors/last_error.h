// The last failure of the embeddings, in local/embeddings.json, until they next work. om-status shows it, and
// searches spare themselves a server that has just kept one waiting.
#pragma once

#include <optional>

#include "common/base/util/error.h"
#include "common/base/util/time.h"
#include "common/store/files/store.h"

namespace om::vectors {

struct Trouble {
  Time time;
  Problem problem;
  bool timed_out = false;
};

// All are best effort, and never throw.
std::optional<Trouble> last_trouble(const Store& store);
void note_trouble(const Store& store, const Error& error);
void clear_trouble(const Store& store);

}  // namespace om::vectors
