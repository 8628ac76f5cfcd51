// A verdict: what a judge has ruled on a memory that a lesser one made of a turn. It lives in the journal;
// see onememory-store(5).
#pragma once

#include <string>

#include "common/store/records/memory.h"

namespace om {

// In rising order: each rules on what those before it have made.
enum class Judge { kRules, kLocal, kLanguageModel };

std::string_view name_of(Judge judge);
// Throws Error for an unknown name.
Judge parse_judge(std::string_view name);

struct Verdict {
  enum class Ruling { kKeep, kSuggest, kDrop };

  Judge judge = Judge::kLocal;
  std::string model;
  Time time;
  // The words, not the memory's id, so that the verdict holds when other rules word the memory otherwise.
  Evidence about;
  Ruling ruling = Ruling::kKeep;
};

// Throws Error, with no place, if a field is missing or wrong.
Verdict read_verdict(json::Value object);
void write_json(json::Writer& out, const Verdict& verdict);

}  // namespace om
