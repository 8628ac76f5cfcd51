#include "tools/om-grep/hook.h"

#include <algorithm>
#include <cmath>

#include "common/base/text/frame.h"
#include "common/base/util/strings.h"
#include "common/cli/hook.h"
#include "common/memory/dream/dream_trigger.h"
#include "common/search/query/briefing.h"
#include "common/search/query/history.h"
#include "common/search/query/recall.h"
#include "common/store/project/enclosing.h"
#include "common/store/project/profiles.h"
#include "tools/om-grep/relevance.h"
#include "tools/om-grep/session_state.h"

namespace om {
namespace {

using std::chrono::seconds;

// For all that a hook does apart from waiting for a dream, which takes it some milliseconds.
constexpr seconds kGrace{2};
constexpr std::chrono::milliseconds kMostForEmbeddings{600};
// At 10,000 characters Claude Code swaps the text for a preview, and at as many bytes Codex cuts its middle
// out.
constexpr std::size_t kMostBytes = 9'800;
constexpr const char* kNothing = "{}\n";

std::size_t most_memories(const Config& config) {
  const double most = config.number("hooks.memories").value_or(3);
  if (most < 0 || most > 20 || std::floor(most) != most)
    config.refuse("hooks.memories", "a whole number up to 20");
  return static_cast<std::size_t>(most);
}

// Agents wrap a hook's text in tags of their own, which a memory must not be able to close. Nor does "&lt;"
// keep it from closing our frame, since Gemini CLI spells the frame's own tags so.
std::string without_inner_end_tags(std::string framed) {
  for (std::size_t at = 0; (at = framed.find("</", at)) < framed.rfind("</");) framed.replace(at, 1, "‹");
  for (std::size_t at = 0; (at = framed.find("&lt;", at)) != std::string::npos;) framed.replace(at, 4, "‹");
  return framed;
}

class Hook {
 public:
  Hook(cli::Tool& tool, const GrepOptions& options, const cli::HookEvent& event)
      : tool_(tool),
        options_(options),
        event_(event),
        request_(
            make_request(tool, options, event.folder.empty() ? working_directory() : Path(event.folder))),
        recall_(tool.store(), tool.config(), tool.diagnostics()),
        session_state_(tool.store(), event) {
    // Unasked, even the home folder gets nothing of any project.
    std::vector<std::string>& projects = request_.filter.projects;
    if (projects.empty() && request_.here.root.empty()) projects = no_project_values();
  }

  std::string context() {
    const bool is_prompt = event_.name == "UserPromptSubmit" || event_.name == "BeforeAgent";
    // Gemini CLI puts what SessionStart gives in front of the first prompt, and drops that prompt when the
    // session is resumed. So its sessions are opened with their first prompt instead.
    const bool opens = event_.agent == cli::Agent::kGeminiCli ? is_prompt && session_state_.is_new()
                                                              : event_.name == "SessionStart";
    if ((!opens && !is_prompt) || is_excluded(tool_.config(), event_.folder, request_.here)) return {};

    if (opens && event_.cause != "resume") session_state_.start_over();
    await_dream();
    return recall_.read([&](const search::SearchContext& context) {
      context.vector_search.limit_wait(kMostForEmbeddings);
      search::Told told = session_state_.told();
      const std::string briefing = opens ? brief_into(told, context) : "";
      const std::vector<search::Hit> hits =
          is_prompt ? bearing(told, context, kMostBytes - briefing.size()) : std::vector<search::Hit>();
      if (!opens && hits.empty()) return std::string();
      // What cannot be noted would come again with every prompt.
      if (!session_state_.save(told) && is_prompt) return std::string();
      search::note_recalled(tool_.store(), hits);
      return briefing + (briefing.empty() || hits.empty() ? "" : "\n") + describe(hits);
    });
  }

 private:
  // What was said in this very session, the agent knows.
  void await_dream() {
    const std::chrono::milliseconds patience =
        memory::configured_wait_limit(tool_.config(), "hooks.wait", seconds(1));
    cli::give_up_after(patience + kGrace, kNothing);
    memory::DreamTrigger dream_trigger(tool_.store(), tool_.config());
    if (dream_trigger.has_backlog(event_.name == "SessionStart" ? "" : event_.session))
      dream_trigger.catch_up(patience);
  }

  std::string brief_into(search::Told& told, const search::SearchContext& context) const {
    std::size_t budget =
        std::min(options_.budget.value_or(search::configured_budget(tool_.config())), kMostBytes / 3);
    for (;;) {
      const search::Briefing briefing = search::brief(context, request_, budget, told);
      std::string text = without_inner_end_tags(briefing.text);
      if (text.size() <= kMostBytes) {
        told.memories.insert(briefing.memories.begin(), briefing.memories.end());
        return text;
      }
      budget = budget * kMostBytes / text.size();
    }
  }

  std::vector<search::Hit> bearing(search::Told& told, const search::SearchContext& context,
                                   std::size_t room) const {
    const std::size_t most = options_.limit.value_or(most_memories(tool_.config()));
    std::vector<search::Hit> hits =
        most == 0 ? std::vector<search::Hit>() : relevant_memories(event_.prompt, context, request_);
    // The best are taken first, so a prompt that is sent again does not bring the next best.
    std::erase_if(hits, [&](const search::Hit& hit) { return was_said_here(*hit.memory(), context); });
    hits.resize(std::min(hits.size(), most));
    std::erase_if(hits, [&](const search::Hit& hit) { return told.memories.contains(hit.memory()->id); });
    while (describe(hits).size() > room) hits.pop_back();
    for (const search::Hit& hit : hits) told.memories.insert(hit.memory()->id);
    return hits;
  }

  bool was_said_here(const Memory& memory, const search::SearchContext& context) const {
    return !event_.session.empty() && !memory.evidence.empty() &&
           search::resolve_conversation(context, memory.evidence.back().turn) == event_.session;
  }

  static std::string describe(const std::vector<search::Hit>& hits) {
    if (hits.empty()) return {};
    const search::Query none;
    search::TermFinder finder(none);
    std::string body = "May bear on this prompt:\n";
    for (const search::Hit& hit : hits) body += "- " + search::describe_for_model(hit, finder, 0) + '\n';
    return without_inner_end_tags(frame(body));
  }

  cli::Tool& tool_;
  const GrepOptions& options_;
  const cli::HookEvent& event_;
  search::SearchRequest request_;
  search::Recall recall_;
  SessionState session_state_;
};

std::string reply_to_event(cli::Tool& tool, const GrepOptions& options) {
  const cli::HookEvent event = cli::read_hook_event();
  if (!stamp_of(tool.store().root())) return "{}";
  cli::note_hook_fired(tool.store(), event);
  const std::string context = Hook(tool, options, event).context();
  if (context.empty()) return "{}";
  json::Writer out;
  out.begin_object().key("hookSpecificOutput").begin_object();
  out.field("hookEventName", event.name).field("additionalContext", context);
  return out.end_object().end_object().take();
}

}  // namespace

void answer_hook(cli::Tool& tool, const GrepOptions& options) {
  cli::give_up_after(kGrace, kNothing);
  std::string reply;
  try {
    reply = reply_to_event(tool, options);
  } catch (...) {
    cli::give_up_after({});
    tool.output().write(kNothing);
    throw;
  }
  cli::give_up_after({});
  tool.output().line(reply);
}

}  // namespace om
