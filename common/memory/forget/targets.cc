#include "common/memory/forget/targets.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/base/util/strings.h"
#include "common/search/query/filter.h"
#include "common/store/files/forgotten_checkpoints.h"

namespace om::memory {
namespace {

using index::Doc;
using index::Facet;

class TargetFinder {
 public:
  TargetFinder(const ForgetRequest& request, const index::TurnIndex& turns, CortexWriter& writer)
      : request_(request), turns_(turns), writer_(writer) {}

  Targets find() {
    for (const std::string& id : request_.memories) {
      if (!is_forgotten(id)) targets_.facts.insert(writer_.resolve(id, "").id);
    }
    for (const std::string& id : request_.ids) add_memory_or_turn(id);
    for (const TurnName& name : request_.turns) add_turn(name);
    for (const std::string& id : request_.conversations) add_conversation(id);
    for (const std::string& name : request_.projects) add_project(name);
    return std::move(targets_);
  }

 private:
  static std::uint64_t key_of(const Turn& turn) {
    return conversation_key(turn.profile, turn.source, turn.conversation);
  }

  template <typename Record>
  bool is_in_profile(const Record& record) const {
    return request_.profile.empty() || record.profile == request_.profile;
  }

  bool is_forgotten(const std::string& id) {
    return writer_.claims().tombstones().forgot(id) && !writer_.current(id);
  }

  std::vector<Doc> turns_starting(std::string_view start) const {
    std::vector<Doc> docs = start.empty() ? std::vector<Doc>() : turns_.with_possible_id_prefix(start);
    std::erase_if(docs, [&](Doc doc) { return !turns_.load(doc).id.starts_with(start); });
    return docs;
  }

  // The index has only hashes of conversation ids, so a prefix search must read every turn.
  std::vector<Doc> turns_of_conversations_starting(std::string_view start) const {
    std::vector<Doc> docs;
    for (Doc doc = 0; doc < turns_.table().size() && !start.empty(); ++doc) {
      if (!turns_.table().is_hidden(doc) && turns_.load(doc).conversation.starts_with(start))
        docs.push_back(doc);
    }
    return docs;
  }

  void add_memory_or_turn(const std::string& id) {
    std::vector<std::string> memories = writer_.ids_starting(to_lower(id));
    std::vector<Doc> docs = turns_.with_id(id);
    const bool whole_memory_id = memories == std::vector{to_lower(id)};
    if (docs.empty() && is_forgotten(id)) return;
    if (!docs.empty() && !whole_memory_id) memories.clear();
    if (docs.empty() && !whole_memory_id) docs = turns_starting(id);
    if (const std::size_t found = memories.size() + docs.size(); found != 1)
      throw UnknownId("memory or turn", id, found);
    targets_.facts.insert(memories.begin(), memories.end());
    targets_.single_turns.insert(docs.begin(), docs.end());
  }

  void add_turn(const TurnName& name) {
    const auto of_source = [&](std::vector<Doc> docs) {
      std::erase_if(docs,
                    [&](Doc doc) { return !name.source.empty() && turns_.load(doc).source != name.source; });
      return docs;
    };
    std::vector<Doc> docs = of_source(turns_.with_id(name.id));
    if (docs.empty() && writer_.claims().tombstones().covers(Turn{.id = name.id, .source = name.source}))
      return;
    // A name with a source was piped in as a record, so its id is not a prefix.
    if (docs.empty() && name.source.empty()) docs = turns_starting(name.id);
    if (docs.size() != 1) throw UnknownId("turn", name.id, docs.size());
    targets_.single_turns.insert(docs.front());
  }

  void add_conversation(const std::string& id) {
    // Maps each conversation's key to one of its turns.
    const auto conversations_of = [this](const std::vector<Doc>& docs) {
      std::map<std::uint64_t, Doc> found;
      for (const Doc doc : docs) {
        if (const Turn turn = turns_.load(doc); is_in_profile(turn)) found.emplace(key_of(turn), doc);
      }
      return found;
    };
    auto found = conversations_of(turns_.conversation(id));
    if (found.empty()) found = conversations_of(turns_.with_id(id));
    if (found.empty()) found = conversations_of(turns_of_conversations_starting(id));
    if (found.size() != 1) throw UnknownId("conversation", id, found.size());

    const auto [key, member] = *found.begin();
    targets_.turns.insert(member);
    const std::string conversation = turns_.load(member).conversation;
    if (conversation.empty()) return;
    targets_.conversations.insert(key);
    for (const Doc doc : turns_.conversation(conversation)) {
      if (key_of(turns_.load(doc)) == key) targets_.turns.insert(doc);
    }
  }

  // Adds the records with this path or repo, and returns all paths and repos that those records have.
  std::set<std::string> add_records_in(const std::string& place) {
    std::set<std::string> places;
    const auto fits = [&](const auto& record) {
      if (!is_in_profile(record) || (record.project != place && record.repo != place)) return false;
      for (const std::string& each : {record.project, record.repo}) {
        if (each.empty()) continue;
        places.insert(each);
        targets_.projects.insert(project_key(record.profile, each));
        targets_.projects.insert(forgotten_folder_key(each));
      }
      return true;
    };
    const std::string term = facet_term(Facet::kProject, place);
    for (const Doc doc : turns_.table().visible_with(term)) {
      if (fits(turns_.load(doc))) targets_.turns.insert(doc);
    }
    const index::Table& memories = writer_.memories().table();
    for (const Doc doc : memories.visible_with(term)) {
      writer_.claims().release();
      const auto memory = writer_.current(std::string(id_in(memories.entry(doc).label)));
      if (memory && fits(*memory)) targets_.project_memories.insert(memory->id);
    }
    return places;
  }

  // A project may have a different path on each device. Paths with the same repo are one project.
  void add_project(const std::string& name) {
    std::set<std::string> known = search::facet_values(turns_.table(), Facet::kProject);
    known.merge(search::facet_values(writer_.memories().table(), Facet::kProject));
    known.erase("");
    if (known.contains(name)) {
      known = {name};
    } else {
      std::erase_if(known, [&](const std::string& place) {
        return to_lower(search::project_name(place)) != to_lower(name);
      });
    }

    std::set<std::string> joined;
    std::vector<std::string> projects;
    for (const std::string& start : known) {
      if (joined.contains(start)) continue;
      const std::size_t before = joined.size();
      for (std::vector<std::string> waiting{start}; !waiting.empty();) {
        const std::string next = std::move(waiting.back());
        waiting.pop_back();
        for (const std::string& place : add_records_in(next)) {
          if (joined.insert(place).second && place != next) waiting.push_back(place);
        }
      }
      if (joined.size() != before) projects.push_back(start);
    }
    if (projects.empty()) {
      throw UnknownId(0, "the store has nothing from that project", "give its name, its path or its repo");
    }
    if (projects.size() > 1)
      throw UnknownId(projects.size(), fmt::format("{} projects have that name", projects.size()),
                      "give one of: " + join(projects, ", "));
  }

  const ForgetRequest& request_;
  const index::TurnIndex& turns_;
  CortexWriter& writer_;
  Targets targets_;
};

}  // namespace

Targets find_targets(const ForgetRequest& request, const index::TurnIndex& turns, CortexWriter& writer) {
  return TargetFinder(request, turns, writer).find();
}

}  // namespace om::memory
