#include "common/wire/api_decoder.h"

#include <utility>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/wire/aliases.h"
#include "common/wire/recent.h"

namespace om::wire {
namespace {

// The time at which each unanswered prompt was first sent.
struct PromptTimes : Recent<Time> {
  PromptTimes() : Recent(64 * kKiB) {}
};

// The folder of each session. On a WebSocket, Codex sends its folder only once.
struct SessionFolders : Recent<std::string> {
  SessionFolders() : Recent(64 * kKiB) {}
};

Agent agent_of(const Headers& headers) {
  const std::string_view client = headers.get("user-agent");
  if (client.starts_with("claude-cli/") || headers.has("x-claude-code-session-id")) return Agent::kClaudeCode;
  if (headers.has("x-opencode-session-id")) return Agent::kOpenCode;
  if (client.starts_with("GeminiCLI")) return Agent::kGeminiCli;
  const bool is_codex =
      contains(to_lower(headers.get("originator")), "codex") || headers.has("x-codex-turn-metadata");
  return is_codex ? Agent::kCodex : Agent::kNone;
}

void add_transcript_aliases(const ApiCall& call, Turn& turn) {
  // Agents such as Cline cannot be recognised by their headers, but they all offer tools.
  const bool is_other_agent = call.agent == Agent::kNone && call.offers_tools;
  if (call.agent == Agent::kGeminiCli || call.agent == Agent::kOpenCode || is_other_agent) {
    for (const std::string& alias : nearby_wording_aliases(turn)) add_alias(turn, alias);
  } else if (call.agent == Agent::kClaudeCode && !call.reply_id.empty() && !is_unique_id(call.reply_id)) {
    add_alias(turn, claude_code_alias(call.reply_id, digest_of(turn.user)));
  } else if (call.agent == Agent::kCodex && is_unique_id(call.task)) {
    add_alias(turn, codex_task_alias(call.task, digest_of(turn.user)));
  } else if (call.agent == Agent::kCodex && call.sends_history && is_unique_id(turn.conversation)) {
    add_alias(turn,
              codex_place_alias(turn.conversation, "", call.prompt.earlier_prompts(), digest_of(turn.user)));
  }
}

}  // namespace

ApiCall::ApiCall(std::string source, const Request& request)
    : result(turn_of(std::move(source))), agent(agent_of(request.headers)) {
  const Headers& headers = request.headers;
  Turn& turn = result.turn;
  turn.time = request.time;
  for (const auto name :
       {"x-claude-code-session-id", "x-opencode-session-id", "session-id", "session_id", "thread-id"}) {
    if (turn.conversation.empty()) turn.conversation = headers.get(name);
  }
  const std::string client = to_lower(headers.get("user-agent"));
  turn.unattended = contains(client, "(external, sdk") || headers.get("originator") == "codex_exec";
  // OneMemory's own requests to a model quote memories, which must not be learnt again.
  if (client.starts_with("onememory") || headers.has("x-claude-code-agent-id") ||
      headers.has("x-openai-subagent")) {
    mark_background(result);
  }
}

void ApiDecoder::report_call(ApiCall& call, std::string reply) const {
  DecodeResult& result = call.result;
  Turn& turn = result.turn;
  call.prompt.fill(result);
  turn.assistant = std::move(reply);
  // These two agents send their tools with every prompt, but not with background requests such as for a
  // title.
  if ((call.agent == Agent::kClaudeCode || call.agent == Agent::kOpenCode) && !call.offers_tools)
    mark_background(result);

  const std::string key = to_hex(hash_fields({turn.source, turn.conversation, turn.user}));
  const Time* first_sent = shared<PromptTimes>().find(key);
  if (first_sent != nullptr && call.prompt.has_steps()) turn.time = *first_sent;
  if (result.kind == ResultKind::kStep) shared<PromptTimes>().put(key, *turn.time, 0);

  if (call.agent != Agent::kNone) {
    result.is_from_agent = true;
    const std::string* known = shared<SessionFolders>().find(turn.conversation);
    result.folder = call.prompt.folder().empty() && known != nullptr ? *known : call.prompt.folder();
    shared<SessionFolders>().put(turn.conversation, result.folder, result.folder.size());
  }

  // Only Codex gives the user's message an id. Other turns use the id of their reply.
  if (call.agent == Agent::kCodex && is_unique_id(call.prompt.id())) turn.id = call.prompt.id();
  if (turn.id.empty() && is_unique_id(call.reply_id)) turn.id = call.reply_id;
  add_alias(turn, call.reply_id);
  if (result.is_turn()) add_transcript_aliases(call, turn);
  report(std::move(result));
}

std::string without_thinking(std::string reply) {
  constexpr std::string_view kClose = "</think>";
  if (!trim(reply).starts_with("<think>")) return reply;
  const std::size_t close = reply.find(kClose);
  return close == std::string::npos ? "" : reply.substr(close + kClose.size());
}

void read_chat_messages(json::Value body, ApiCall& call) {
  for (const json::Value message : body["messages"].items()) {
    const std::string_view role = message["role"].str();
    if (role == "user") {
      if (message["images"].size() > 0) call.prompt.attachment();
      call.prompt.message(message["content"]);
    } else if (role == "assistant") {
      call.prompt.reply(message["tool_calls"].size() > 0);
    } else if (role == "system") {
      call.prompt.instructions(message["content"]);
    }
  }
  call.offers_tools = body["tools"].size() > 0;
  update(call.result.turn.model, body["model"]);
}

}  // namespace om::wire
