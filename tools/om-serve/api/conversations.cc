// The operations that list conversations and show one.
#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "common/base/text/words.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/history.h"
#include "common/search/query/query.h"
#include "common/search/work/work_turns.h"
#include "common/store/project/enclosing.h"
#include "common/store/records/future_dates.h"
#include "tools/om-serve/api/operations.h"

namespace om::serve {
namespace {

constexpr std::size_t kTurnsBefore = 2;

// Returns the last turn of each conversation. A turn without a conversation counts as one.
std::vector<Listed> last_turns(const index::Table& table, const search::Selection& selection) {
  const Time latest_valid = latest_valid_time();
  std::vector<Listed> last;
  std::unordered_map<std::uint32_t, std::size_t> places;
  for (index::Doc doc = 0; doc < table.size() && !selection.is_empty(); ++doc) {
    if (!selection.allows(doc)) continue;
    const std::uint32_t thread = table.stats(doc).thread;
    const Time time = table.time(doc) > latest_valid ? Time() : table.time(doc);
    const Listed turn{{.time = time, .identity = thread != 0 ? thread : table.entry(doc).place.check}, doc};
    const std::size_t place =
        thread == 0 ? last.size() : places.try_emplace(thread, last.size()).first->second;
    if (place == last.size()) last.push_back(turn);
    if (time >= last[place].key.time) last[place] = turn;
  }
  return last;
}

// Returns the threads of the latest conversations in `outside` whose prompts have one of the projects' names.
std::set<std::uint32_t> threads_naming(const search::SearchContext& indexes, const search::Selection& outside,
                                       const std::vector<std::string>& projects) {
  constexpr std::size_t kMostTurnsRead = 500;
  std::set<std::uint32_t> threads;
  for (const std::string& project : projects) {
    const std::string name = flatten(search::project_name(project));
    if (trim(name).empty()) continue;
    std::vector<index::Doc> docs(indexes.turns.table().size());
    std::iota(docs.begin(), docs.end(), 0);
    search::keep_turns_with_words(indexes, name, docs);
    docs = search::newest_first(indexes, outside, std::move(docs));
    docs.resize(std::min(docs.size(), kMostTurnsRead));
    for (const index::Doc doc : docs) {
      const std::uint32_t thread = indexes.turns.table().stats(doc).thread;
      if (thread != 0 && !threads.contains(thread) && contains(flatten(indexes.turns.load(doc).user), name))
        threads.insert(thread);
    }
  }
  return threads;
}

// Returns the whole text in pieces, of which every second one matches the query.
std::vector<std::string_view> split_at_matches(std::string_view text, search::TermFinder& finder) {
  std::vector<std::string_view> pieces;
  std::size_t done = 0;
  // A TermFinder reads only the start of a long text, so give it sections that end between words.
  for (std::size_t start = 0; start < text.size();) {
    std::string_view section = clip(text.substr(start), 16 * kKiB);
    if (const std::size_t blank = section.find_last_of(" \n");
        start + section.size() < text.size() && blank != std::string_view::npos)
      section = section.substr(0, blank + 1);
    for (const search::TermFinder::Found& word : finder.find(section)) {
      if (start + word.end <= done) continue;
      const std::size_t begin = std::max(done, start + word.begin);
      pieces.push_back(text.substr(done, begin - done));
      done = start + word.end;
      pieces.push_back(text.substr(begin, done - begin));
    }
    start += std::max<std::size_t>(section.size(), 1);
  }
  pieces.push_back(text.substr(done));
  return pieces;
}

std::string with_matches(const Turn& turn, search::TermFinder& finder) {
  if (!finder.has_terms()) return to_json(turn);
  json::Writer out;
  const auto write_text = [&](std::string_view name, std::string_view text) {
    if (const auto pieces = split_at_matches(text, finder); pieces.size() > 1) out.key(name).list(pieces);
  };
  const auto write_list = [&](std::string_view name, const auto& items, const auto& text_of) {
    const auto pieces_of = [&](const auto& item) {
      return split_at_matches(std::invoke(text_of, item), finder);
    };
    if (std::ranges::none_of(items, [&](const auto& item) { return pieces_of(item).size() > 1; })) return;
    out.key(name).begin_array();
    for (const auto& item : items) out.list(pieces_of(item));
    out.end_array();
  };
  out.begin_object();
  write_text("user", turn.user);
  write_text("assistant", turn.assistant);
  write_list("commands", turn.commands, &Command::run);
  write_list("files", turn.files, std::identity());
  const std::string matches = out.end_object().take();
  return matches == "{}" ? to_json(turn) : json_with(turn, {{"matches", matches}});
}

}  // namespace

Response list_conversations(RequestContext& context, const Call& call) {
  const search::Filter filter = context.filter(call);
  const auto shown = [&](const Turn& turn) {
    return to_json(call.flag("preview") ? preview_of(turn) : turn);
  };
  return context.recall().read([&](const search::SearchContext& indexes) {
    const search::Selection selection = search::Selection::of_turns(indexes, filter);
    search::Filter without_project = filter;
    without_project.projects = no_project_values();
    const search::Selection outside = search::Selection::of_turns(indexes, without_project);
    const index::Table& table = indexes.turns.table();
    std::vector<Listed> all = last_turns(table, selection);
    if (call.flag("named")) {
      std::set<std::uint32_t> threads = threads_naming(indexes, outside, call.texts("project"));
      for (const Listed& listed : all) threads.erase(table.stats(listed.item).thread);
      std::ranges::copy_if(last_turns(table, outside), std::back_inserter(all), [&](const Listed& listed) {
        return threads.contains(table.stats(listed.item).thread);
      });
    }
    const Page page(call, std::move(all));
    json::Writer out;
    page.write_fields(out.begin_object());
    out.key("conversations").begin_array();
    for (const Listed& listed : page.items()) {
      const bool is_inside = !selection.is_empty() && selection.allows(listed.item);
      const search::Conversation conversation =
          search::conversation_ending_in(indexes, is_inside ? selection : outside, listed.item);
      out.begin_object().field("turns", conversation.turns);
      out.key("first").raw(shown(conversation.first)).key("last").raw(shown(conversation.last)).end_object();
    }
    return reply_with(out.end_array());
  });
}

Response get_conversation(RequestContext& context, const Call& call) {
  const search::Filter filter = context.filter(call);
  return context.recall().read([&](const search::SearchContext& indexes) {
    const search::Selection selection = search::Selection::of_turns(indexes, filter);
    const auto allowed = [&](std::vector<index::Doc> docs) {
      std::erase_if(docs, [&](index::Doc doc) { return selection.is_empty() || !selection.allows(doc); });
      return docs;
    };
    const std::vector<index::Doc> named = allowed(indexes.turns.with_id(call.text("turn")));
    if (named.empty()) throw not_here("turn");
    const std::string conversation = indexes.turns.load(named.back()).conversation;
    const std::vector<index::Doc> docs =
        conversation.empty() ? std::vector{named.back()} : allowed(indexes.turns.conversation(conversation));

    Slice slice(call);
    if (!call.request().parameter("offset")) {
      const auto at = static_cast<std::size_t>(std::ranges::find(docs, named.back()) - docs.begin());
      slice.begin = at - std::min({at, kTurnsBefore, slice.end - 1});
      slice.end += slice.begin;
    }
    const search::Query query = search::parse_query(call.text("q"), indexes);
    search::TermFinder finder(query);
    json::Writer out;
    out.begin_object().field("total", docs.size()).field("offset", slice.begin).key("turns").begin_array();
    for (std::size_t at = slice.begin; at < std::min(slice.end, docs.size()); ++at)
      out.raw(with_matches(indexes.turns.load(docs[at]), finder));
    slice.write_next(out.end_array(), docs.size());
    return reply_with(out);
  });
}

}  // namespace om::serve
