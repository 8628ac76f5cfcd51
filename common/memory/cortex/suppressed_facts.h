// The facts that were archived or retracted, indexed so that other wordings of them are suppressed too.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/store/records/fact_signature.h"

namespace om::memory {

class ClaimIndex;

class SuppressedFacts {
 public:
  explicit SuppressedFacts(ClaimIndex& claims);

  // Whether the memory states a suppressed fact. `said` is when it was last stated, not counting imports. A
  // retracted fact becomes valid again if it is stated after the retraction.
  bool covers(const Memory& memory, Time said) const;

 private:
  struct Reason {
    Time time;
    bool is_archiving = false;
    Author by = Author::kUser;
    std::optional<std::vector<std::string>> spares;
  };

  void add_archivings(ClaimIndex& claims);
  void add_retractions(ClaimIndex& claims);

  SignatureMap<Reason> facts_;
};

}  // namespace om::memory
