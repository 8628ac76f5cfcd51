#include "common/memory/export/export_files.h"

#include <algorithm>

#include "common/base/util/hash.h"
#include "common/memory/export/block.h"
#include "common/memory/export/markdown.h"
#include "common/memory/export/sharing.h"
#include "common/store/files/drafts.h"

namespace om::memory {
namespace {

using Format = Export::Format;

constexpr std::string_view kMarkdownNotice =
    "<!-- Written by om-export, which replaces this file. To change a memory, use om-edit. -->\n";

std::vector<Memory> memories_for(const Export& what, search::Recall& recall, const Digests& spared) {
  std::vector<Memory> memories = recall.read([&](const search::SearchContext& context) {
    std::vector<Memory> found;
    for (const index::Doc doc :
         context.memories.table().visible_with(facet_term(index::Facet::kProfile, what.profile))) {
      auto memory = context.memories.load(doc);
      if (!memory) continue;
      // JSON exports memories exactly as stored. A faded memory written as archived would stay archived after
      // an import.
      if (what.format != Format::kJson) {
        if (memory->status == Status::kSuggested) continue;
        context.fading.apply(*memory);
        if (context.excluded.has(*memory) && !spared.contains(export_digest(*memory)))
          memory->status = Status::kArchived;
        if (!what.include_inactive && memory->status != Status::kActive) continue;
      }
      found.push_back(std::move(*memory));
    }
    return found;
  });
  std::ranges::sort(memories, {}, [](const Memory& memory) { return std::tie(memory.created, memory.id); });
  return memories;
}

}  // namespace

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

std::string export_digest(const Memory& memory) {
  return to_hex(hash_fields(
             {memory.id, memory.text, name_of(memory.category), name_of(memory.status), memory.project})) +
         (memory.pinned ? "+" : "");
}

Exported gather(const Export& what, search::Recall& recall, const Digests& spared) {
  Exported exported{.memories = memories_for(what, recall, spared)};
  if (what.format == Format::kBlock) {
    const bool is_shared = may_be_committed(what.place);
    // If the file is a link, the repository of its target is the one that would publish it.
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

std::vector<Path> write_exported(const Export& what, const Exported& exported) {
  if (what.format != Format::kBlock) return write_files(what.place, files_of(what.format, exported));
  if (write_block(what.place, exported.instructions.text)) return {what.place};
  return {};
}

bool still_exists(const Export& what) {
  if (what.format == Format::kBlock) return has_block(what.place);
  return std::ranges::any_of(files_of(what.format, {}),
                             [&](const auto& file) { return is_ours(what.place / file.first); });
}

bool starts_as_export(std::string_view text) {
  return text.starts_with("<!-- Written by om-export") || text.starts_with("<onememory>") ||
         text.starts_with(R"({"v":1,"kind":"memory")");
}

}  // namespace om::memory
