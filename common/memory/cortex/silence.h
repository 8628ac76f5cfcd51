// The facts that were archived or taken back, so that they stay away in other words too.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/store/records/fact_signature.h"

namespace om::memory {

class Claims;

class Silence {
 public:
  explicit Silence(Claims& claims);

  // Whether the memory tells such a fact. `said` is when it was last said, other than by an import: what was
  // only taken back may be said anew.
  bool covers(const Memory& memory, Time said) const;

 private:
  struct Reason {
    Time time;
    bool is_archiving = false;
    Author by = Author::kUser;
    std::optional<std::vector<std::string>> spares;
  };

  void add_archivings(Claims& claims);
  void add_retractions(Claims& claims);

  SignatureMap<Reason> facts_;
};

}  // namespace om::memory
