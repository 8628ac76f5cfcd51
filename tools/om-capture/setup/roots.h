// The root certificates that this system trusts, wherever it keeps them.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "common/base/os/platform.h"

namespace om::capture {

// Each in PEM, and laid out alike, so that equal certificates are equal strings.
using Certificates = std::set<std::string>;

Certificates certificates_in(std::string_view pem);
// None if the file cannot be read.
Certificates certificates_at(const Path& file);

// Those of OpenSSL's file and folder, or else of a system's usual bundle. Tests give another `root`.
Certificates system_roots(const Path& root = "/");

}  // namespace om::capture
