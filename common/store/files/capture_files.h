// The paths of om-capture's files. All are under local/, which is never synced.
#pragma once

#include <string>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/store/files/store.h"

namespace om::capture {

inline Path capture_directory(const Store& store) { return store.local() / "capture"; }

inline Path ca_certificate_path(const Store& store) { return capture_directory(store) / "ca.pem"; }
inline Path ca_key_path(const Store& store) { return capture_directory(store) / "ca.key"; }
inline Path bundle_path(const Store& store) { return capture_directory(store) / "bundle.pem"; }
// Holds the proxy's listening address. It is valid only while the lock "capture" is held.
inline Path address_path(const Store& store) { return capture_directory(store) / "address"; }
inline Path pauses_path(const Store& store) { return capture_directory(store) / "pauses.json"; }
inline Path unrecorded_chats_path(const Store& store) { return capture_directory(store) / "withheld"; }

// Returns "ADDR:PORT" of this store's proxy, or "" if none is running.
inline std::string running_address(const Store& store) {
  const auto address = read_file_if_exists(address_path(store));
  if (!address || Lock::try_acquire(store.lock_file("capture"))) return "";
  return std::string(trim(*address));
}

}  // namespace om::capture
