// Sends the turns that om-dream has processed to a language model, and journals its results.
//
// This is separate from dream(), whose result depends only on the store. It blocks no other writer while
// waiting for the model, and saves after each answer, so a killed process loses at most one request.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/memory/cortex/dreamlog.h"
#include "common/memory/llm/judge_log.h"
#include "common/memory/llm/model.h"

namespace om::llm {

// The name under which cli::Log records the outcome of the last run.
constexpr const char* kOutcomeName = "model";

// Sends nothing. Throws Error if the model is not approved on this device or its API key is missing.
std::unique_ptr<Model> open_model(const Settings& settings, const Store& store);

struct LlmRun {
  std::vector<memory::Change> changes;
  Usage usage;
  std::uint64_t turns_read = 0;
  std::uint64_t pending = 0;
  bool is_over_budget = false;
  std::optional<Problem> failure;  // The last failure that left turns pending.
};

// Called before each request with the results so far. Returning false ends the run.
using ShouldContinue = std::function<bool(const LlmRun&)>;

// Returns nothing if another process is already running a judge.
std::optional<LlmRun> run_llm(Model& model, const Settings& settings, const Store& store,
                              const Config& config, const ShouldContinue& should_continue,
                              Diagnostics& diagnostics);

}  // namespace om::llm
