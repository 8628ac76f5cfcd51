#include "common/store/uses.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "common/base/strings.h"
#include "common/json/document.h"
#include "common/os/files.h"
#include "common/records/memory.h"

namespace om {
namespace {

Path noted_file(const Store& store) { return store.local() / "uses"; }
Path uses_folder(const Store& store) { return store.amygdala() / "uses"; }

void add_use(Uses& uses, std::string_view id, std::int64_t count, std::string_view time) {
  const auto last = parse_time(time);
  if (!last || !is_memory_id(id) || count < 1) return;
  Use& use = uses[std::string(id)];
  use.count += static_cast<std::uint64_t>(count);
  use.last = std::max(use.last, *last);
}

void add_saved(Uses& uses, const Path& file) {
  const json::Document document(read_file_if_exists(file).value_or(""));
  for (const auto [id, use] : document.root()["uses"].members()) {
    add_use(uses, id, use["count"].integer().value_or(0), use["last"].str());
  }
}

void add_noted(Uses& uses, std::string_view noted) {
  for (const std::string_view line : split(noted, '\n')) {
    if (const auto words = split(line, ' '); words.size() == 2) add_use(uses, words[0], 1, words[1]);
  }
}

}  // namespace

void note_uses(const Store& store, std::span<const std::string> ids, Time time) {
  if (ids.empty()) return;
  std::string lines;
  for (const std::string& id : ids) lines += fmt::format("{} {}\n", id, format_time(time));
  try {
    File(noted_file(store), O_WRONLY | O_CREAT | O_APPEND).write(lines);
  } catch (const SystemError&) {
    return;
  }
}

Uses load_uses(const Store& store) {
  Uses uses;
  for (const std::string& name : list_directory(uses_folder(store)))
    add_saved(uses, uses_folder(store) / name);
  add_noted(uses, read_file_if_exists(noted_file(store)).value_or(""));
  return uses;
}

void save_noted_uses(const WriteAccess& access) {
  const auto noted = read_file_if_exists(noted_file(access.store()));
  if (!noted) return;
  const Path file = uses_folder(access.store()) / (access.device() + ".json");
  Uses uses;
  add_saved(uses, file);
  add_noted(uses, *noted);

  json::Writer out;
  out.begin_object().field("v", kFormatVersion).key("uses").begin_object();
  for (const auto& [id, use] : uses) {
    out.key(id).begin_object().field("count", use.count).field("last", format_time(use.last)).end_object();
  }
  replace_file(file, out.end_object().end_object().take() + '\n');
  remove_file(noted_file(access.store()));
}

}  // namespace om
