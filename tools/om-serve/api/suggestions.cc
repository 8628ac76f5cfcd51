// The operation that lists the suggestions in groups, each with the words that it came from.
#include <algorithm>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/memory/edit/quote_in_prompt.h"
#include "common/search/query/briefing.h"
#include "common/store/records/assistant_written.h"
#include "tools/om-serve/api/operations.h"

namespace om::serve {
namespace {

// An assistant's question to the user is at the end of its reply.
std::string end_of(std::string_view reply) {
  reply = trim(reply);
  if (reply.size() <= kPreviewCharacters) return squeeze(reply);
  return "…" + squeeze(reply.substr(clip(reply, reply.size() - kPreviewCharacters).size()));
}

// Adds the member "said", unless the words are an assistant's or all their turns are gone.
void write_said(json::Writer& out, const Memory& memory, const search::SearchContext& indexes,
                const search::Selection& own_turns, const Projects& projects) {
  if (is_by_assistant(memory)) return;
  for (auto said = memory.evidence.rbegin(); said != memory.evidence.rend(); ++said) {
    const auto found = turn_with_key(indexes, identity_key(said->source, said->turn));
    if (!found || own_turns.is_empty() || !own_turns.allows(found->doc)) continue;
    const auto& [doc, turn] = *found;
    std::vector<index::Doc> thread =
        turn.conversation.empty() ? std::vector{doc} : indexes.turns.conversation(turn.conversation);
    std::erase_if(thread, [&](index::Doc other) { return !own_turns.allows(other); });
    const auto place = std::ranges::find(thread, doc);
    const auto [before, quote, after] = memory::find_quote(said->quote, turn.user);

    out.key("said").begin_object().field("turn", turn.id).field("source", turn.source);
    out.optional_field("conversation", turn.conversation).field("time", format_time(*turn.time));
    projects.write_field(out, turn.project);
    out.field("before", before).field("quote", quote).field("after", after);
    out.field("reply", search::one_line(turn.assistant, kPreviewCharacters));
    if (place != thread.begin() && place != thread.end())
      out.optional_field("asked", end_of(indexes.turns.load(*std::prev(place)).assistant));
    out.field("title", search::one_line(indexes.turns.load(thread.empty() ? doc : thread.front()).user,
                                        kPreviewCharacters))
        .end_object();
    return;
  }
}

}  // namespace

Response list_suggestions(RequestContext& context, const Call& call) {
  search::Filter filter = context.filter(call);
  filter.suggestions = search::Suggestions::kOnly;
  return context.browse([&](const search::SearchContext& indexes, Catalogue& catalogue) {
    std::vector<Listed> waiting = catalogue.list(
        indexes, {indexes.memories.table(), search::Selection::Of::kMemories, filter}, Status::kSuggested);
    std::ranges::sort(waiting, std::greater(), &Listed::key);
    std::vector<const Wording*> wordings;
    wordings.reserve(waiting.size());
    for (const Listed& each : waiting) wordings.push_back(&catalogue.wording(indexes, each.item));
    const std::vector<std::vector<std::size_t>> groups = group_alike(wordings);
    std::vector<Listed> leaders;
    leaders.reserve(groups.size());
    for (const std::vector<std::size_t>& group : groups)
      leaders.push_back({waiting[group.front()].key, static_cast<std::uint32_t>(leaders.size())});

    const Page page(call, std::move(leaders));
    const search::Selection own_turns = search::Selection::of_turns(indexes, {.profile = filter.profile});
    const Projects projects(indexes, filter.profile);
    json::Writer out;
    page.write_fields(out.begin_object());
    out.field("suggested", waiting.size()).key("groups").begin_array();
    for (const Listed& group : page.items()) {
      out.begin_object().key("suggestions").begin_array();
      for (const std::size_t member : groups[group.item]) {
        const auto memory = indexes.memory(waiting[member].item);
        if (!memory) continue;
        out.begin_object().key("memory").raw(to_json(*memory));
        projects.write_field(out, memory->project);
        write_said(out, *memory, indexes, own_turns, projects);
        out.end_object();
      }
      out.end_array().end_object();
    }
    return reply_with(out.end_array());
  });
}

}  // namespace om::serve
