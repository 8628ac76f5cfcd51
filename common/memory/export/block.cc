#include "common/memory/export/block.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <optional>

#include "common/base/os/draft.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/store/files/drafts.h"

namespace om::memory {
namespace {

constexpr std::string_view kBeginMarker = "<!-- onememory:begin -->";
constexpr std::string_view kEndMarker = "<!-- onememory:end -->";

// The byte range between the two marker lines.
struct Inside {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// Returns the code fence that starts the line (three or more backticks or tildes), or "".
std::string_view fence_of(std::string_view line) {
  if (!line.starts_with("```") && !line.starts_with("~~~")) return "";
  const std::string_view fence = line.substr(0, line.find_first_not_of(line.front()));
  return line.front() == '`' && contains(line.substr(fence.size()), "`") ? "" : fence;
}

// Markers inside a fenced code block are ignored.
std::optional<Inside> find_block(std::string_view text, const Path& file) {
  const auto refuse = [&](std::uint64_t line, std::string cause, std::string remedy) {
    throw Error({file.string(), line, std::move(cause) + "; the file is left as it is", std::move(remedy)});
  };
  const std::string pair = fmt::format("leave one {} and then one {}, or neither", kBeginMarker, kEndMarker);
  if (contains(text, {"\0", 1})) refuse(0, "this is not UTF-8 text", "save it as UTF-8");

  std::optional<Inside> inside;
  std::string_view fence;
  std::uint64_t number = 0;
  std::uint64_t opened_at = 0;
  for (const std::string_view whole : split(text, '\n')) {
    std::string_view line = whole;
    if (++number == 1) consume(line, kByteOrderMark);
    line = trim(line);
    const auto offset = static_cast<std::size_t>(whole.data() - text.data());
    const bool in_block = inside && inside->end == 0;
    if (!fence.empty()) {
      if (line.starts_with(fence) && fence_of(line) == line) fence = "";
    } else if (line == kBeginMarker) {
      if (inside) refuse(number, "a second block begins here", pair);
      inside = Inside{offset + whole.size() + 1};
      opened_at = number;
    } else if (line == kEndMarker) {
      if (!in_block) refuse(number, "a block ends here that has not begun", pair);
      inside->end = offset;
    } else if (!in_block && !fence_of(line).empty()) {
      fence = fence_of(line);
      opened_at = number;
    }
  }
  if (inside && inside->end == 0) refuse(opened_at, "the block that begins here has no end", pair);
  if (!inside && !fence.empty())
    refuse(opened_at, "the code fence that begins here is not closed, so the block would be inside it",
           "close the fence");
  return inside;
}

std::string with_newlines(std::string_view text, std::string_view newline) {
  return join(split(text, '\n'), newline);
}

// Rewrites the file in place. An atomic rename would break its hard links.
void overwrite(const Path& path, std::string_view contents) {
  File file(path, O_RDWR);
  const std::string before = file.read_rest();
  const auto fill = [&](std::string_view text) {
    file.seek(0);
    file.write(text);
    file.truncate(text.size());
    file.sync();
  };
  try {
    fill(contents);
  } catch (const SystemError&) {
    fill(before);  // The old contents still fit, even on a full disk.
    throw;
  }
}

// Like replace_file(), but the file keeps its mode at all times.
void replace_keeping_mode(const Path& path, std::string_view contents) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return replace_file(path, contents);
  if (::access(path.c_str(), W_OK) != 0) throw SystemError(path, "write");
  if (status.st_nlink > 1) return overwrite(path, contents);
  Draft draft(path);
  draft.file().write(contents);
  draft.keep_mode();
  draft.commit();
}

}  // namespace

bool has_block(const Path& file) {
  return find_block(read_file_if_exists(file).value_or(""), file).has_value();
}

bool write_block(const Path& file, std::string_view body) {
  if (std::filesystem::is_symlink(file) && !stamp_of(file))
    throw Error(
        {.file = file.string(), .cause = "the link's target does not exist", .remedy = "create its target"});
  const Path target = std::filesystem::weakly_canonical(file);
  if (!stamp_of(target.parent_path()))
    throw Error({.file = file.string(), .cause = "its folder does not exist", .remedy = "check the path"});
  if (stamp_of(target) && !std::filesystem::is_regular_file(target))
    throw Error(
        {.file = file.string(), .cause = "this is not a file", .remedy = "name one, such as AGENTS.md"});
  remove_drafts(target.parent_path(), target.filename().string());

  const std::string before = read_file_if_exists(target).value_or("");
  const std::string_view newline = contains(before, "\r\n") ? "\r\n" : "\n";
  std::string after = before;
  if (const auto inside = find_block(before, file)) {
    after.replace(inside->begin, inside->end - inside->begin, with_newlines(body, newline));
  } else {
    const std::string_view gap = before.empty() ? "" : before.ends_with('\n') ? "\n" : "\n\n";
    after += with_newlines(fmt::format("{}{}\n{}{}\n", gap, kBeginMarker, body, kEndMarker), newline);
  }
  if (after == before) return false;
  replace_keeping_mode(target, after);
  return true;
}

}  // namespace om::memory
