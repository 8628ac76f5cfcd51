// A file outside the store, which belongs to the user or to another program.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/om-init/plan.h"

namespace om::init {

class UsersFile {
 public:
  // Reads it, if it is there.
  explicit UsersFile(Path path);

  const Path& path() const { return path_; }
  bool exists() const { return text_.has_value(); }
  std::string text() const { return text_.value_or(""); }

  // Throws Error if its owner has made it read-only.
  void check_writable() const;

  // Backs the file up and replaces it in one step, keeping its mode and owner and any link to it. Folders
  // that it needs go on the receipt. Throws Error if it has changed since it was read.
  void write(Plan& plan, std::string_view text) const;
  // Also the folders above it that om-init made, if they are empty.
  void remove(Plan& plan) const;

 private:
  void check_unchanged() const;

  Path path_;
  std::optional<std::string> text_;
};

// Saves `before` as "<path>.onememory-<time>.bak", for its owner alone. Not in the store: settings hold keys,
// and a store is synced. Nothing is saved if such a file has either version already.
void back_up(const Path& path, std::string_view before, std::string_view after);

}  // namespace om::init
