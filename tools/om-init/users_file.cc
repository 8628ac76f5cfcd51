#include "tools/om-init/users_file.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "common/base/os/draft.h"
#include "common/store/files/drafts.h"

namespace om::init {
namespace {

namespace fs = std::filesystem;

// Follows symbolic links, even to a file that does not exist yet.
Path target_of(Path path) {
  for (int links = 0; links < 40 && fs::is_symlink(path); ++links)
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

UsersFile::UsersFile(Path path) : path_(std::move(path)), text_(read_file_if_exists(path_)) {}

void UsersFile::check_writable() const {
  struct stat status {};
  if (::stat(path_.c_str(), &status) != 0) return;
  // Check the mode as well, because access() allows root to write anything.
  if ((status.st_mode & S_IWUSR) != 0 && ::access(path_.c_str(), W_OK) == 0) return;
  throw Error({.file = path_,
               .cause = "is read-only",
               .remedy = "make it writable (chmod u+w), or edit it where it is managed"});
}

void UsersFile::check_unchanged() const {
  if (read_file_if_exists(path_) == text_) return;
  throw Error(
      {.file = path_, .cause = "was changed by another program just now", .remedy = "run the command again"});
}

void UsersFile::write(Plan& plan, std::string_view text, Backup backup) const {
  const Path target = target_of(path_);
  if (!stamp_of(target.parent_path())) {
    for (Path folder = target.parent_path(); !stamp_of(folder); folder = folder.parent_path()) {
      plan.receipt.made_folders.push_back(folder);
    }
    plan.save_receipt();
  }
  if (text_ && backup == Backup::kYes) back_up(path_, *text_, text);

  make_directories(target.parent_path());
  Draft draft(target);
  draft.file().write(text);
  draft.keep_mode();
  check_unchanged();
  draft.commit();
}

void UsersFile::remove(Plan& plan) const {
  check_unchanged();
  const Path target = target_of(path_);
  remove_file(target);
  // Otherwise a power cut could bring the file back after the receipt has dropped it.
  if (stamp_of(target.parent_path())) sync_directory(target.parent_path());
  std::vector<Path>& made = plan.receipt.made_folders;
  for (Path folder = target.parent_path(); std::ranges::count(made, folder) > 0;
       folder = folder.parent_path()) {
    if (::rmdir(folder.c_str()) != 0 && errno != ENOENT) break;
    std::erase(made, folder);
    plan.save_receipt();
  }
}

void back_up(const Path& path, std::string_view before, std::string_view after) {
  const std::string prefix = path.filename().string() + ".onememory-";
  remove_drafts(path.parent_path(), prefix);
  for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path())) {
    if (!entry.path().filename().string().starts_with(prefix)) continue;
    if (const auto saved = read_file_if_exists(entry.path()); saved == before || saved == after) return;
  }
  std::string time = format_time(std::chrono::floor<std::chrono::seconds>(now()));
  std::erase(time, ':');
  Path backup = path.parent_path() / (prefix + time + ".bak");
  for (int serial = 2; stamp_of(backup); ++serial)
    backup.replace_filename(fmt::format("{}{}-{}.bak", prefix, time, serial));
  replace_file(backup, before);
}

}  // namespace om::init
