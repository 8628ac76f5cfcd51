// The certificate authority (CA) that om-capture creates for each store.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/base/util/time.h"
#include "common/store/files/store.h"
#include "tools/om-capture/net/openssl.h"

namespace om::capture {

// The CA's critical name constraints permit only the chat hosts and exclude all IP addresses, and it may sign
// only server certificates. Even with a stolen key, it cannot be used to impersonate other sites.
class Authority {
 public:
  // Loads the store's CA, or creates it. Throws Error if it is damaged or has expired.
  explicit Authority(const Store& store);

  // A CA made by an older version does not permit the hosts that were added since.
  bool permits(const std::string& host) const;
  // Issues a certificate for any host; clients enforce the constraints. The result is valid until the next
  // call.
  const Identity& identity_for(const std::string& host);

 private:
  struct Leaf {
    Identity identity;
    Time renewal;
  };

  Identity root_;
  std::vector<std::string> permitted_;
  std::map<std::string, Leaf> leaves_;
};

// Returns the name in the CA's certificate: "OneMemory CA" and a random tag. Empty if the store has no CA.
std::string authority_name(const Store& store);

}  // namespace om::capture
