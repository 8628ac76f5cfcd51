#include "common/store/config/device_approval.h"

#include <fmt/core.h>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

Path approval_file(const Store& store, std::string_view key) { return store.local() / "allowed" / key; }

// The hash includes the machine's identity, so an approval is not valid elsewhere even if local/ is copied.
std::string approval_text(std::string_view value) {
  return fmt::format("{}\n{}\n", to_hex(hash_fields({"consent", machine_identity(), value})), value);
}

}  // namespace

bool is_allowed(const Store& store, std::string_view key, std::string_view value) {
  return environment(variable_for(key)) ||
         read_file_if_exists(approval_file(store, key)) == approval_text(value);
}

void allow(const Store& store, std::string_view key, std::string_view value) {
  replace_file(approval_file(store, key), approval_text(value));
}

bool has_allowed_value(const Store& store, std::string_view key) {
  return stamp_of(approval_file(store, key)).has_value();
}

void disallow(const Store& store, std::string_view key) { remove_file(approval_file(store, key)); }

bool is_cloud_model(std::string_view name) {
  const std::string lower = to_lower(trim(name));
  return lower.ends_with(":cloud") || lower.ends_with("-cloud");
}

}  // namespace om
