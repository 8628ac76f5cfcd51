// A file outside the store, which belongs to the user or to another program.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/om-init/plan.h"

namespace om::init {

enum class Backup { kNo, kYes };

class UsersFile {
 public:
  // Reads the file, if it exists.
  explicit UsersFile(Path path);

  const Path& path() const { return path_; }
  bool exists() const { return text_.has_value(); }
  std::string text() const { return text_.value_or(""); }

  // Throws Error if its owner has made it read-only.
  void check_writable() const;

  // Replaces the file atomically, keeping its mode, its owner and any link to it. Folders that have to be
  // created are added to the receipt. Throws Error if the file has changed since it was read.
  void write(Plan& plan, std::string_view text, Backup backup) const;
  // Deletes the file, and the folders above it that om-init created and that are now empty.
  void remove(Plan& plan) const;

 private:
  void check_unchanged() const;

  Path path_;
  std::optional<std::string> text_;
};

// Saves `before` as "<path>.onememory-<time>.bak", readable only by its owner. It is not put in the store,
// because settings can hold API keys and a store may be synced. Does nothing if an existing backup already
// holds `before` or `after`.
void back_up(const Path& path, std::string_view before, std::string_view after);

}  // namespace om::init
