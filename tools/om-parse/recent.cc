#include "tools/om-parse/recent.h"

#include "common/base/os/files.h"

namespace om::parse {

SourceNames agents_with_hooks(const Store& store) {
  SourceNames agents;
  for (const std::string& name : list_directory(store.local() / "hooks"))
    agents.insert(name.substr(0, name.find('.')));
  return agents;
}

bool is_recent(const Found& file) {
  return std::chrono::nanoseconds(file.modified) >= (now() - std::chrono::weeks(1)).time_since_epoch();
}

}  // namespace om::parse
