// Settings that choose the language model and its limits. See om-dream(1).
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

// The choice of one of the user's own assistants as the judge.
struct AssistantChoice {
  const Assistant* assistant = nullptr;
  std::string model;                 // Empty means the cheapest model.
  std::vector<std::string> sources;  // Sources it may read in addition to its vendor's own, or "all".

  // Returns nothing if "judge.assistant" is not set. Throws Error for an invalid setting.
  static std::optional<AssistantChoice> of(const Config& config);

  // Returns "" for Ollama's default, which depends on the installed models.
  std::string model_or_cheapest() const {
    return model.empty() ? std::string(assistant->cheapest_model) : model;
  }
};

struct Settings {
  // Exactly one of these three is set.
  std::optional<BaseUrl> url;
  std::string command;
  std::optional<AssistantChoice> judge;

  std::string name;         // For a command, this defaults to the program's name.
  std::size_t context = 0;  // The limit in tokens for prompt and reply together.
  std::uint64_t daily_tokens = 0;
  double min_salience = 0;
  std::chrono::milliseconds timeout{0};
  double input_price = 0;  // Prices are for a million tokens.
  double output_price = 0;

  // Returns nothing if no model is configured. A URL or a command takes precedence over an assistant. Throws
  // Error for an invalid setting.
  static std::optional<Settings> of(const Config& config);
  // Returns the settings for `choice`. Only the limits are read from `config`.
  static Settings of(const Config& config, AssistantChoice choice);

  // Ollama, and any model given by URL or command, may read every turn. Other assistants may read only turns
  // that their vendor has already seen, and sources that the user has added.
  bool reads_everything() const;
  // Whether any turn of that source could be sent.
  bool reads_source(std::string_view source) const;
  bool reads(const Turn& turn) const;

  // Describes the destination for the user: the URL, the command, or the assistant and what it is sent.
  std::string target() const;
  std::size_t reply_tokens() const;
  // Small models repeat themselves until they run out of tokens, unless the schema limits the list. Some
  // hosted services reject such a schema, so the limit applies only to local servers.
  std::optional<std::size_t> most_proposals() const;

  // Whether target() is approved on this device, or needs no approval. See device_approval.h.
  bool is_allowed_in(const Store& store) const;
  // Throws Error if an assistant's program is not on PATH.
  void allow_in(const Store& store) const;
};

// Checks and revokes this device's approval of any assistant.
bool has_allowed_assistant(const Store& store);
void disallow_assistant(const Store& store);

}  // namespace om::llm
