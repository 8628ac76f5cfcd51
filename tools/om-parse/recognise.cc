#include "tools/om-parse/recognise.h"

#include <fmt/core.h>

#include "common/base/util/limits.h"
#include "tools/om-parse/database.h"
#include "tools/om-parse/entries.h"
#include "tools/om-parse/text.h"

namespace om::parse {
namespace {

constexpr std::size_t kHeadBytes = 8 * kKiB;
constexpr std::size_t kMostEntriesTried = 1000;
constexpr std::uint64_t kMostBytesTried = 16 * kMiB;
constexpr const char* kSourcesHint =
    "onememory-sources(7) lists the formats; if it is one of them, say which with --source NAME";

using Sources = std::vector<const Source*>;

Sources candidates(const Source* expected, std::string_view path, std::string_view head) {
  if (expected != nullptr) return {expected};
  Sources sources;
  for (const Source* source : all_sources()) {
    if (source->claims == nullptr || source->claims(path, head)) sources.push_back(source);
  }
  return sources;
}

Recognition unknown(std::string cause, std::string remedy, bool is_near_miss = false) {
  return {.problem = {.cause = std::move(cause), .remedy = std::move(remedy)}, .is_near_miss = is_near_miss};
}

std::optional<Recognition> identify_entry(json::Value entry) {
  // The reading may be limited to one source, in a folder that also holds the files of others.
  for (const Source* source : all_sources()) {
    if (source->json.recognises != nullptr && source->json.recognises(entry))
      return unknown(fmt::format("this is in a format of {}", source->name),
                     "name the file without --source");
  }
  if (entry["data_files"].exists()) {
    Recognition result =
        unknown("this is the manifest of a Claude export, which holds links and no chats",
                "download the zip files that it lists, such as conversations-000.zip, and name those", true);
    result.is_manifest = true;
    return result;
  }
  if (entry["sessionID"]) {
    return unknown("this is one piece of an OpenCode session", "name the whole storage folder");
  }
  if (first_of(entry, {"email", "email_address", "prompt_template"})) {
    return unknown("this looks like a part of an export that holds no chats",
                   "name the export's zip file or folder");
  }
  if (entry["display"] && entry["timestamp"] && entry["project"]) {
    return unknown("this is Claude Code's list of past prompts, not a transcript",
                   "run om-parse with no path, or name the projects folder beside it");
  }
  if (entry["user"].is_string() || is_one_of(entry["kind"].str(), {"turn", "memory", "checkpoint"})) {
    return unknown("this holds OneMemory's own records, which need no parsing", "give it to om-score");
  }
  return std::nullopt;
}

Recognition describe_entry(json::Value entry) {
  std::optional<Recognition> result = identify_entry(entry);
  if (!result) return unknown("JSON, but of no known format", kSourcesHint);
  result->is_identified = true;
  return *result;
}

Recognition describe_text(std::string_view head, std::string_view path) {
  const std::string lower = to_lower(trim(head));
  if (starts_with_any(lower, {"<!doctype html", "<html"})) {
    // The page's first megabytes are styles, so its name may be all there is to go by.
    const std::string name = to_lower(path);
    if (contains(name, "takeout") || contains(name_in(name), "activity") || contains(lower, "my activity") ||
        contains(lower, "mdl-")) {
      return unknown(
          "this looks like a Google Takeout in HTML, and only its JSON form can be read",
          "export again at takeout.google.com: My Activity, Gemini Apps, and under "
          "\"Multiple formats\" choose JSON",
          contains(name, "gemini") || starts_with_any(name_in(name), {"myactivity", "my activity"}));
    }
    return unknown("this is an HTML page, not a transcript",
                   "name the export's zip file or its conversations.json; ask Google Takeout for JSON");
  }
  if (head.size() > 262 && head.substr(257, 5) == "ustar") {
    return unknown("this is a tar archive", "unpack it, and name the folder");
  }
  if (head.find('\0') != std::string_view::npos || head.starts_with("%PDF")) {
    return unknown("binary data of no known format, or UTF-16 text without a byte order mark",
                   "save text as UTF-8; onememory-sources(7) lists the formats");
  }
  return unknown("plain text of no known format", "to import it as a list of memories, add --source notes");
}

// Passes the first entries to each source, until one recognises them.
Recognition try_entries(Input& input, const Sources& sources, bool named) {
  struct GiveUp {};
  Recognition result{.is_empty = true};
  const Source* resembled = nullptr;
  std::size_t tried = 0;
  const auto count_one = [&] {
    result.is_empty = false;
    if (++tried > kMostEntriesTried || (tried > 2 && input.offset() > kMostBytesTried)) throw GiveUp();
  };
  try {
    Entries entries(input, [&](Damage, const Problem& problem) {
      if (tried == 0)
        result.problem = {.line = problem.line, .cause = problem.cause, .remedy = problem.remedy};
      count_one();
    });
    bool described = false;
    while (const json::Value entry = entries.next_outline()) {
      for (const Source* source : sources) {
        if (source->json.recognises != nullptr && source->json.recognises(entry)) {
          return {.source = source, .is_json = true};
        }
        if (named && source->resembles != nullptr && source->resembles(entry)) resembled = source;
      }
      if (!described) result = describe_entry(entry);
      described = true;
      count_one();
    }
    // The file holds only an unfinished first line. A live log may still grow, but a named file is damaged.
    if (result.is_empty && named && entries.by_lines()) {
      result = unknown("the file ends before its JSON does, or is damaged", "copy or download it again");
    }
  } catch (const GiveUp&) {
    result.is_empty = false;
  }
  return resembled != nullptr ? Recognition{.source = resembled, .is_json = true} : result;
}

}  // namespace

Recognition recognise(Input& input, std::string_view path, const Source* expected, bool named) {
  const std::string head(input.peek(kHeadBytes));
  const std::string_view start = trim(head);
  if (start.empty() && head.size() < kHeadBytes) {
    Recognition result = unknown("the file is empty", "check that it was copied or downloaded whole");
    result.is_empty = !named;
    return result;
  }
  const Sources sources = candidates(expected, path, head);
  for (const Source* source : sources) {
    if (source->text.recognises != nullptr && source->text.recognises(head)) return {.source = source};
  }

  const bool is_text = head.find('\0') == std::string::npos;
  const bool starts_as_json = start.starts_with('{') || start.starts_with('[');
  Recognition result = describe_text(head, path);
  if (starts_as_json || contains(head, "\n{\"")) {
    input.hold();
    Recognition of_entries = try_entries(input, sources, named);
    input.rewind();
    if ((starts_as_json && is_text) || of_entries.source != nullptr) result = std::move(of_entries);
  }
  if (result.source != nullptr || expected == nullptr) return result;

  if (named && starts_as_json && expected->resembles != nullptr) return {.source = expected, .is_json = true};
  // Notes cannot be recognised, so any text is accepted with --source, unless it is markup or data.
  const bool is_prose = is_text && !starts_with_any(start, {"{", "[{", "[\n", "<"});
  if (expected->text.read != nullptr && expected->text.recognises == nullptr && is_prose &&
      (named || path.ends_with(".md") || path.ends_with(".txt"))) {
    return {.source = expected};
  }
  if (named && is_text && !result.is_empty && !result.is_near_miss) {
    result.problem = {.cause = fmt::format("this is not in a format of {}", expected->name),
                      .remedy = "leave out --source, and the format is told by the content"};
  }
  return result;
}

const Source* recognise(const Database& database, std::string_view path, const Source* expected) {
  Query tables = database.query("SELECT group_concat(name) FROM sqlite_master");
  for (const Source* source : candidates(expected, path, tables.next() ? tables.text(0) : "")) {
    if (source->database.recognises != nullptr && source->database.recognises(database)) return source;
  }
  return nullptr;
}

bool is_clutter(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), [](std::string_view part) {
    return is_one_of(part, {"__MACOSX", ".git", "node_modules", ".venv"});
  });
}

}  // namespace om::parse
