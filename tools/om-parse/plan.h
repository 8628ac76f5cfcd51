// An agent's plan, pieced together from the tool calls that write it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/value.h"
#include "common/store/records/turn.h"

namespace om::parse {

struct Step {
  enum class Status : std::uint8_t { kNotGiven, kOpen, kDone, kDropped };

  std::string id;
  std::string text;
  Status status = Status::kNotGiven;
};

// Reads an object in any agent's shape, such as {"content": "Add tests", "status": "pending"}.
Step read_step(json::Value step);

struct PlanChange {
  std::vector<Step> steps;
  // The steps are added to the plan, or update those that have the same id. Otherwise they replace the plan.
  bool is_partial = false;
};

// Reads a list of steps, or a text with lines such as "- [x] Add tests" or "2. [pending] Deploy". Returns
// nothing for a value of any other shape, so that it is not taken for an empty plan.
std::optional<PlanChange> read_plan(json::Value plan);
std::optional<PlanChange> read_checklist(std::string_view text);

class Plan {
 public:
  // A change waits until settle(), because its call may still fail.
  void propose(std::string_view call, PlanChange change);
  bool awaits_outcome(std::string_view call) const;
  void note_outcome(std::string_view call, bool failed);

  // Applies the waiting changes. Returns the whole plan if any of them had an effect.
  std::optional<Todos> settle();
  bool has_open_steps() const;

 private:
  struct Proposal {
    std::string call;  // Empty once its outcome is known.
    PlanChange change;
  };

  bool update(Step step);

  std::vector<Step> steps_;
  std::vector<Proposal> proposals_;
};

}  // namespace om::parse
