// A verdict: a judge's ruling on a memory that a lower-ranked judge derived from a turn. It is stored in the
// journal; see onememory-store(5).
#pragma once

#include <string>

#include "common/store/records/memory.h"

namespace om {

// Ordered by rank. Each judge may overrule those before it.
enum class Judge { kRules, kLocal, kLanguageModel };

std::string_view name_of(Judge judge);
// Throws Error for an unknown name.
Judge parse_judge(std::string_view name);

struct Verdict {
  enum class Ruling { kKeep, kSuggest, kDrop };

  Judge judge = Judge::kLocal;
  std::string model;
  Time time;
  // Identifies the memory by its quote and not its id, so that the verdict still applies if newer rules
  // reword the memory.
  Evidence about;
  Ruling ruling = Ruling::kKeep;
};

// Throws Error if a field is missing or invalid.
Verdict read_verdict(json::Value object);
void write_json(json::Writer& out, const Verdict& verdict);

}  // namespace om
