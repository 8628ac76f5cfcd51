#include "tools/om-parse/copies.h"

#include <utility>

#include "common/base/json/document.h"
#include "tools/om-parse/settings.h"

namespace om::parse {
namespace {

constexpr std::string_view kCopier = "specstory";

Turn turn_in(const Item& item) { return read_turn(json::Document(item.line).root()); }

void add_alias(Item& item, Turn turn, const std::string& alias) {
  if (std::ranges::count(turn.aliases, alias) == 0) turn.aliases.push_back(alias);
  item.line = to_json(turn);
}

bool may_have_unnamed_twin(const Item& item) {
  constexpr Time kAllCopiesNamed = std::chrono::sys_days(std::chrono::year(2026) / 1 / 1);
  return item.conversation.starts_with(kUnnamedCopy) ||
         (is_one_of(item.source->name, {"cursor", "copilot_vscode"}) &&
          item.time < kAllCopiesNamed.time_since_epoch().count());
}

}  // namespace

void Copies::filter(std::vector<Item>& items) {
  unanswered_items_ = 0;
  for (Item& item : std::exchange(items, {})) admit(std::move(item), items);
}

void Copies::admit(Item item, std::vector<Item>& admitted) {
  // SpecStory copies only agents, and each of those has a usual place.
  if (item.conversation.empty() || item.source->places == nullptr) return admitted.push_back(std::move(item));
  const bool is_copy = item.source->name == kCopier;
  if (item.conversation != conversation_ || item.source != source_) {
    conversation_ = item.conversation;
    source_ = item.source;
    recorded_ = look_up(turn_in(item));
    names_ = TurnNames();
    first_prompt_.clear();
    unanswered_.clear();
    unanswered_items_ = 0;
    if (!is_copy) originals_.insert(conversation_);
  }
  if (may_have_unnamed_twin(item)) name_by_words(item);
  if (!is_copy && recorded_.copy) return match_with_copy(std::move(item), admitted);
  if (!is_copy || (!recorded_.original && !originals_.contains(conversation_)))
    admitted.push_back(std::move(item));
}

// A copy may have prompts that follow each other under one header, which makes them one turn. The last of the
// original prompts replaces that turn, and if it was forgotten, all of them are.
void Copies::match_with_copy(Item item, std::vector<Item>& admitted) {
  Turn turn = turn_in(item);
  const std::string joined = unanswered_ + turn.user;
  const std::string joined_name = unanswered_.empty() ? "" : names_.next(conversation_, joined);
  const std::string name = names_.next(conversation_, turn.user);
  const std::size_t earlier_items = std::exchange(unanswered_items_, 0);
  unanswered_ = item.is_unanswered ? joined + "\n\n---\n\n" : "";

  if (!joined_name.empty() && was_forgotten(joined_name, turn))
    return admitted.resize(admitted.size() - earlier_items);
  if (was_forgotten(name, turn)) return;
  // A later reading may start in the middle, where the names of repeated prompts are wrong.
  if (!recorded_.original) {
    if (!joined_name.empty()) {
      turn.aliases.push_back(joined_name);
      turn.parser_revision = kParserRevision;
    }
    add_alias(item, turn, name);
  }
  if (item.is_unanswered) unanswered_items_ = earlier_items + 1;
  admitted.push_back(std::move(item));
}

// The same words, typed again after the forgetting, are a new turn.
bool Copies::was_forgotten(const std::string& name, const Turn& turn) {
  if (!tombstones_) tombstones_ = read_tombstones(store_);
  const std::uint64_t key = identity_keys({.aliases = {name}}).back();
  return std::ranges::any_of(*tombstones_, [&](const Tombstone& tombstone) {
    return tombstone.time >= turn.time && std::ranges::count(tombstone.turns, key) != 0;
  });
}

// The rest of the reply may differ, because a copy also describes tool calls.
void Copies::name_by_words(Item& item) {
  const Turn turn = turn_in(item);
  if (first_prompt_.empty()) first_prompt_ = digest_of(turn.user);
  const std::string opening = digest_of(trim(text_before(turn.assistant, "\n")));
  add_alias(item, turn, names_.next(make_id({turn.project, first_prompt_, opening}), turn.user));
}

Copies::Recorded Copies::look_up(Turn turn) {
  if (turn.profile.empty()) turn.profile = usual_profile_;
  return index::retry_until_usable(index::RefreshMode::kAsSaved, [&](index::RefreshMode mode) {
    if (!index_ || mode != index::RefreshMode::kAsSaved) index_.emplace(store_, nullptr, mode, silent_);
    Recorded recorded;
    // Hidden versions count too: of two joined turns, either may be the one that is shown.
    index::PostingCursor copies = index_->table().postings(facet_term(index::Facet::kSource, kCopier));
    index::PostingCursor turns = index_->table().postings(index::conversation_term(turn.conversation));
    for (; turns.doc() != index::kNoDoc; turns.next())
      (copies.seek(turns.doc()) ? recorded.copy : recorded.original) = true;
    for (const Source* source : all_sources()) {
      turn.source = source->name;
      if (index_->tombstones().covers_part_of_conversation(turn))
        (source->name == kCopier ? recorded.copy : recorded.original) = true;
    }
    return recorded;
  });
}

}  // namespace om::parse
