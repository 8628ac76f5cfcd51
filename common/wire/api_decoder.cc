#include "common/wire/api_decoder.h"

#include <utility>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/wire/aliases.h"
#include "common/wire/recent.h"

namespace om::wire {
namespace {

// When each prompt that still awaits its answer was first sent.
struct PromptTimes : Recent<Time> {
  PromptTimes() : Recent(64 * kKiB) {}
};

// By session: on its socket, Codex names its folder only once.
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

void add_twin_aliases(const ApiCall& call, Turn& turn) {
  // Agents such as Cline cannot be told by their headers, but they all offer tools.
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
    : finding(turn_of(std::move(source))), agent(agent_of(request.headers)) {
  const Headers& headers = request.headers;
  Turn& turn = finding.turn;
  turn.time = request.time;
  for (const auto name :
       {"x-claude-code-session-id", "x-opencode-session-id", "session-id", "session_id", "thread-id"}) {
    if (turn.conversation.empty()) turn.conversation = headers.get(name);
  }
  const std::string client = to_lower(headers.get("user-agent"));
  turn.unattended = contains(client, "(external, sdk") || headers.get("originator") == "codex_exec";
  // Our own questions to a model quote memories, which must not be learnt again.
  if (client.starts_with("onememory") || headers.has("x-claude-code-agent-id") ||
      headers.has("x-openai-subagent")) {
    mark_side(finding);
  }
}

void ApiDecoder::report_call(ApiCall& call, std::string reply) const {
  Finding& finding = call.finding;
  Turn& turn = finding.turn;
  call.prompt.fill(finding);
  turn.assistant = std::move(reply);
  // These two offer their tools with every prompt, and with no request for a title.
  if ((call.agent == Agent::kClaudeCode || call.agent == Agent::kOpenCode) && !call.offers_tools)
    mark_side(finding);

  const std::string key = to_hex(hash_fields({turn.source, turn.conversation, turn.user}));
  const Time* first_sent = shared<PromptTimes>().find(key);
  if (first_sent != nullptr && call.prompt.has_steps()) turn.time = *first_sent;
  if (finding.verdict == Verdict::kStep) shared<PromptTimes>().put(key, *turn.time, 0);

  if (call.agent != Agent::kNone) {
    finding.is_from_agent = true;
    const std::string* known = shared<SessionFolders>().find(turn.conversation);
    finding.folder = call.prompt.folder().empty() && known != nullptr ? *known : call.prompt.folder();
    shared<SessionFolders>().put(turn.conversation, finding.folder, finding.folder.size());
  }

  // Only Codex gives the user's message an id. Other turns go by that of their reply.
  if (call.agent == Agent::kCodex && is_unique_id(call.prompt.id())) turn.id = call.prompt.id();
  if (turn.id.empty() && is_unique_id(call.reply_id)) turn.id = call.reply_id;
  add_alias(turn, call.reply_id);
  if (finding.is_turn()) add_twin_aliases(call, turn);
  report(std::move(finding));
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
  update(call.finding.turn.model, body["model"]);
}

}  // namespace om::wire
