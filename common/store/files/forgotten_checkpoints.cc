#include "common/store/files/forgotten_checkpoints.h"

#include <algorithm>
#include <set>

#include "common/base/json/document.h"
#include "common/base/os/files.h"
#include "common/base/util/hash.h"

namespace om {
namespace {

constexpr const char* kAnyProfile = "\n";  // Not a name that a profile has.

std::vector<Path> session_folders(const Checkpoint& checkpoint) {
  std::vector<Path> folders;
  for (const ExtraField& field : checkpoint.extra) {
    if (!field.name.ends_with("_folder")) continue;
    const json::Document value(field.json);
    if (!value.root().str().empty()) folders.emplace_back(value.root().str());
  }
  return folders;
}

// Returns `path` and the folders above it, except the root.
std::vector<Path> with_parents(Path path) {
  std::vector<Path> paths;
  for (; path.has_relative_path(); path = path.parent_path()) paths.push_back(path);
  return paths;
}

Checkpoint masked(Checkpoint checkpoint) {
  checkpoint.path = masked_path(checkpoint.path);
  std::erase_if(checkpoint.extra, [](const ExtraField& field) {
    return field.name != "source" && field.name != "parser" && field.name != "stamp";
  });
  return checkpoint;
}

}  // namespace

std::string masked_path(std::string_view path) { return kMaskedPath + to_hex(hash(path)); }

std::uint64_t forgotten_folder_key(std::string_view folder) { return project_key(kAnyProfile, folder); }

bool is_of_forgotten_project(const Checkpoint& checkpoint, const Tombstones& tombstones) {
  if (tombstones.empty()) return false;
  std::vector<Path> places = session_folders(checkpoint);
  places.emplace_back(checkpoint.path);  // Some agents keep their transcripts in the project.
  const std::chrono::nanoseconds changed(stamp_of(checkpoint.path).value_or(Stamp()).modified);
  Turn last{.id = checkpoint.path, .time = Time(std::chrono::floor<Time::duration>(changed))};
  last.profile = kAnyProfile;
  for (const Path& place : places) {
    for (const Path& folder : with_parents(place)) {
      last.project = folder;
      if (tombstones.covers(last)) return true;
    }
  }
  return false;
}

void mask_forgotten_checkpoints(const WriteAccess& access, const Tombstones& tombstones) {
  std::map<std::string, Checkpoint> checkpoints = load_checkpoints(access.store());
  std::set<std::string> forgotten;
  std::set<Path> their_folders;
  for (const auto& [path, checkpoint] : checkpoints) {
    if (!is_of_forgotten_project(checkpoint, tombstones)) continue;
    forgotten.insert(path);
    their_folders.insert(Path(path).parent_path());
  }
  if (forgotten.empty()) return;

  // Agents name a folder of transcripts after the project, and some files in it mention no session.
  for (const auto& [path, checkpoint] : checkpoints) {
    const auto is_theirs = [&](const Path& folder) { return their_folders.contains(folder); };
    if (session_folders(checkpoint).empty() && std::ranges::any_of(with_parents(path), is_theirs))
      forgotten.insert(path);
  }
  for (const std::string& path : forgotten)
    checkpoints.insert_or_assign(masked_path(path), masked(std::move(checkpoints.extract(path).mapped())));
  replace_checkpoints(access, checkpoints);
}

}  // namespace om
