// A User with helpers for editing, forgetting and syncing.
#pragma once

#include "tests/support/user.h"

namespace om::test {

inline Turn told(int days, const std::string& text, const std::string& conversation = "") {
  return {.id = "turn-" + std::to_string(days),
          .conversation = conversation,
          .time = days_ago(days),
          .user = text};
}

class Owner : public User {
 public:
  // Returns the memory, active or not, whose text contains `part`. Throws unless there is exactly one.
  Memory memory(std::string_view part) const {
    std::vector<Memory> found = memories("--all");
    std::erase_if(found, [&](const Memory& each) { return !contains(each.text, part); });
    if (found.size() != 1)
      throw std::runtime_error(std::to_string(found.size()) + " memories have " + std::string(part));
    return found.front();
  }

  std::string edit(const std::string& arguments) const { return quietly("om-edit " + arguments); }

  // Lists, one on each line, all files under the home folder that contain that text in any letter case.
  std::string files_containing(std::string_view lower_case) const {
    Texts names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(home())) {
      if (entry.is_regular_file() && contains(to_lower(read_file(entry.path())), lower_case))
        names.push_back(entry.path().lexically_relative(home()).string());
    }
    return join(names, "\n");
  }

  // Imitates a sync tool: copies the record files that only `other` has, and makes a conflict copy of each
  // one that differs.
  void pull(const Owner& other) const {
    for (const std::string folder : {"hippocampus", "journal"}) {
      if (!stamp_of(other.store() / folder)) continue;
      for (const auto& [name, text] : other.files(folder)) {
        const auto mine = read_file_if_exists(store() / name);
        if (mine != text) write(mine ? store() / (name + ".sync-conflict.ndjson") : store() / name, text);
      }
    }
  }
};

}  // namespace om::test
