#include "common/store/config/device_approval.h"

#include <fmt/core.h>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

Path consent_file(const Store& store, std::string_view key) { return store.local() / "allowed" / key; }

// It names the machine, in case local/ is synced after all.
std::string consent_to(std::string_view value) {
  return fmt::format("{}\n{}\n", to_hex(hash_fields({"consent", machine_identity(), value})), value);
}

}  // namespace

bool is_allowed(const Store& store, std::string_view key, std::string_view value) {
  return environment(variable_for(key)) || read_file_if_exists(consent_file(store, key)) == consent_to(value);
}

void allow(const Store& store, std::string_view key, std::string_view value) {
  replace_file(consent_file(store, key), consent_to(value));
}

bool has_allowed_any(const Store& store, std::string_view key) {
  return stamp_of(consent_file(store, key)).has_value();
}

void disallow(const Store& store, std::string_view key) { remove_file(consent_file(store, key)); }

bool is_cloud_model(std::string_view name) {
  const std::string lower = to_lower(trim(name));
  return lower.ends_with(":cloud") || lower.ends_with("-cloud");
}

}  // namespace om
