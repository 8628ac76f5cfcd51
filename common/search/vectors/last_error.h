// The last embedding error, kept in local/embeddings.json until embedding works again. om-status shows it,
// and searches use it to skip a server that has just timed out.
#pragma once

#include <optional>

#include "common/base/util/error.h"
#include "common/base/util/time.h"
#include "common/store/files/store.h"

namespace om::vectors {

struct LastError {
  Time time;
  Problem problem;
  bool timed_out = false;
};

// These functions ignore I/O errors and never throw.
std::optional<LastError> read_last_error(const Store& store);
void save_last_error(const Store& store, const Error& error);
void clear_last_error(const Store& store);

}  // namespace om::vectors
