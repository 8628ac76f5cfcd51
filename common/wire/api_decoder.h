// Code shared by the decoders of model APIs, where each request resends the history and may come from an
// agent.
#pragma once

#include <cstdint>
#include <string>

#include "common/wire/decoder.h"
#include "common/wire/prompt.h"

namespace om::wire {

enum class Agent : std::uint8_t { kNone, kClaudeCode, kCodex, kGeminiCli, kOpenCode };

// One request and its response, as far as they have been read.
struct ApiCall {
  // Reads from the headers which agent this is, its session, and whether this is a background request.
  ApiCall(std::string source, const Request& request);

  DecodeResult result;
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
  // Fills in the turn's prompt, ids, folder and the time of its first request, and reports it.
  void report_call(ApiCall& call, std::string reply) const;
};

// Removes a leading <think> block, which models send when the server does not parse their reasoning.
std::string without_thinking(std::string reply);

// Reads the messages of a Chat Completions request, or of Ollama's similar format.
void read_chat_messages(json::Value body, ApiCall& call);

}  // namespace om::wire
