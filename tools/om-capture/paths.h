// om-capture's files, all in the part of the store that is never synced.
#pragma once

#include "common/store/store.h"

namespace om::capture {

inline Path capture_directory(const Store& store) { return store.local() / "capture"; }

inline Path ca_certificate_path(const Store& store) { return capture_directory(store) / "ca.pem"; }
inline Path ca_key_path(const Store& store) { return capture_directory(store) / "ca.key"; }
inline Path bundle_path(const Store& store) { return capture_directory(store) / "bundle.pem"; }
// Where the proxy listens. It speaks for a running proxy only while the lock "capture" is held.
inline Path address_path(const Store& store) { return capture_directory(store) / "address"; }
inline Path pauses_path(const Store& store) { return capture_directory(store) / "pauses.json"; }
inline Path spool_path(const Store& store) { return store.local() / "spool"; }

}  // namespace om::capture
