// The interface to a language model, which is reached through a chat endpoint or a command.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/util/error.h"
#include "common/memory/llm/settings.h"

namespace om::llm {

struct Prompt {
  std::string instructions;
  std::string data;
  std::string schema;  // The JSON Schema of the answer.

  std::uint64_t tokens() const;
};

// Overestimates, because tokenizers differ.
std::uint64_t estimate_tokens(std::string_view text);

struct Fault {
  enum class Blame {
    kTurns,    // A request with fewer or different turns may succeed.
    kService,  // No request will succeed for now.
    kEither,
  };

  std::string_view name;  // One word, for the dreamlog.
  Blame blame = Blame::kService;
  Problem problem;
};

// A failed request may also have used tokens. The counts are estimated if the model reports none.
struct Answer {
  std::string text;
  std::uint64_t input_tokens = 0;
  std::uint64_t output_tokens = 0;
  std::optional<Fault> fault;
};

class Model {
 public:
  virtual ~Model() = default;
  virtual Answer ask(const Prompt& prompt) = 0;
};

// Neither function sends anything. Each throws Error if the API key or the assistant's program is missing.
std::unique_ptr<Model> chat_model(const Settings& settings);
std::unique_ptr<Model> command_model(const Settings& settings, const Store& store);

}  // namespace om::llm
