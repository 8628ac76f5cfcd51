#include "common/search/index/error_keys.h"

#include <set>

#include "common/base/util/hash.h"

namespace om::index {

std::uint64_t error_key(std::string_view signature) { return hash_fields({"error", signature}); }

std::vector<StatedError> pasted_errors(const Turn& turn) {
  constexpr std::size_t kMostPastedErrors = 16;
  return errors_in(turn.user, kMostPastedErrors);
}

std::vector<std::uint64_t> error_keys(const Turn& turn) {
  std::set<std::uint64_t> keys;
  for (const StatedError& error : pasted_errors(turn)) keys.insert(error_key(error.signature));
  for (const Command& command : turn.commands) {
    if (const std::string signature = error_signature(command.error); !signature.empty())
      keys.insert(error_key(signature));
  }
  return {keys.begin(), keys.end()};
}

}  // namespace om::index
