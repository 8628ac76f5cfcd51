// The certificate authority of one install.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/base/util/time.h"
#include "common/store/files/store.h"
#include "tools/om-capture/net/openssl.h"

namespace om::capture {

// Its critical name constraints permit the chat hosts and exclude every IP address, and it may sign nothing
// but server certificates. So even its stolen key cannot pass for a bank.
class Authority {
 public:
  // Loads the store's, or creates it. Throws Error, with the remedy, if it is damaged or has expired.
  explicit Authority(const Store& store);

  // An older install's CA may lack hosts that have been listed since.
  bool permits(const std::string& host) const;
  // Signs for any host: it is clients that refuse those outside the constraints. Valid until the next call.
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

// As in its certificate and in trust stores: "OneMemory CA" and a random tag. Empty if the store has none.
std::string authority_name(const Store& store);

}  // namespace om::capture
