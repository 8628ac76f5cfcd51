// A Sandbox with helpers for storing turns, dreaming and searching.
#pragma once

#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <map>

#include "tests/support/test.h"

namespace om::test {

using Texts = std::vector<std::string>;

inline Time days_ago(int days) {
  return std::chrono::floor<std::chrono::days>(now()) - std::chrono::days(days);
}

class User : public Sandbox {
 public:
  void store_turns(const std::vector<Turn>& turns) const {
    std::string lines;
    for (const Turn& turn : turns) lines += to_json(turn) + '\n';
    quietly("om-score --quiet", lines);
  }

  void learn(const std::vector<Turn>& turns) const {
    store_turns(turns);
    quietly("om-dream");
  }

  // Returns om-grep's output. Finding nothing is not an error.
  std::string grep(const std::string& arguments) const {
    return quietly("om-grep " + arguments + " || [ $? = 1 ]");
  }

  std::vector<Memory> memories(const std::string& arguments = "") const {
    return memories_in(grep("--memories --json --limit 0 " + arguments));
  }

  Texts memory_texts(const std::string& arguments = "") const {
    Texts texts;
    for (const Memory& memory : memories(arguments)) texts.push_back(memory.text);
    std::ranges::sort(texts);
    return texts;
  }

  // Returns the ids in the order in which om-grep prints them.
  Texts turn_ids(const std::string& arguments) const {
    Texts ids;
    for (const Turn& turn : turns_in(grep("--turns --json " + arguments))) ids.push_back(turn.id);
    return ids;
  }

  // Returns the contents of every file under a folder of the store, keyed by its path in the store.
  std::map<std::string, std::string> files(const std::string& folder = "") const {
    std::map<std::string, std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(store() / folder)) {
      if (entry.is_regular_file())
        found[entry.path().lexically_relative(store()).string()] = read_file(entry.path());
    }
    return found;
  }

  Path file_of(const Memory& memory) const {
    return store() / "cortex" / name_of(memory.category) / (memory.id + ".json");
  }

  // Returns a command that runs `tool` with file permissions enforced, even when the tests run as root.
  static std::string with_permissions_enforced(const std::string& tool) {
    return ::geteuid() == 0 ? "setpriv --bounding-set=-dac_override \"$(command -v " + tool + ")\"" : tool;
  }
};

}  // namespace om::test
