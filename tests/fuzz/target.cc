#include "tests/fuzz/target.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace om::fuzz {

// Each is defined in the file of its name in targets/.
extern const Target kBrowser, kDates, kDeltas, kEvents, kFiles, kIndex, kMcp, kModels, kProtobuf, kQueries,
    kTranscripts, kWebSocket;

const Target& target_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Target* target : {&kBrowser, &kDates, &kDeltas, &kEvents, &kFiles, &kIndex, &kMcp, &kModels,
                               &kProtobuf, &kQueries, &kTranscripts, &kWebSocket}) {
    if (target->name == name) return *target;
    names.push_back(target->name);
  }
  throw Error("name one of these targets: " + join(names, ", "));
}

Texts Target::seeds() const {
  Texts all = generated_seeds != nullptr ? generated_seeds() : Texts();
  const Path folder = test::source_directory() / "tests/fuzz/inputs" / name;
  for (const std::string& file : list_directory(folder)) all.push_back(read_file(folder / file));
  return all;
}

const test::Sandbox& scratch() {
  static const test::Sandbox box;
  [[maybe_unused]] static const int failure = [] {
    *environ = nullptr;
    return ::setenv("HOME", box.home().c_str(), 1);
  }();
  return box;
}

void require_record(const std::string& line) {
  json::Document document;
  try {
    require(to_json(read_record(parse_or_throw(document, line))) == line,
            "a record reads back as it was written");
  } catch (const Error& error) {
    throw Violation{std::string("a record that we write can be read: ") + error.what()};
  }
}

std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view before = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(before.size() + separator.size(), text.size()));
  return before;
}

}  // namespace om::fuzz
