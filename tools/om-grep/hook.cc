#include "tools/om-grep/hook.h"

#include <algorithm>
#include <cmath>

#include "common/base/text/frame.h"
#include "common/base/util/strings.h"
#include "common/cli/hook.h"
#include "common/memory/dream/dream_trigger.h"
#include "common/memory/dream/transcript_trigger.h"
#include "common/search/query/briefing.h"
#include "common/search/query/history.h"
#include "common/search/query/recall.h"
#include "common/search/work/given.h"
#include "common/search/work/handoff_text.h"
#include "common/search/work/opening.h"
#include "common/store/project/profiles.h"
#include "tools/om-grep/hook_errors.h"
#include "tools/om-grep/hook_handoff.h"
#include "tools/om-grep/relevance.h"
#include "tools/om-grep/session_state.h"

namespace om {
namespace {

using search::kMaxReplyBytes;
using search::without_inner_end_tags;
using std::chrono::seconds;
using Opening = cli::Agent::Opening;
using Reply = cli::Agent::Reply;

// The time limit, not counting the wait for om-dream. A hook normally needs a few milliseconds.
constexpr seconds kTimeLimit{2};
constexpr std::chrono::milliseconds kEmbeddingTimeLimit{600};
constexpr const char* kEmptyReply = "{}\n";

std::size_t max_memories(const Config& config) {
  const double most = config.number("hooks.memories").value_or(3);
  if (most < 0 || most > 20 || std::floor(most) != most)
    config.refuse("hooks.memories", "a whole number up to 20");
  return static_cast<std::size_t>(most);
}

// Chooses the memories to give for one event.
class Hook {
 public:
  Hook(cli::Tool& tool, const GrepOptions& options, const cli::HookEvent& event)
      : tool_(tool),
        options_(options),
        event_(event),
        request_(
            make_request(tool, options, event.folder.empty() ? working_directory() : Path(event.folder))),
        recall_(tool.store(), tool.config(), tool.diagnostics()),
        session_(tool.store(), event),
        errors_(event),
        handoff_(event, session_.told()) {
    search::limit_to_folder(request_);
  }

  std::string context() {
    if (event_.failed) return after_failure();
    const bool is_prompt = event_.is_prompt();
    const bool opens = opens_session();
    // Qwen Code also sends an empty prompt after each tool call.
    if (!opens && (!is_prompt || event_.prompt.empty())) return {};
    if (is_excluded(tool_.config(), event_.folder, request_.here)) return {};

    const bool has_earlier_text = event_.cause == "resume" && event_.agent.opening == Opening::kAtStart;
    if (opens && !has_earlier_text) session_.start_over();
    catch_up(handoff_.needs_transcripts(tool_.store(), opens));
    return recall_.read([&](const search::SearchContext& indexes) {
      indexes.vector_search.limit_wait(kEmbeddingTimeLimit);
      search::Told told = session_.told();
      const bool gets_task = !told.has_task && handoff_.has_task();
      told.has_task = handoff_.has_task();
      search::Given given = given_at(opens ? "start" : "prompt");
      const std::vector<search::Handoff> resumed = handoff_.resumed(indexes, request_);
      given.add(resumed);
      const std::string handoff = without_inner_end_tags(search::handoff_text(resumed, indexes.today));
      std::string briefing = opens ? working_memory(told, given, indexes, handoff) : handoff;
      const std::string seen = seen_before(told, given, indexes, kMaxReplyBytes - briefing.size());
      briefing += (briefing.empty() || seen.empty() ? "" : "\n") + seen;
      const std::vector<search::Hit> hits =
          is_prompt ? new_memories(told, indexes, kMaxReplyBytes - briefing.size())
                    : std::vector<search::Hit>();
      if (!opens && !gets_task && briefing.empty() && hits.empty()) return std::string();
      // If the state cannot be saved, the same memories would be repeated with every prompt.
      if (!session_.save(told) && is_prompt) return std::string();
      search::note_recalled(tool_.store(), hits);
      for (const search::Hit& hit : hits) given.add(hit);
      search::note_given(tool_.store(), given);
      return briefing + (briefing.empty() || hits.empty() ? "" : "\n") + describe(hits);
    });
  }

 private:
  std::string after_failure() {
    if (errors_.is_empty() || is_excluded(tool_.config(), event_.folder, request_.here)) return {};
    return recall_.read([&](const search::SearchContext& indexes) {
      search::Told told = session_.told();
      search::Given given = given_at("failure");
      std::string seen = seen_before(told, given, indexes, kMaxReplyBytes);
      if (seen.empty() || !session_.save(told)) return std::string();
      search::note_given(tool_.store(), given);
      return seen;
    });
  }

  search::Given given_at(std::string_view occasion) const {
    return search::Given::to(event_.agent.name, event_.session.empty() ? event_.transcript : event_.session,
                             request_, occasion);
  }

  std::string seen_before(search::Told& told, search::Given& given, const search::SearchContext& indexes,
                          std::size_t room) const {
    // Replacing a "<" adds two bytes.
    return without_inner_end_tags(errors_.seen_before(indexes, request_, told, given, room / 2));
  }

  // Whether this event gets the working memory.
  bool opens_session() const {
    const std::string& cause = event_.cause;
    const bool lacks_it = session_.is_new() || cause == "compact" || cause == "clear" || cause == "resume";
    switch (event_.agent.opening) {
      case Opening::kAtStart: return event_.is_start();
      case Opening::kAtFirstPrompt: return event_.is_prompt() && lacks_it;
      case Opening::kAtFirstEvent: return (event_.is_start() || event_.is_prompt()) && lacks_it;
    }
    return false;
  }

  // Stores recent transcripts if asked to, and runs om-dream if there are new turns. This session's own turns
  // do not count: the agent has seen them.
  void catch_up(bool reads_transcripts) {
    const std::chrono::milliseconds wait_limit =
        memory::configured_wait_limit(tool_.config(), "hooks.wait", seconds(1));
    cli::give_up_after(wait_limit + kTimeLimit, kEmptyReply);
    if (reads_transcripts) {
      memory::store_recent_transcripts(tool_.store(), tool_.config(), options_.profile, wait_limit);
      cli::give_up_after(wait_limit + kTimeLimit, kEmptyReply);
    }
    memory::DreamTrigger dream_trigger(tool_.store(), tool_.config());
    if (dream_trigger.has_backlog(event_.is_start() ? "" : event_.session))
      dream_trigger.catch_up(wait_limit);
  }

  // If there is a whole hand-off, it follows the briefing and takes the place of the short form.
  std::string working_memory(search::Told& told, search::Given& given, const search::SearchContext& indexes,
                             const std::string& handoff) const {
    search::Asker asker = handoff_.asker();
    asker.has_worked = asker.has_worked || !handoff.empty();
    const std::size_t room =
        kMaxReplyBytes - std::min(kMaxReplyBytes, handoff.empty() ? 0 : handoff.size() + 1);
    const search::OpeningSettings settings = search::opening_settings(tool_.config(), options_.budget);
    const search::Briefing briefing =
        search::open_session_by_hook(indexes, request_, settings, asker, told, room);
    told.memories.insert(briefing.memories.begin(), briefing.memories.end());
    given.add(briefing);
    return briefing.text + (briefing.text.empty() || handoff.empty() ? "" : "\n") + handoff;
  }

  std::vector<search::Hit> new_memories(search::Told& told, const search::SearchContext& indexes,
                                        std::size_t room) const {
    const std::size_t most = options_.limit.value_or(max_memories(tool_.config()));
    std::vector<search::Hit> hits =
        most == 0 ? std::vector<search::Hit>() : relevant_memories(event_.prompt, indexes, request_);
    // Cut the list before dropping what was given earlier, so that repeating a prompt brings nothing new.
    std::erase_if(hits, [&](const search::Hit& hit) { return is_from_this_session(*hit.memory(), indexes); });
    hits.resize(std::min(hits.size(), most));
    std::erase_if(hits, [&](const search::Hit& hit) { return told.memories.contains(hit.memory()->id); });
    while (describe(hits).size() > room) hits.pop_back();
    for (const search::Hit& hit : hits) told.memories.insert(hit.memory()->id);
    return hits;
  }

  bool is_from_this_session(const Memory& memory, const search::SearchContext& indexes) const {
    return !event_.session.empty() && !memory.evidence.empty() &&
           search::resolve_conversation(indexes, memory.evidence.back().turn) == event_.session;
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
  SessionState session_;
  HookErrors errors_;
  HookHandoff handoff_;
};

std::string format_reply(const cli::HookEvent& event, const std::string& context) {
  json::Writer out;
  out.begin_object();
  if (event.agent.reply == Reply::kCursor) {
    if (event.is_prompt()) out.field("continue", true);
    out.optional_field("additional_context", context);
  } else if (!context.empty()) {
    if (event.agent.reply == Reply::kNestedAndOnTop) out.field("additionalContext", context);
    out.key("hookSpecificOutput").begin_object();
    out.field("hookEventName", event.name).field("additionalContext", context).end_object();
  }
  return out.end_object().take();
}

std::string reply_to_event(cli::Tool& tool, const GrepOptions& options) {
  const cli::HookEvent event = cli::read_hook_event();
  if (!stamp_of(tool.store().root())) return format_reply(event, "");
  cli::note_hook_fired(tool.store(), event);
  memory::note_profile(tool.store(), event.transcript, options.profile);
  return format_reply(event, Hook(tool, options, event).context());
}

}  // namespace

void answer_hook(cli::Tool& tool, const GrepOptions& options) {
  cli::give_up_after(kTimeLimit, kEmptyReply);
  std::string reply;
  try {
    reply = reply_to_event(tool, options);
  } catch (...) {
    cli::give_up_after({});
    tool.output().write(kEmptyReply);
    throw;
  }
  cli::give_up_after({});
  tool.output().line(reply);
}

}  // namespace om
