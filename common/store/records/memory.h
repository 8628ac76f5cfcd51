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
// A suggestion is a sentence that may be worth keeping. It supersedes nothing, and is not given to
// assistants.
enum class Status { kActive, kSuperseded, kArchived, kSuggested };
// Ordered from least to most authority over a memory's wording.
enum class Author { kRules, kModel, kImport, kAssistant, kUser };

constexpr std::array<std::string_view, 7> kCategoryNames{
    "identity", "preference", "knowledge", "learning", "project_context", "gotcha", "workflow"};

std::string_view name_of(Category category);
std::string_view name_of(Status status);
std::string_view name_of(Author author);

// Each throws an Error that lists the valid names if `name` is not one of them.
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

// Records when a fact stopped being true, and which memory replaced it. The fact may have become true again
// later.
struct Ending {
  Time time;
  std::string by;  // Empty if the user retracted it.
  bool operator==(const Ending&) const = default;
};

// An empty string means that the field is missing. A stored memory always has id, profile, created and
// updated.
struct Memory {
  std::string id;
  std::string text;
  Category category = Category::kKnowledge;
  Status status = Status::kActive;
  std::string superseded_by;
  double confidence = 0.9;
  std::string project;  // Empty if the memory applies everywhere.
  std::string repo;
  std::string profile;
  std::string source;  // For a memory without turns: the import format or MCP client it came from.
  std::vector<std::string> entities;
  std::optional<Time> created;
  std::optional<Time> updated;
  Author by = Author::kImport;
  bool pinned = false;
  std::vector<Evidence> evidence;  // Oldest first.
  std::vector<Ending> ended;       // Oldest first.
  ExtraFields extra;

  bool operator==(const Memory&) const = default;
};

// Only the user may change or supersede a memory that they wrote or pinned.
inline bool is_users_own(const Memory& memory) { return memory.pinned || memory.by == Author::kUser; }

// Whether `id` is safe as a file name, including on file systems that ignore letter case.
bool is_memory_id(std::string_view id);

// Throws Error if a field has the wrong type or value, or if there is no text.
Memory read_memory(json::Value object);
std::vector<Evidence> read_evidence(const json::Member& list);
void write_json(json::Writer& out, const Memory& memory);
void write_json(json::Writer& out, const Evidence& evidence);

}  // namespace om
