#include "common/memory/export/markdown.h"

#include <fmt/core.h>

#include <map>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/filter.h"
#include "common/search/query/snippet.h"
#include "common/store/records/assistant_written.h"

namespace om::memory {
namespace {

struct Chapter {
  std::string_view file;
  std::string_view title;
};

// In the order of Category.
constexpr std::array<Chapter, kCategoryNames.size()> kChapters{{{"identity", "Identity"},
                                                                {"preferences", "Preferences"},
                                                                {"knowledge", "Knowledge"},
                                                                {"learnings", "Learnings"},
                                                                {"project_context", "Project context"},
                                                                {"gotchas", "Gotchas"},
                                                                {"workflows", "Workflows"}}};

const Chapter& chapter_of(Category category) { return kChapters.at(static_cast<std::size_t>(category)); }

std::string list_item(const Memory& memory) {
  std::string notes =
      format_date(memory.updated.value_or(Time())) + ", " + markdown_text(search::sources_of(memory));
  if (memory.pinned) notes += ", pinned";
  if (memory.status != Status::kActive) notes.append(", ").append(name_of(memory.status));
  return fmt::format("- {}{} ({}, `{}`)\n", markdown_text(memory.text), assistant_note(memory), notes,
                     memory.id);
}

}  // namespace

std::string markdown_text(std::string_view text) {
  const std::string line = squeeze(printable_line(text));
  const std::size_t after_number = line.find_first_not_of("0123456789");
  std::string escaped;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    const char before = at == 0 ? ' ' : line[at - 1];
    const char after = at + 1 == line.size() ? ' ' : line[at + 1];
    // Use entities here, because not every Markdown dialect accepts a backslash before these.
    if (c == '<' || c == '>' || c == '&') {
      escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (c == '@' && !is_alnum(before)) {
      escaped += "&#64;";
      continue;
    }
    const bool opens_block =
        at == 0 ? contains("+-=", {&c, 1}) : at == after_number && contains(".)", {&c, 1});
    const bool marks_up = contains("\\`*[]~|$", {&c, 1}) || (c == '#' && !is_alnum(before)) ||
                          (c == '_' && !(is_alnum(before) && is_alnum(after)));
    if (marks_up || (opens_block && (at == 0 || after == ' '))) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string markdown_file(Category category) { return std::string(chapter_of(category).file) + ".md"; }

std::string markdown_list(Category category, std::span<const Memory> memories) {
  std::map<std::string_view, std::string> by_project;
  for (const Memory& memory : memories) {
    if (memory.category == category)
      by_project[memory.repo.empty() ? memory.project : memory.repo] += list_item(memory);
  }
  if (by_project.empty()) return "";
  std::string text = fmt::format("# {}\n", chapter_of(category).title);
  for (const auto& [project, items] : by_project) {
    if (!project.empty()) text += fmt::format("\n## {}\n", markdown_text(project));
    text.append("\n").append(items);
  }
  return text;
}

}  // namespace om::memory
