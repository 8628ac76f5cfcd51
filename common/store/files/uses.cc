#include "common/store/files/uses.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "common/base/json/document.h"
#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/store/files/damage.h"
#include "common/store/records/memory.h"

namespace om {
namespace {

Path pending_uses_file(const Store& store) { return store.local() / "uses"; }
Path uses_folder(const Store& store) { return store.amygdala() / "uses"; }

bool add_use(Uses& uses, std::string_view id, std::int64_t count, std::optional<Time> last) {
  if (!last || !is_memory_id(id) || count < 1) return false;
  Use& use = uses[std::string(id)];
  use.count += static_cast<std::uint64_t>(count);
  use.last = std::max(use.last, *last);
  return true;
}

// Returns whether all members were valid.
bool add_members(Uses& uses, json::Value object) {
  bool is_valid = object.is_object();
  for (const auto [id, use] : object.members())
    is_valid &= add_use(uses, id, use["count"].integer().value_or(0), parse_time(use["last"].str()));
  return is_valid;
}

// Returns whether `text` was valid. If it was not, recovers the entries that can be parsed one by one.
bool add_saved(Uses& uses, std::string_view text) {
  json::Document document(text);
  if (const json::Value all = document.root()["uses"]; all.is_object()) return add_members(uses, all);
  constexpr std::string_view kAfterId = R"(":{"count":)";
  for (auto at = text.find(kAfterId, 1); at != std::string_view::npos; at = text.find(kAfterId, at + 1)) {
    const std::string_view entry = text.substr(std::min(text.rfind('"', at - 1), at));
    add_members(uses, document.parse(fmt::format("{{{}}}}}", entry.substr(0, entry.find('}')))));
  }
  return false;
}

// Skips uses that are not newer than `saved`: they were counted by a dream that was killed before it deleted
// local/uses.
void add_pending(Uses& uses, std::string_view noted, const Uses& saved = {}) {
  for (const std::string_view line : split(noted, '\n')) {
    const auto words = split(line, ' ');
    if (words.size() != 2) continue;
    const auto time = parse_time(words[1]);
    if (const auto known = saved.find(words[0]); known == saved.end() || time > known->second.last)
      add_use(uses, words[0], 1, time);
  }
}

}  // namespace

void note_uses(const Store& store, std::span<const std::string> ids, Time time) {
  if (ids.empty()) return;
  std::string lines;
  // The newline comes before each entry, so that an entry truncated by a crash cannot damage the next.
  for (const std::string& id : ids) lines += fmt::format("\n{} {}", id, format_time(time));
  try {
    File(pending_uses_file(store), O_WRONLY | O_CREAT | O_APPEND).write(lines);
  } catch (const SystemError&) {
    return;
  }
}

Uses load_uses(const Store& store) {
  Uses uses;
  for (const std::string& name : list_directory(uses_folder(store))) {
    const std::string text = read_file_if_exists(uses_folder(store) / name).value_or("");
    if (!has_newer_format(text)) add_saved(uses, text);
  }
  add_pending(uses, read_file_if_exists(pending_uses_file(store)).value_or(""));
  return uses;
}

bool is_valid_uses_file(std::string_view text) {
  Uses uses;
  return add_saved(uses, text);
}

std::optional<Problem> save_noted_uses(const WriteAccess& access) {
  const auto noted = read_file_if_exists(pending_uses_file(access.store()));
  if (!noted) return std::nullopt;
  const Path file = uses_folder(access.store()) / (access.device() + ".json");
  const auto text = read_file_if_exists(file);
  if (text && has_newer_format(*text)) return newer_format_in(file);
  Uses saved;
  const bool was_valid = !text || add_saved(saved, *text);
  Uses uses = saved;
  add_pending(uses, *noted, saved);

  json::Writer out;
  out.begin_object().field("v", kFormatVersion).key("uses").begin_object();
  for (const auto& [id, use] : uses) {
    out.key(id).begin_object().field("count", use.count).field("last", format_time(use.last)).end_object();
  }
  replace_file(file, out.end_object().end_object().take() + '\n');
  remove_file(pending_uses_file(access.store()));
  if (was_valid) return std::nullopt;
  return Problem{.file = file,
                 .cause = "was damaged; it has been rewritten with the counts that could be read"};
}

}  // namespace om
