#include "common/mcp/caller.h"

#include "common/search/query/history.h"
#include "common/store/records/assistant_written.h"

namespace om::mcp {
namespace {

// Claude Code names the conversation only when it starts the server, and keeps the server after /clear. So a
// conversation that it began in this project after that one's last turn has taken its place.
std::string claude_code_conversation(const Session& session, const search::SearchContext& context,
                                     const search::SearchRequest& request) {
  std::string first = environment("CLAUDE_CODE_SESSION_ID").value_or("");
  search::Filter filter = search::work_filter(request);
  filter.sources = {"claude_code"};
  const std::vector<search::Conversation> latest = search::recent_conversations(context, filter, 1);
  if (first.empty() || latest.empty() || latest.front().first.unattended) return first;
  const std::vector<index::Doc> own = context.turns.conversation(first);
  const Time left = own.empty() ? Time() : context.turns.table().time(own.back());
  return latest.front().first.time > std::max(left, session.started()) ? latest.front().last.conversation
                                                                       : first;
}

std::string codex_conversation(json::Value meta) {
  return std::string(meta["threadId"].str(meta["x-codex-turn-metadata"]["session_id"].str()));
}

}  // namespace

search::Asker caller_of(const Session& session, const Arguments& arguments,
                        const search::SearchContext& context, const search::SearchRequest& request) {
  const json::Value meta = arguments.meta();
  return {.conversation = meta["claudecode/toolUseId"] ? claude_code_conversation(session, context, request)
                                                       : codex_conversation(meta),
          .branch = session.branch_of(arguments.text("project"))};
}

search::Given given_to_caller(const Session& session, const Arguments& arguments,
                              const search::SearchRequest& request) {
  const json::Value meta = arguments.meta();
  const std::string conversation = meta["claudecode/toolUseId"]
                                       ? environment("CLAUDE_CODE_SESSION_ID").value_or("")
                                       : codex_conversation(meta);
  return search::Given::to(kAssistantSource,
                           conversation.empty() ? format_time(session.started()) : conversation, request,
                           "tool");
}

}  // namespace om::mcp
