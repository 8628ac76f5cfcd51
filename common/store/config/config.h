// Settings, from the environment and config.json. See onememory-config(5).
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/document.h"
#include "common/base/os/platform.h"

namespace om {

// Returns a key's environment variable: "ONEMEMORY_CAPTURE_LISTEN" for "capture.listen".
std::string variable_for(std::string_view key);

// A key is a dotted path into the file, such as "capture.listen". Its variable, ONEMEMORY_CAPTURE_LISTEN,
// overrides the file. Getters return nullopt for an unset key. For a value of the wrong type they throw an
// Error that names the key and where it was set.
class Config {
 public:
  // A missing file means no settings. Throws Error if the file is empty or is not a JSON object.
  explicit Config(Path file);

  std::optional<std::string> text(std::string_view key) const;
  std::optional<double> number(std::string_view key) const;
  std::optional<bool> flag(std::string_view key) const;
  // In a variable, commas separate the items. A single string in the file is a list of one. For a privacy
  // setting, the variable adds to the file's list instead of overriding it.
  std::optional<std::vector<std::string>> texts(std::string_view key) const;

  // Returns the file's JSON value at `key`, ignoring variables. For settings that have their own structure.
  json::Value at(std::string_view key) const;
  json::Value root() const { return document_.root(); }
  const Path& file() const { return file_; }

  // Throws an Error that says "<key> must be <wanted>".
  [[noreturn]] void refuse(std::string_view key, std::string_view wanted) const;

 private:
  Path file_;
  json::Document document_;
};

}  // namespace om
