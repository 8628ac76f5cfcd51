#include "common/store/truth.h"

#include <fmt/core.h>

#include "common/os/files.h"
#include "common/store/append.h"

namespace om {
namespace {

std::vector<std::string> files_of_lines(const Path& folder) {
  std::vector<std::string> names = list_directory(folder);
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(".ndjson"); });
  return names;
}

}  // namespace

std::vector<std::string> turn_files(const Store& store) {
  std::vector<std::string> all;
  for (const std::string& day : list_directory(store.hippocampus())) {
    for (std::string& name : turn_files(store, day)) all.push_back(std::move(name));
  }
  return all;
}

std::vector<std::string> turn_files(const Store& store, const std::string& day) {
  std::vector<std::string> names = files_of_lines(store.hippocampus() / day);
  for (std::string& name : names) name.insert(0, day + '/');
  return names;
}

std::string turn_file(std::string_view day, std::string_view device) {
  return fmt::format("{}/{}.ndjson", day, device);
}

std::vector<std::string> journal_files(const Store& store) { return files_of_lines(store.journal()); }

void append_to_journal(const WriteAccess& access, std::string_view lines) {
  if (!lines.empty()) append_lines(access.store().journal() / (access.device() + ".ndjson"), lines);
}

}  // namespace om
