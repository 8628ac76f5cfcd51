#include "common/memory/export/exports.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_set>

#include "common/base/text/words.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/memory/export/audience.h"
#include "common/memory/export/block.h"
#include "common/memory/export/markdown.h"
#include "common/search/query/recall.h"
#include "common/store/files/drafts.h"
#include "common/store/files/tombstones.h"

namespace om::memory {
namespace {

using Format = Export::Format;
using Files = std::map<std::string, std::string>;  // By name. An empty one is not to exist.

constexpr std::array<std::string_view, 4> kFormatNames{"markdown", "json", "instructions", "block"};
constexpr std::string_view kMarkdownNotice =
    "<!-- Written by om-export, which replaces this file. To change a memory, use om-edit. -->\n";

// What the folder is to hold. Of an export without memories, all the names that the format has.
Files files_of(Format format, const Exported& exported) {
  Files files;
  if (format == Format::kInstructions) files["instructions.txt"] = exported.instructions.text;
  if (format == Format::kJson) {
    std::string& lines = files["memories.ndjson"];
    for (const Memory& memory : exported.memories) lines.append(to_json(memory)).append("\n");
  }
  if (format != Format::kMarkdown) return files;
  for (const std::string_view name : kCategoryNames) {
    const std::string list = markdown_list(parse_category(name), exported.memories);
    files[markdown_file(parse_category(name))] = list.empty() ? "" : std::string(kMarkdownNotice) + list;
  }
  return files;
}

// By how it starts. An empty file loses nothing.
bool is_ours(const Path& path) {
  const auto file = File::open_if_exists(path);
  const std::string start = file ? file->read_at(0, 64) : "";
  return file && (start.empty() || starts_as_export(start));
}

std::vector<Path> write_files(const Path& folder, const Files& files) {
  for (const auto& [name, text] : files) {
    if (text.empty() || !stamp_of(folder / name) || is_ours(folder / name)) continue;
    throw Error({.file = (folder / name).string(),
                 .cause = "om-export did not write this file, and will not replace it",
                 .remedy = "move it away, or name another --output-dir"});
  }
  std::vector<Path> changed;
  for (const auto& [name, text] : files) {
    const Path path = folder / name;
    remove_drafts(folder, name);
    if (text.empty() ? !is_ours(path) : read_file_if_exists(path) == text) continue;
    text.empty() ? remove_file(path) : replace_file(path, text);
    changed.push_back(path);
  }
  return changed;
}

// What makes a memory news. More evidence does not.
std::string gist_of(const Memory& memory) {
  return to_hex(hash_fields(
             {memory.id, memory.text, name_of(memory.category), name_of(memory.status), memory.project})) +
         (memory.pinned ? "+" : "");
}

using Gists = std::unordered_set<std::string>;

// Those that are `spared` stay although they are excluded.
std::vector<Memory> memories_for(const Export& what, search::Recall& recall, const Gists& spared) {
  std::vector<Memory> memories = recall.read([&](const search::SearchContext& shelves) {
    std::vector<Memory> found;
    for (const index::Doc doc :
         shelves.memories.table().visible_with(facet_term(index::Facet::kProfile, what.profile))) {
      auto memory = shelves.memories.load(doc);
      if (!memory) continue;
      // JSON has every memory as it is stored: fading, written down, would become an archiving.
      if (what.format != Format::kJson) {
        if (memory->status == Status::kSuggested) continue;
        shelves.fading.apply(*memory);
        if (shelves.excluded.has(*memory) && !spared.contains(gist_of(*memory)))
          memory->status = Status::kArchived;
        if (!what.inactive_too && memory->status != Status::kActive) continue;
      }
      found.push_back(std::move(*memory));
    }
    return found;
  });
  std::ranges::sort(memories, {}, [](const Memory& memory) { return std::tie(memory.created, memory.id); });
  return memories;
}

Exported gather(const Export& what, search::Recall& recall, const Gists& spared = {}) {
  Exported exported{.memories = memories_for(what, recall, spared)};
  if (what.format == Format::kBlock) {
    const bool is_shared = may_be_committed(what.place);
    // Through a link it is another repository that would publish it.
    const Project project =
        project_at((is_shared ? std::filesystem::weakly_canonical(what.place) : what.place).parent_path());
    if (is_shared) {
      const extract::Rulebook rules = extract::Rulebook::of(recall.store());
      std::erase_if(exported.memories, [&](const Memory& memory) {
        return !project.owns(memory) || is_personal(memory, rules);
      });
    }
    exported.instructions = fit_instructions(exported.memories, {what.characters, true, project});
  } else if (what.format == Format::kInstructions) {
    exported.instructions = fit_instructions(exported.memories, {what.characters});
  }
  return exported;
}

// Returns the files that changed.
std::vector<Path> put_in_place(const Export& what, const Exported& exported) {
  if (what.format != Format::kBlock) return write_files(what.place, files_of(what.format, exported));
  if (write_block(what.place, exported.instructions.text)) return {what.place};
  return {};
}

// Where this store has never exported to, an export is another store's, and may be the only copy of it.
void refuse_to_replace_another(const Export& what, const Exported& exported) {
  for (const auto& [name, text] : files_of(what.format, exported)) {
    const Path path = what.place / name;
    if (!is_ours(path)) continue;
    if (const std::string there = read_file(path); there.empty() || there == text) continue;
    throw Error({.file = path.string(),
                 .cause = "this store has no note of writing this export, and will not replace it",
                 .remedy = what.format == Format::kJson
                               ? "to take its memories in, pipe it into om-score; then move it away, or name "
                                 "another --output-dir"
                               : "move it away, or name another --output-dir"});
  }
}

bool lies_within(const Path& place, const Path& root) {
  const Path inside = place.lexically_relative(root);
  return !inside.empty() && *inside.begin() != "..";
}

// For each export, "<key>.json" says what it is and "<key>.seen" has the gist of each of its memories.
class Register {
 public:
  explicit Register(const Store& store)
      : lock_(Lock::acquire(store.lock_file("export"))),
        root_(std::filesystem::canonical(store.root())),
        folder_(folder_in(store)) {}

  static Path folder_in(const Store& store) { return store.local() / "exports"; }

  bool has(const Export& what) const { return stamp_of(file(what, ".json")).has_value(); }

  void enter(const Export& what) const {
    json::Writer out;
    out.begin_object().field("format", kFormatNames.at(static_cast<std::size_t>(what.format)));
    out.field("place", portable(what.place)).field("profile", what.profile);
    out.field("all", what.inactive_too).field("characters", what.characters).end_object();
    save(file(what, ".json"), out.take());
  }

  void strike(const Export& what) const {
    remove_file(file(what, ".seen"));
    remove_file(file(what, ".json"));
  }

  std::vector<Export> all() const {
    std::vector<Export> exports;
    for (const std::string& name : list_directory(folder_)) {
      if (!name.ends_with(".json")) continue;
      const json::Document document(read_file(folder_ / name));
      const json::Value entry = document.root();
      const auto format = std::ranges::find(kFormatNames, entry["format"].str());
      if (format == kFormatNames.end()) continue;
      exports.push_back({static_cast<Format>(format - kFormatNames.begin()), root_ / entry["place"].str(),
                         std::string(entry["profile"].str()), entry["all"].is_true(),
                         static_cast<std::size_t>(entry["characters"].integer().value_or(0))});
    }
    return exports;
  }

  Gists seen(const Export& what) const {
    const std::string lines = read_file_if_exists(file(what, ".seen")).value_or("");
    Gists gists;
    for (const std::string_view line : split(lines, '\n')) gists.emplace(line);
    return gists;
  }

  void set_seen(const Export& what, const std::vector<std::string>& gists) const {
    save(file(what, ".seen"), join(gists, "\n"));
  }

 private:
  static void save(const Path& path, const std::string& text) {
    if (read_file_if_exists(path) != text) replace_file(path, text);
  }

  // A copy of the store must not go on writing into the original.
  std::string portable(const Path& place) const {
    return (lies_within(place, root_) ? place.lexically_relative(root_) : place).string();
  }

  Path file(const Export& what, std::string_view extension) const {
    const std::string_view format = kFormatNames.at(static_cast<std::size_t>(what.format));
    return folder_ / to_hex(hash_fields({format, portable(what.place)})).append(extension);
  }

  Lock lock_;
  Path root_;
  Path folder_;
};

bool still_exists(const Export& what) {
  if (what.format == Format::kBlock) return has_block(what.place);
  return std::ranges::any_of(files_of(what.format, {}),
                             [&](const auto& file) { return is_ours(what.place / file.first); });
}

// Then every project counts as excluded.
bool is_in_doubt(const Store& store) {
  try {
    const Exclusions accepts_them{Config(store.config())};
    return false;
  } catch (const Error&) {
    return true;
  }
}

void write_again(const Export& what, const Register& known, search::Recall& recall) {
  const Gists seen = known.seen(what);
  std::vector<std::string> gists;
  const Exported exported = gather(what, recall, is_in_doubt(recall.store()) ? seen : Gists());
  put_in_place(what, exported);
  for (const Memory& memory : exported.memories) {
    if (std::string gist = gist_of(memory); seen.contains(gist)) gists.push_back(std::move(gist));
  }
  known.set_seen(what, gists);
}

// They are left from before local/ was lost, or came with a backup.
void delete_unknown_exports(const Path& top, const std::set<std::pair<Path, Format>>& known) {
  if (!stamp_of(top)) return;
  std::vector<Path> folders{std::filesystem::canonical(top)};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folders.front())) {
    if (entry.is_directory() && !entry.is_symlink()) folders.push_back(entry.path());
  }
  for (const Path& folder : folders) {
    for (const Format format : {Format::kMarkdown, Format::kJson, Format::kInstructions}) {
      if (!known.contains({folder, format})) write_files(folder, files_of(format, {}));
    }
  }
}

std::optional<Register> register_if_writable(const Store& store, Diagnostics& diagnostics) {
  try {
    return Register(store);
  } catch (const SystemError& error) {
    if (!error.is_denial()) throw;
    diagnostics.warning({.file = store.root().string(),
                         .cause = "the store is read-only, so om-edit forget will not know of this export"});
    return std::nullopt;
  }
}

}  // namespace

bool starts_as_export(std::string_view text) {
  return text.starts_with("<!-- Written by om-export") || text.starts_with("<onememory>") ||
         text.starts_with(R"({"v":1,"kind":"memory")");
}

std::string profile_file_name(const std::string& profile) {
  return is_memory_id(profile) ? profile : to_hex(hash(profile));
}

void write_export(const Store& store, const Config& config, Export what, Diagnostics& diagnostics,
                  const std::function<void(const Exported&)>& show) {
  // A setting in doubt would empty it of every project.
  if (what.format != Format::kJson) const Exclusions accepts_them(config);

  // One name for each place, but a link to the block's file stays: it tells which project is meant.
  const Path given = std::filesystem::absolute(what.place);
  what.place = what.format == Format::kBlock
                   ? std::filesystem::weakly_canonical(given.parent_path()) / given.filename()
                   : std::filesystem::weakly_canonical(given);
  if (what.format != Format::kBlock && !what.place.has_filename()) what.place = what.place.parent_path();

  search::Recall recall(store, config, diagnostics);
  Exported exported;
  if (what.is_printed && stamp_of(store.root()) && ::access(store.root().c_str(), W_OK) != 0) {
    exported = gather(what, recall);
    exported.news = exported.memories;
    return show(exported);
  }
  std::vector<std::string> gists;
  {
    const std::optional<Register> known = register_if_writable(store, diagnostics);
    exported = gather(what, recall);
    const bool is_new = !known || !known->has(what);
    if (is_new && !lies_within(what.place, std::filesystem::weakly_canonical(store.root())))
      refuse_to_replace_another(what, exported);
    // Entered first, so that no kill leaves an export that forgetting cannot find.
    if (known) known->enter(what);
    try {
      exported.changed = put_in_place(what, exported);
    } catch (const Error&) {
      if (known && is_new && (what.format == Format::kBlock || !still_exists(what))) known->strike(what);
      throw;
    }
    const auto seen = known ? known->seen(what) : Gists();
    for (const Memory& memory : exported.memories) {
      if (!seen.contains(gists.emplace_back(gist_of(memory)))) exported.news.push_back(memory);
    }
    if (!known) return show(exported);
  }
  show(exported);  // Without the lock: a pager may hold it up for hours.
  Register(store).set_seen(what, gists);
}

void purge_exports(const Store& store, const Config& config, Diagnostics& diagnostics) {
  const Tombstones tombstones(store);
  const Path done = purged_exports_file(store);
  const std::string fingerprint = to_hex(tombstones.fingerprint());
  if (tombstones.empty() || read_file_if_exists(done) == fingerprint) return;

  const Register known(store);
  search::Recall recall(store, config, diagnostics);
  std::set<std::pair<Path, Format>> places;
  bool failed = false;
  for (const Export& what : known.all()) {
    places.emplace(what.place, what.format);
    try {
      if (still_exists(what)) {
        write_again(what, known, recall);
        continue;
      }
      // It stays on the register, as its disk may come back. A killed export may have left a draft.
      known.set_seen(what, {});
      if (what.format == Format::kBlock) {
        remove_drafts(what.place.parent_path(), what.place.filename().string());
      } else {
        write_files(what.place, files_of(what.format, {}));
      }
    } catch (const Error& error) {
      Problem problem = error.problem();
      problem.cause += "; this export may still hold what was forgotten";
      diagnostics.error(problem);
      failed = true;
    }
  }
  delete_unknown_exports(store.exports(), places);
  if (!failed) replace_file(done, fingerprint);
}

void purge_blocks(const Store& store, const Config& config, std::span<const Change> changes,
                  Diagnostics& diagnostics) {
  const auto hides = [](const Change& change) { return change.memory.status != Status::kActive; };
  if (std::ranges::none_of(changes, hides) || !stamp_of(Register::folder_in(store))) return;
  const Register known(store);
  search::Recall recall(store, config, diagnostics);
  for (const Export& what : known.all()) {
    try {
      if (what.format != Format::kBlock || !still_exists(what)) continue;
      const std::string text = flatten(read_file(what.place));
      const auto is_there = [&](const Change& change) {
        return hides(change) && contains(text, flatten(extract::statement_of(change.memory)));
      };
      if (std::ranges::any_of(changes, is_there)) write_again(what, known, recall);
    } catch (const Error& error) {
      Problem problem = error.problem();
      problem.cause += "; this export may still hold what was archived";
      diagnostics.error(problem);
    }
  }
}

}  // namespace om::memory
