// A language model, behind a chat endpoint or a command.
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
  std::string schema;  // Of the answer, as JSON Schema.

  std::uint64_t tokens() const;
};

// Errs on the high side, since tokenizers differ.
std::uint64_t estimate_tokens(std::string_view text);

struct Fault {
  enum class Blame {
    kTurns,    // Fewer, or others, may fare better.
    kService,  // Nothing will, for now.
    kEither,
  };

  std::string_view name;  // One word, for the dreamlog.
  Blame blame = Blame::kService;
  Problem problem;
};

// A failed request may have cost tokens too. Where the model gives no count, they are estimated.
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

// Neither sends anything yet. Each throws Error if its key, or its assistant, is missing.
std::unique_ptr<Model> chat_model(const Settings& settings);
std::unique_ptr<Model> command_model(const Settings& settings, const Store& store);

}  // namespace om::llm
