#include "tools/om-parse/recent.h"

#include <set>

#include "common/base/os/files.h"

namespace om::parse {

std::function<bool(const Found&)> recent_file_test(const Store& store, const std::vector<Found>& files,
                                                   const std::function<bool(const Found&)>& has_checkpoint) {
  std::set<std::string, std::less<>> agents;
  for (const std::string& name : list_directory(store.local() / "hooks"))
    agents.insert(name.substr(0, name.find('.')));
  for (const Found& file : files) {
    if (file.source != nullptr && !agents.contains(file.source->name) && has_checkpoint(file))
      agents.emplace(file.source->name);
  }
  const std::chrono::nanoseconds oldest = (now() - std::chrono::weeks(1)).time_since_epoch();
  return [agents, oldest](const Found& file) {
    return file.modified >= oldest.count() && file.source != nullptr && agents.contains(file.source->name);
  };
}

}  // namespace om::parse
