// Settings, from the environment and config.json. See onememory-config(5).
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/document.h"
#include "common/base/os/platform.h"

namespace om {

// "ONEMEMORY_CAPTURE_LISTEN", for "capture.listen".
std::string variable_for(std::string_view key);

// A key is a dotted path into the file, such as "capture.listen". Its variable, ONEMEMORY_CAPTURE_LISTEN,
// beats the file. Getters return nothing for an unset key, and throw Error, naming the key and where it
// was set, for a value of the wrong type.
class Config {
 public:
  // A missing file sets nothing. Throws Error if it is not a JSON object, as a blank one is not.
  explicit Config(Path file);

  std::optional<std::string> text(std::string_view key) const;
  std::optional<double> number(std::string_view key) const;
  std::optional<bool> flag(std::string_view key) const;
  // In a variable, commas separate the items. A lone string in the file is a list of one. The variable of
  // a privacy setting adds to the file's list.
  std::optional<std::vector<std::string>> texts(std::string_view key) const;

  // What the file holds at `key`, for settings with a structure of their own.
  json::Value at(std::string_view key) const;
  json::Value root() const { return document_.root(); }
  const Path& file() const { return file_; }

  // Throws the Error for a key whose value is not `wanted`, as in "must be <wanted>".
  [[noreturn]] void refuse(std::string_view key, std::string_view wanted) const;

 private:
  Path file_;
  json::Document document_;
};

}  // namespace om
