// A memory: one short statement that makes sense alone. See onememory-records(5).
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/store/records/fields.h"

namespace om {

enum class Category { kIdentity, kPreference, kKnowledge, kLearning, kProjectContext, kGotcha, kWorkflow };
// A suggestion may be worth keeping. It supersedes nothing, and no assistant is given it.
enum class Status { kActive, kSuperseded, kArchived, kSuggested };
// In rising order of authority over a memory's wording.
enum class Author { kRules, kModel, kImport, kAssistant, kUser };

constexpr std::array<std::string_view, 7> kCategoryNames{
    "identity", "preference", "knowledge", "learning", "project_context", "gotcha", "workflow"};

std::string_view name_of(Category category);
std::string_view name_of(Status status);
std::string_view name_of(Author author);

// Each throws Error, listing the known names, for any other.
Category parse_category(std::string_view name);
Status parse_status(std::string_view name);
Author parse_author(std::string_view name);

struct Evidence {
  std::string turn;
  std::string source;
  std::optional<Time> time;
  std::string quote;
  ExtraFields extra;
  bool operator==(const Evidence&) const = default;
};

// A time when the fact stopped being true, and the memory that took its place. It may have been said again
// since.
struct Ending {
  Time time;
  std::string by;  // Empty if the user took it back.
  bool operator==(const Ending&) const = default;
};

// An empty string is a missing field. A stored memory always has id, profile, created and updated.
struct Memory {
  std::string id;
  std::string text;
  Category category = Category::kKnowledge;
  Status status = Status::kActive;
  std::string superseded_by;
  double confidence = 0.9;
  std::string project;  // Empty when it holds everywhere.
  std::string repo;
  std::string profile;
  std::string source;  // Where a memory without turns came from: an import's format, an MCP client.
  std::vector<std::string> entities;
  std::optional<Time> created;
  std::optional<Time> updated;
  Author by = Author::kImport;
  bool pinned = false;
  std::vector<Evidence> evidence;  // Oldest first.
  std::vector<Ending> ended;       // Likewise.
  ExtraFields extra;

  bool operator==(const Memory&) const = default;
};

// What the user wrote or pinned is theirs alone to change or end.
inline bool is_users_own(const Memory& memory) { return memory.pinned || memory.by == Author::kUser; }

// Whether `id` can name a memory's file, also where the file system ignores letter case.
bool is_memory_id(std::string_view id);

// Throws Error, with no place, if a field has the wrong type or value, or there is no text.
Memory read_memory(json::Value object);
std::vector<Evidence> read_evidence(const json::Member& list);
void write_json(json::Writer& out, const Memory& memory);
void write_json(json::Writer& out, const Evidence& evidence);

}  // namespace om
