#include "common/memory/dream/filler_trigger.h"

#include "common/base/os/process.h"
#include "common/search/embedding/choice.h"

namespace om::memory {

void start_filler(const Store& store) try {
  const Path self = own_executable();
  if (!self.is_absolute() || !embedding::fills_in_background(Config(store.config()))) return;
  process::start_detached({self.parent_path() / "om-dream", "--embed", "--background", "--store",
                           std::filesystem::absolute(store.root())});
} catch (const Error&) {
  return;
}

}  // namespace om::memory
