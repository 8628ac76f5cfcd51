// Which language model reads the turns, and within what limits. See om-dream(1).
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/http/base_url.h"
#include "common/memory/llm/assistants.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::llm {

// The user's own assistant as the judge.
struct AssistantChoice {
  const Assistant* assistant = nullptr;
  std::string model;                 // Empty for the cheapest.
  std::vector<std::string> sources;  // That it may read besides those that its vendor has seen; or "all".

  // Nothing while "judge.assistant" is not set. Throws Error for a wrong setting.
  static std::optional<AssistantChoice> of(const Config& config);

  // Empty for Ollama's cheapest, which depends on what is installed.
  std::string model_or_cheapest() const {
    return model.empty() ? std::string(assistant->cheapest_model) : model;
  }
};

struct Settings {
  // One of these three.
  std::optional<BaseUrl> url;
  std::string command;
  std::optional<AssistantChoice> judge;

  std::string name;         // For a command, its program unless the config names a model.
  std::size_t context = 0;  // Tokens of prompt and reply together.
  std::uint64_t daily_tokens = 0;
  double min_salience = 0;
  std::chrono::milliseconds timeout{0};
  double input_price = 0;  // Of a million tokens.
  double output_price = 0;

  // Nothing while no model is set. A URL or a command wins over an assistant. Throws Error for a wrong
  // setting.
  static std::optional<Settings> of(const Config& config);
  // What they would be with that assistant. Only the limits come from `config`.
  static Settings of(const Config& config, AssistantChoice choice);

  // A model that the user has named by URL or command reads every turn, and so does Ollama. Another assistant
  // reads what its vendor has seen already, and the sources that the user has added.
  bool reads_everything() const;
  // Whether any turn of that source could be sent.
  bool reads_source(std::string_view source) const;
  bool reads(const Turn& turn) const;

  // For people: the URL, the command, or the assistant and what it sends where.
  std::string target() const;
  std::size_t reply_tokens() const;
  // Small models repeat themselves until they are cut off, unless the schema ends the list. Not every hosted
  // service takes such a schema, so only a local server has this limit.
  std::optional<std::size_t> most_proposals() const;

  // Whether this device has agreed to target(), or need not. See consent.h.
  bool is_allowed_in(const Store& store) const;
  // Throws Error if an assistant's program is not on PATH.
  void allow_in(const Store& store) const;
};

// This device's agreement to an assistant, whichever it is.
bool has_allowed_assistant(const Store& store);
void disallow_assistant(const Store& store);

}  // namespace om::llm
