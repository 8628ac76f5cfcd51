#include "common/store/files/cortex.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <array>

#include "common/base/util/hash.h"
#include "common/base/util/parallel.h"
#include "common/store/files/read_positions.h"
#include "common/store/records/record.h"

namespace om {
namespace {

constexpr std::string_view kExtension = ".json";
constexpr std::size_t kChecksumDigits = 6;  // For each field.

std::string checksum_of(const Memory& memory) {
  const std::array<std::string_view, 5> fields{memory.text, name_of(memory.category), name_of(memory.status),
                                               memory.pinned ? "pinned" : "", memory.project};
  std::string checksum;
  for (const std::string_view field : fields) checksum += to_hex(hash(field)).substr(0, kChecksumDigits);
  return checksum;
}

std::optional<Edit> edit_since(std::string_view old_checksum, const Memory& memory) {
  const std::string checksum = checksum_of(memory);
  if (old_checksum == checksum) return std::nullopt;
  const auto changed = [&](std::size_t field) {
    return old_checksum.size() != checksum.size() ||
           old_checksum.substr(field * kChecksumDigits, kChecksumDigits) !=
               checksum.substr(field * kChecksumDigits, kChecksumDigits);
  };
  Edit edit{.memory = memory.id};
  if (changed(0)) edit.text = memory.text;
  if (changed(1)) edit.category = memory.category;
  if (changed(2)) edit.status = memory.status;
  if (changed(3)) edit.pinned = memory.pinned;
  if (changed(4)) edit.project = memory.project;
  return edit;
}

std::string text_with_checksum(Memory memory) {
  memory.extra.push_back({"seal", fmt::format("\"{}\"", checksum_of(memory))});
  return to_json(memory, json::Layout::kIndented) + '\n';
}

// Returns the digest of each file's Stamp, or nothing if it is missing or not named like a memory's.
std::vector<std::optional<std::uint64_t>> stamps_of_memory_files(const Path& path,
                                                                 const std::vector<std::string>& names) {
  constexpr std::size_t kFilesPerThread = 1000;
  const File folder(path, O_RDONLY | O_DIRECTORY);
  std::vector<std::optional<std::uint64_t>> stamps(names.size());
  in_parallel(names.size(), threads_for(names.size(), kFilesPerThread), [&](std::size_t, std::size_t at) {
    struct stat status {};
    if (names[at].ends_with(kExtension) && ::fstatat(folder.descriptor(), names[at].c_str(), &status, 0) == 0)
      stamps[at] = digest(Stamp::from(status));
  });
  return stamps;
}

}  // namespace

CortexListing list_cortex(const Store& store) {
  CortexListing listing;
  for (const std::string_view category : kCategoryNames) {
    const std::vector<std::string> names = list_directory(store.cortex() / category);
    if (names.empty()) continue;
    const auto stamps = stamps_of_memory_files(store.cortex() / category, names);
    auto place = listing.end();
    for (std::size_t at = 0; at < names.size(); ++at) {
      if (stamps[at])
        place =
            std::next(listing.emplace_hint(place, fmt::format("{}/{}", category, names[at]), *stamps[at]));
    }
  }
  return listing;
}

std::string cortex_name(Category category, std::string_view id) {
  return fmt::format("{}/{}{}", name_of(category), id, kExtension);
}

std::string_view id_in(std::string_view name) {
  name.remove_suffix(kExtension.size());
  return name.substr(name.find('/') + 1);
}

std::optional<MemoryFile> read_memory_file(const Store& store, const std::string& name) {
  auto file = File::open_if_exists(store.cortex() / name);
  if (!file) return std::nullopt;
  const std::uint64_t stamp = digest(file->stamp());
  const std::string text = file->read_rest();
  if (text.find_first_not_of('\0') == std::string::npos) return std::nullopt;
  try {
    json::Document document;
    const json::Value object = parse_or_throw(document, text);
    if (object.is_object() && !object["v"].exists() && !object["seal"].exists()) return std::nullopt;
    if (kind_of(object) != "memory") throw Error(R"("kind" must be "memory")");
    Memory memory = read_memory(object);
    if (memory.id != id_in(name) || !is_memory_id(memory.id)) {
      throw Error(R"("id" must be the file's name, in lower-case letters and digits)");
    }
    if (memory.profile.empty()) memory.profile = kDefaultProfile;
    auto edit = edit_since(object["seal"].str(), memory);
    return MemoryFile{std::move(memory), stamp, std::move(edit)};
  } catch (const Error& error) {
    Problem problem = error.at(file->path().string(), error.problem().line);
    problem.remedy += problem.remedy.empty() ? "" : "; ";
    problem.remedy += "fix the file, or empty it to have om-dream rewrite it";
    throw Error(problem);
  }
}

bool is_cut_short(const Store& store, const std::string& name, const Memory& memory) {
  std::string text = read_file_if_exists(store.cortex() / name).value_or("");
  text.erase(text.find_last_not_of('\0') + 1);
  return name == cortex_name(memory.category, memory.id) && text_with_checksum(memory).starts_with(text);
}

std::uint64_t write_memory_file(const WriteAccess& access, const Memory& memory, Durability durability) {
  const Path path = access.store().cortex() / cortex_name(memory.category, memory.id);
  replace_file(path, text_with_checksum(memory), durability);
  return digest(stamp_of(path).value_or(Stamp{}));
}

}  // namespace om
