#include "tools/om-serve/service.h"

#include <map>

#include "common/setup/health/health.h"
#include "tools/om-serve/api/operations.h"
#include "tools/om-serve/mcp_endpoint.h"
#include "tools/om-serve/page.h"

namespace om::serve {
namespace {

using Operation = Response (*)(RequestContext&, const Call&);

Operation operation_named(std::string_view name) {
  static const std::map<std::string_view, Operation> operations{{"add_memory", add_memory},
                                                                {"add_turns", add_turns},
                                                                {"archive_memory", archive_memory},
                                                                {"change_memory", change_memory},
                                                                {"edit_memories", edit_memories},
                                                                {"forget_memory", forget_memory},
                                                                {"forget_records", forget_records},
                                                                {"get_activity", get_activity},
                                                                {"get_briefing", get_briefing},
                                                                {"get_context", get_context},
                                                                {"get_conversation", get_conversation},
                                                                {"get_entities", get_entities},
                                                                {"get_handoff", get_handoff},
                                                                {"get_history", get_history},
                                                                {"get_memory", get_memory},
                                                                {"get_overview", get_overview},
                                                                {"keep_changes", keep_changes},
                                                                {"keep_memory", keep_memory},
                                                                {"list_changes", list_changes},
                                                                {"list_commands", list_commands},
                                                                {"list_conversations", list_conversations},
                                                                {"list_memories", list_memories},
                                                                {"list_projects", list_projects},
                                                                {"list_sessions", list_sessions},
                                                                {"list_suggestions", list_suggestions},
                                                                {"restore_memory", restore_memory},
                                                                {"search_store", search_store},
                                                                {"undo_step", undo_step}};
  return operations.at(name);
}

bool only_reads(const Request& request) { return request.method == "GET" || request.method == "HEAD"; }

bool is_for_page(const Request& request) {
  return only_reads(request) && (request.path == "/" || request.path.starts_with("/page/"));
}

}  // namespace

Service::Service(cli::Tool& tool, const std::string& profile, setup::Installation installation, Guard guard)
    : diagnostics_(tool.diagnostics()),
      installation_(std::move(installation)),
      guard_(std::move(guard)),
      openapi_(openapi_document()),
      reading_(tool, profile),
      writing_(tool, profile),
      reviewing_(tool, profile),
      searching_(tool, profile),
      briefing_(tool, profile),
      assisting_(tool, profile),
      dispatcher_(assisting_.context.session(),
                  {tool.config().text("mcp.name").value_or("onememory"), std::string(cli::version())}) {}

std::optional<Response> Service::screen(const Request& head) try {
  using enum Guard::Needs;
  const bool is_open = head.path == "/health" && only_reads(head);
  guard_.check(head, is_open ? kNothing : is_for_page(head) ? kCookie : kToken);
  // /health needs no token, so anyone could otherwise make the server buffer a large body.
  if (is_open && (head.headers.has("Transfer-Encoding") || head.headers.get("Content-Length") > "0"))
    throw Refusal(400, "/health takes no body");
  return std::nullopt;
} catch (const Refusal& refusal) {
  if (!is_for_page(head)) return refusal.response();
  Response response = refusal.response();
  response.type = "text/plain; charset=utf-8";
  response.body = "OneMemory: " + describe(refusal.problem()) + '\n';
  return response;
}

Response Service::answer(const Request& request) {
  Problem problem;
  try {
    return route(request);
  } catch (const Refusal& refusal) {
    return refusal.response();
  } catch (const Error& error) {
    problem = error.problem();
    // Problems with the store or the settings name a file. Any other problem is the request's fault.
    if (problem.file.empty()) return Refusal(400, problem.cause, problem.remedy).response();
  } catch (const std::exception& error) {
    problem.cause = error.what();
  }
  diagnostics_.warning(problem);
  const std::string remedy = std::exchange(problem.remedy, "");
  return Refusal(500, describe(problem), remedy).response();
}

Response Service::route(const Request& request) {
  if (request.path == "/mcp") {
    const std::lock_guard lock(assisting_.mutex);
    return answer_mcp(dispatcher_, request);
  }
  if (auto file = is_for_page(request) ? page_file(request.path) : std::nullopt) {
    if (request.path == "/") file->headers.push_back(guard_.cookie_header());
    return std::move(*file);
  }
  const Call call(openapi_.root(), request);
  if (call.operation() == "get_health") return {.body = "{\"status\":\"ok\"}\n"};
  if (call.operation() == "get_openapi") return {.body = std::string(openapi_document())};
  if (call.operation() == "get_status") return {.body = to_json(health::examine(installation_)) + '\n'};
  Lane& lane = lane_for(request);
  const std::lock_guard lock(lane.mutex);
  return operation_named(call.operation())(lane.context, call);
}

Service::Lane& Service::lane_for(const Request& request) {
  // These may wait for a dream or for transcripts.
  if (request.path == "/api/context" || request.path == "/api/briefing" || request.path == "/api/handoff")
    return briefing_;
  if (request.path == "/api/search" && request.parameter("deep") != "false") return searching_;
  if (request.path == "/api/review") return reviewing_;
  return only_reads(request) ? reading_ : writing_;
}

}  // namespace om::serve
