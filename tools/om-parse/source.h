// What a source of chats or memories provides, and the table of them all.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/value.h"
#include "common/store/files/store.h"

namespace om::parse {

class Database;
class Entries;
class Input;
class Reading;

// A folder in which a program keeps its history, or one file.
struct Place {
  Path path;
  // Whether to read a path, given relative to the folder. A subfolder's path ends in "/". Null accepts all.
  bool (*wants)(std::string_view relative) = nullptr;
  // The folder holds other files too, so an unrecognised file does not mean that the format has changed.
  bool shared = false;
};

// One way in which a source stores things. `read` hands what it finds to the Reading, and may throw Error.
// Either function may run on several threads at once.
template <typename Sample, typename Content>
struct Format {
  bool (*recognises)(Sample) = nullptr;
  void (*read)(Content&, Reading&) = nullptr;
};

struct Source {
  std::string_view name;
  std::vector<Place> (*places)(const Store&) = nullptr;

  // `recognises` gets the outlines of the first entries, one by one. `read` then starts at the first entry.
  Format<json::Value, Entries> json;
  Format<const Database&, const Database> database;
  // `recognises` gets the first few kilobytes.
  Format<std::string_view, Input> text;

  // For a loose format: a weaker sign than json.recognises, good enough for a file that the user named.
  // With --source as well, any JSON is tried.
  bool (*resembles)(json::Value) = nullptr;
  // For a format that a source later in the table also writes: whether a file's path or first few kilobytes
  // show that it is this source's. For a database it is given the names of the tables.
  bool (*claims)(std::string_view path, std::string_view head) = nullptr;
  // A hash that changes when other files change that are read along with this one.
  std::uint64_t (*companions)(const std::string& path) = nullptr;
  // The source stores no id that om-capture also sees; see wire::wording_alias().
  bool goes_by_wording = false;
};

std::span<const Source* const> all_sources();
std::vector<std::string_view> source_names();

// Throws Error, listing the known names.
const Source& source_named(std::string_view name);

// The folder in that variable if it is set, else `in_home` below $HOME.
Path folder_from(const std::string& variable, std::string_view in_home);

}  // namespace om::parse
