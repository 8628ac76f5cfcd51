// What the model APIs have in common: each request resends the history, and agents speak all of them.
#pragma once

#include <cstdint>
#include <string>

#include "common/wire/decoder.h"
#include "common/wire/prompt.h"

namespace om::wire {

enum class Agent : std::uint8_t { kNone, kClaudeCode, kCodex, kGeminiCli, kOpenCode };

// One request and its response, as far as they have been read.
struct ApiCall {
  // Reads what agents give away in their headers: who they are, the session, and side requests.
  ApiCall(std::string source, const Request& request);

  Finding finding;
  PromptFinder prompt;
  Agent agent = Agent::kNone;
  bool offers_tools = false;
  std::string reply_id;
  std::string task;  // Codex's id for the turn.
  bool sends_history = true;
};

class ApiDecoder : public Decoder {
 public:
  using Decoder::Decoder;

 protected:
  // Gives the turn its user's text, its ids, its folder and the time at which its first step began.
  void report_call(ApiCall& call, std::string reply) const;
};

// Models that are served without a parser for their reasoning start the reply with it, in <think>.
std::string without_thinking(std::string reply);

// The messages of Chat Completions, which Ollama's resemble.
void read_chat_messages(json::Value body, ApiCall& call);

}  // namespace om::wire
