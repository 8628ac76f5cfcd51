// Finds the root certificates that this system trusts.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "common/base/os/platform.h"

namespace om::capture {

// Certificates in normalised PEM, so that equal certificates are equal strings.
using Certificates = std::set<std::string>;

Certificates certificates_in(std::string_view pem);
// Returns none if the file cannot be read.
Certificates certificates_at(const Path& file);

// Reads OpenSSL's default file and folder, or else a well-known bundle. Tests pass another `root`.
Certificates system_roots(const Path& root = "/");

}  // namespace om::capture
