#include "tools/om-parse/plan.h"

#include <algorithm>
#include <utility>

#include "common/base/json/document.h"
#include "tools/om-parse/text.h"

namespace om::parse {
namespace {

constexpr std::size_t kMostSteps = 1000;
constexpr std::size_t kLongestStep = 1000;

// Accepts a status, or the mark between the brackets of a checklist.
Step::Status status_named(std::string_view name) {
  const std::string lower = to_lower(name);
  if (is_one_of(lower, {"x", "completed", "complete", "done"})) return Step::Status::kDone;
  if (is_one_of(lower, {"cancelled", "canceled", "deleted"})) return Step::Status::kDropped;
  return name.empty() ? Step::Status::kNotGiven : Step::Status::kOpen;
}

std::optional<Step> read_checklist_line(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t-*+.)0123456789"), line.size()));
  if (!line.starts_with('[') || !contains(line, "] ")) return std::nullopt;
  const std::string_view mark = text_before(line.substr(1), "] ");
  if (contains(mark, "]")) return std::nullopt;  // A link.
  return Step{.text = std::string(text_after(line, "] ")), .status = status_named(mark)};
}

}  // namespace

Step read_step(json::Value step) {
  const json::Value id = first_of(step, {"id", "taskId"});
  return {
      .id = std::string(id.str(id.numeral())),
      .text = std::string(trim(first_of(step, {"content", "step", "subject", "title", "description"}).str())),
      .status = status_named(step["status"].str())};
}

std::optional<PlanChange> read_checklist(std::string_view text) {
  PlanChange change;
  for (const std::string_view line : split(text, '\n')) {
    if (auto step = read_checklist_line(line)) change.steps.push_back(std::move(*step));
  }
  if (change.steps.empty() && !trim(text).empty()) return std::nullopt;
  return change;
}

std::optional<PlanChange> read_plan(json::Value plan) {
  // Models sometimes send the list as a string of JSON.
  const json::Document inner(plan.str());
  if (inner.root().is_array()) plan = inner.root();
  if (plan.is_string()) return read_checklist(plan.str());
  if (!plan.is_array() || !std::ranges::all_of(plan.items(), &json::Value::is_object)) return std::nullopt;
  PlanChange change;
  for (const json::Value step : plan.items()) change.steps.push_back(read_step(step));
  return change;
}

void Plan::propose(std::string_view call, PlanChange change) {
  proposals_.push_back({std::string(call), std::move(change)});
}

bool Plan::awaits_outcome(std::string_view call) const {
  return !call.empty() && std::ranges::find(proposals_, call, &Proposal::call) != proposals_.end();
}

void Plan::note_outcome(std::string_view call, bool failed) {
  const auto proposal = std::ranges::find(proposals_, call, &Proposal::call);
  if (proposal == proposals_.end()) return;
  failed ? void(proposals_.erase(proposal)) : proposal->call.clear();
}

std::optional<Todos> Plan::settle() {
  bool changed = false;
  for (auto& [call, change] : std::exchange(proposals_, {})) {
    if (!change.is_partial) {
      steps_.clear();
      changed = true;
    }
    for (Step& step : change.steps) changed |= update(std::move(step));
  }
  if (!changed) return std::nullopt;
  Todos todos;
  for (const Step& step : steps_) {
    if (step.status != Step::Status::kDropped)
      todos.push_back(
          {.text = cut_safely(step.text, kLongestStep), .done = step.status == Step::Status::kDone});
  }
  return todos;
}

// Returns false for an update to a step that is not known.
bool Plan::update(Step step) {
  const auto known = step.id.empty() ? steps_.end() : std::ranges::find(steps_, step.id, &Step::id);
  if (known == steps_.end()) {
    if (step.text.empty() || steps_.size() == kMostSteps) return false;
    steps_.push_back(std::move(step));
    return true;
  }
  if (!step.text.empty()) known->text = std::move(step.text);
  if (step.status != Step::Status::kNotGiven) known->status = step.status;
  return true;
}

bool Plan::has_open_steps() const {
  return std::ranges::any_of(steps_, [](const Step& step) {
    return step.status != Step::Status::kDone && step.status != Step::Status::kDropped;
  });
}

}  // namespace om::parse
