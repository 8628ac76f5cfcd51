#include "common/store/files/store.h"

#include <random>

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/store/files/record_files.h"

namespace om {
namespace {

constexpr std::size_t kDeviceDigits = 12;

Lock lock_for_writing(const Store& store) {
  try {
    return Lock::acquire(store.lock_file("write"));
  } catch (const SystemError& error) {
    if (error.code() != EACCES && error.code() != EPERM) throw;
    throw Error({.file = store.root().string(),
                 .cause = "the store is read-only for this user",
                 .remedy = "make it writable (chmod -R u+rwX), or name another with --store DIR"});
  }
}

}  // namespace

Store Store::locate(const std::string& chosen) {
  const std::string named = chosen.empty() ? environment("ONEMEMORY_HOME").value_or("") : chosen;
  return Store(expand_home(named.empty() ? "~/.onememory" : named));
}

WriteAccess::WriteAccess(const Store& store) : WriteAccess(store, lock_for_writing(store)) {
  write_ignore_files(store);
}

std::optional<WriteAccess> WriteAccess::if_free(const Store& store) {
  try {
    if (!stamp_of(store.root())) return std::nullopt;
    auto lock = Lock::try_acquire(store.lock_file("write"));
    if (!lock) return std::nullopt;
    write_ignore_files(store);
    return WriteAccess(store, std::move(*lock));
  } catch (const SystemError&) {
    return std::nullopt;
  }
}

std::string WriteAccess::device() const {
  const Path file = store_.local() / "device.json";
  const std::string place =
      to_hex(hash_fields({machine_identity(), std::filesystem::canonical(store_.root()).string()}));
  const json::Document saved(read_file_if_exists(file).value_or(""));
  const std::string_view saved_id = saved.root()["id"].str();
  const bool is_valid = saved_id.size() == kDeviceDigits && parse_integer<std::uint64_t>(saved_id, 16);
  if (is_valid && saved.root()["place"].str() == place) return std::string(saved_id);

  std::random_device random;
  std::string id = to_hex(std::uint64_t{random()} << 32U | random()).substr(0, kDeviceDigits);
  replace_file(file, json::Writer().begin_object().field("id", id).field("place", place).end_object().take());
  return id;
}

}  // namespace om
