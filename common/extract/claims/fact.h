// What a memory's wording says about it: which fact it is, which facts it rules out, and what it names.
// It goes by the text alone, so it serves extracted, imported and remembered memories alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/store/records/memory.h"

namespace om::extract {

constexpr std::size_t kMemoryIdDigits = 12;

// From profile, project and the fact without its wording's accidents: "I use pnpm, not npm" and "Uses pnpm,
// never npm." have one id. Edits in the journal refer to it, so it depends on no rule file and no library's
// version.
std::string memory_id(const Memory& memory);

// "In shop: ", with which the text of a project's memory starts; "" for a global one.
std::string project_lead(const Memory& memory);
// Its text without that.
std::string_view statement_of(const Memory& memory);

// A memory whose wording is not certain is the user's own sentence, between these marks.
constexpr std::string_view kOpenQuote = "“";
constexpr std::string_view kCloseQuote = "”";
inline bool is_quotation(const Memory& memory) { return statement_of(memory).starts_with(kOpenQuote); }

// A later claim that ends a key puts an end to the earlier ones that hold it, unless both have the same
// value.
struct Link {
  std::string key;    // Such as "slot home", "+like olive" or "word redis".
  std::string value;  // Empty for none.
  auto operator<=>(const Link&) const = default;
};

struct Relations {
  std::vector<Link> holds;
  std::vector<Link> ends;
  bool retracts = false;  // It says no more than that something has stopped.
};

// What the words around a statement said of it.
enum class Novelty {
  kPlain,
  kChange,    // "now", "switched": it ends even what could have stood beside it.
  kAddition,  // "also": it ends nothing.
};

Relations relations_of(const Memory& memory, Novelty novelty, const Rulebook& rules);

// The people, tools, places and projects that the text names.
std::vector<std::string> entities_of(const Memory& memory, const Rulebook& rules);

}  // namespace om::extract
