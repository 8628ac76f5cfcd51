// Has a language model read the turns that the rules have dreamt, and journals its judgement.
//
// It is no part of a dream, which follows from the store alone. It holds no lock that others wait for while
// the model thinks, and saves after each answer, so a process that is killed loses one request at most.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/memory/cortex/dreamlog.h"
#include "common/memory/llm/ledger.h"
#include "common/memory/llm/model.h"

namespace om::llm {

// The name under which the log notes how the last consultation ended.
constexpr const char* kOutcomeName = "model";

// Throws Error, having sent nothing, if this device has not agreed to the model or its key is missing.
std::unique_ptr<Model> open_model(const Settings& settings, const Store& store);

struct Consultation {
  std::vector<memory::Change> changes;
  Usage usage;
  std::uint64_t turns_read = 0;
  std::uint64_t pending = 0;
  bool is_over_budget = false;
  std::optional<Problem> failure;  // The last that left turns pending.
};

// Asked before each request, with what is done so far.
using GoesOn = std::function<bool(const Consultation&)>;

// Gives nothing if another process is at it already.
std::optional<Consultation> consult(Model& model, const Settings& settings, const Store& store,
                                    const Config& config, const GoesOn& goes_on, Diagnostics& diagnostics);

}  // namespace om::llm
