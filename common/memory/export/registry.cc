#include "common/memory/export/registry.h"

#include <algorithm>
#include <array>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om::memory {
namespace {

constexpr std::array<std::string_view, 4> kFormatNames{"markdown", "json", "instructions", "block"};

void save_if_changed(const Path& path, const std::string& text) {
  if (read_file_if_exists(path) != text) replace_file(path, text);
}

}  // namespace

bool lies_within(const Path& place, const Path& root) {
  const Path inside = place.lexically_relative(root);
  return !inside.empty() && *inside.begin() != "..";
}

ExportRegistry::ExportRegistry(const Store& store)
    : lock_(Lock::acquire(store.lock_file("export"))),
      root_(std::filesystem::canonical(store.root())),
      folder_(folder_in(store)) {}

bool ExportRegistry::has(const Export& what) const { return stamp_of(file(what, ".json")).has_value(); }

void ExportRegistry::add(const Export& what) const {
  json::Writer out;
  out.begin_object().field("format", kFormatNames.at(static_cast<std::size_t>(what.format)));
  out.field("place", portable(what.place)).field("profile", what.profile);
  out.field("all", what.include_inactive).field("characters", what.characters).end_object();
  save_if_changed(file(what, ".json"), out.take());
}

void ExportRegistry::remove(const Export& what) const {
  remove_file(file(what, ".seen"));
  remove_file(file(what, ".json"));
}

std::vector<Export> ExportRegistry::all() const {
  std::vector<Export> exports;
  for (const std::string& name : list_directory(folder_)) {
    if (!name.ends_with(".json")) continue;
    const json::Document document(read_file(folder_ / name));
    const json::Value entry = document.root();
    const auto format = std::ranges::find(kFormatNames, entry["format"].str());
    if (format == kFormatNames.end()) continue;
    exports.push_back({static_cast<Export::Format>(format - kFormatNames.begin()),
                       root_ / entry["place"].str(), std::string(entry["profile"].str()),
                       entry["all"].is_true(),
                       static_cast<std::size_t>(entry["characters"].integer().value_or(0))});
  }
  return exports;
}

Digests ExportRegistry::seen(const Export& what) const {
  const std::string lines = read_file_if_exists(file(what, ".seen")).value_or("");
  Digests digests;
  for (const std::string_view line : split(lines, '\n')) digests.emplace(line);
  return digests;
}

void ExportRegistry::set_seen(const Export& what, const std::vector<std::string>& digests) const {
  save_if_changed(file(what, ".seen"), join(digests, "\n"));
}

// Places inside the store are saved as relative paths, so that a copy of the store does not write into the
// original.
std::string ExportRegistry::portable(const Path& place) const {
  return (lies_within(place, root_) ? place.lexically_relative(root_) : place).string();
}

Path ExportRegistry::file(const Export& what, std::string_view extension) const {
  const std::string_view format = kFormatNames.at(static_cast<std::size_t>(what.format));
  return folder_ / to_hex(hash_fields({format, portable(what.place)})).append(extension);
}

}  // namespace om::memory
