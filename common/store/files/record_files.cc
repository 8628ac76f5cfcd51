#include "common/store/files/record_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "common/base/os/draft.h"
#include "common/base/util/parallel.h"
#include "common/base/util/strings.h"
#include "common/store/files/append.h"
#include "common/store/files/sync_links.h"

namespace om {
namespace {

std::vector<std::string> ndjson_files(const Path& folder) {
  std::vector<std::string> names = list_directory(folder);
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(".ndjson"); });
  return names;
}

constexpr std::string_view kGitIgnore = R"(# OneMemory: these stay on this machine. See onememory-sync(7).
/local
/cortex
/working-memory
/export
*.torn
.*.tmp
/.stfolder
/.stversions
.DS_Store)";

constexpr std::string_view kGitAttributes =
    R"(# OneMemory: lines merge by union, and keep their bytes. See onememory-sync(7).
* -text
*.ndjson merge=union
*.rules merge=union
.gitattributes merge=union
.gitignore merge=union
.stignore merge=union)";

constexpr std::string_view kSyncthingIgnore =
    R"(// OneMemory: these stay on this machine. See onememory-sync(7).
/local
/cortex
/working-memory
/export
/.git
(?d)*.torn
(?d).*.tmp
(?d).DS_Store)";

// A line that the user has negated, as in "!/cortex", counts as present.
bool has_line(std::string_view text, std::string_view wanted) {
  return std::ranges::any_of(split(text, '\n'), [&](std::string_view line) {
    line = trim(line);
    consume(line, "!");
    return line == wanted || (line.ends_with('/') && line.substr(0, line.size() - 1) == wanted);
  });
}

// The first of `lines` is a comment, which is added only together with some other missing line.
void add_missing_lines(const Path& path, std::string_view lines) {
  const std::string before = read_file_if_exists(path).value_or("");
  if (contains(before, lines)) return;
  std::vector<std::string_view> missing = split(lines, '\n');
  if (std::all_of(missing.begin() + 1, missing.end(), [&](auto line) { return has_line(before, line); }))
    return;
  std::erase_if(missing, [&](std::string_view line) { return has_line(before, line); });
  const std::string_view gap = before.empty() || before.ends_with('\n') ? "" : "\n";
  replace_file(std::filesystem::weakly_canonical(path),
               before + std::string(gap) + join(missing, "\n") + '\n');
}

}  // namespace

std::vector<std::string> turn_files(const Store& store) {
  constexpr std::size_t kDaysPerThread = 100;
  const std::vector<std::string> days = list_directory(store.hippocampus());
  std::vector<std::vector<std::string>> by_day(days.size());
  in_parallel(days.size(), threads_for(days.size(), kDaysPerThread),
              [&](std::size_t, std::size_t at) { by_day[at] = turn_files(store, days[at]); });
  std::vector<std::string> all;
  for (std::vector<std::string>& names : by_day) std::ranges::move(names, std::back_inserter(all));
  return all;
}

std::vector<std::string> turn_files(const Store& store, const std::string& day) {
  std::vector<std::string> names = ndjson_files(store.hippocampus() / day);
  for (std::string& name : names) name.insert(0, day + '/');
  return names;
}

std::string turn_file(std::string_view day, std::string_view device) {
  return fmt::format("{}/{}.ndjson", day, device);
}

std::vector<std::string> journal_files(const Store& store) { return ndjson_files(store.journal()); }

void append_to_journal(const WriteAccess& access, std::string_view lines) {
  if (lines.empty()) return;
  const Path file = access.store().journal() / (access.device() + ".ndjson");
  link_before_append(access, file);
  append_lines(file, lines);
}

void revise_file(const WriteAccess& /*access*/, const Path& path,
                 const std::function<std::optional<std::string>(std::string_view)>& revise) {
  while (auto file = File::open_if_exists(path)) {
    const Stamp stamp = file->stamp();
    const std::optional<std::string> revised = revise(file->read_rest());
    if (!revised) return;
    const Path target = std::filesystem::weakly_canonical(path);
    Draft draft(target);
    draft.file().write(*revised);
    // Sync now, so that as little time as possible passes between the check below and the rename.
    draft.file().sync();
    if (stamp_of(target) != stamp) continue;
    draft.commit(Durability::kCache);
    return sync_directory(target.parent_path());
  }
}

void write_ignore_files(const Store& store) {
  try {
    add_missing_lines(store.root() / ".gitignore", kGitIgnore);
    add_missing_lines(store.root() / ".gitattributes", kGitAttributes);
    add_missing_lines(store.root() / ".stignore", kSyncthingIgnore);
  } catch (const SystemError&) {
    return;  // This failure must not prevent storing turns. The next writer tries again.
  }
}

}  // namespace om
