#include "common/index/turn_index.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/base/hash.h"
#include "common/store/truth.h"

namespace om::index {
namespace {

std::uint32_t hash32(std::string_view text) { return static_cast<std::uint32_t>(hash(text)); }

std::string conversation_value(std::string_view conversation) {
  return std::string(bytes_of(hash(conversation)));
}

// The id alone, for people who name a turn without its source.
std::uint64_t bare_id_key(std::string_view id) { return hash_fields({"bare id", id}); }

bool ends_on_question(const Turn& turn) {
  const std::string_view last = turn.assistant.empty() ? turn.user : turn.assistant;
  const std::size_t stop = last.find_last_of(".!?");
  return (stop != std::string_view::npos && last[stop] == '?') || last.ends_with("？");
}

Table turn_table(const Store& store, Effort effort) {
  const Path folder = store.index() / "turns";
  return effort == Effort::kRebuild ? Table(folder) : Table::open(folder);
}

}  // namespace

std::string conversation_term(std::string_view conversation) {
  return facet_term(Facet::kConversation, conversation_value(conversation));
}

TurnIndex::TurnIndex(const Store& store, const WriteAccess* access, Effort effort, Diagnostics& diagnostics)
    : store_(store), diagnostics_(&diagnostics), tombstones_(store), table_(turn_table(store, effort)) {
  if (access == nullptr) table_.detach();
  if (effort == Effort::kAsSaved) return;
  read_all(turn_files(store_), "");
  commit();
}

void TurnIndex::close_file() {
  open_file_.reset();
  tombstones_.refresh();
}

Progress& TurnIndex::progress() {
  if (!progress_) progress_.emplace(json::Document(table_.state()).root());
  return *progress_;
}

void TurnIndex::catch_up(const std::string& day) { read_all(turn_files(store_, day), day + '/'); }

// `names` are all the files that there are now with that prefix.
void TurnIndex::read_all(const std::vector<std::string>& names, const std::string& prefix) {
  if (!progress().is_within(names, prefix)) throw Unusable();
  for (const std::string& name : names) read(name, Progress::Change::kUnknown);
}

void TurnIndex::commit() {
  json::Writer state;
  progress().write(state);
  table_.commit(state.take());
}

void TurnIndex::read(const std::string& name, Progress::Change change) {
  const bool only_grew = progress().read_new(store_.hippocampus(), name, change, [&](const Line& line) {
    std::optional<Turn> turn;
    try {
      turn = parse(name, line.text);
    } catch (const Error& error) {
      Problem problem = error.at((store_.hippocampus() / name).string(), line.number);
      problem.cause += "; the line is left as it is and not searched";
      diagnostics_->warning(problem);
      return;
    }
    if (!tombstones_.covers(*turn)) add(name, line, *turn);
  });
  if (!only_grew) throw Unusable();
}

// Fills in what a line that was added by hand may lack, the same way on every machine.
Turn TurnIndex::parse(std::string_view name, std::string_view line) const {
  const json::Value object = parse_or_throw(document_, line);
  if (kind_of(object) != "turn") throw Error("the record is not a turn");
  Turn turn = read_turn(object);
  if (turn.id.empty()) turn.id = derive_id(turn);
  if (!turn.time) turn.time = parse_time(name.substr(0, name.find('/'))).value_or(Time());
  if (turn.profile.empty()) turn.profile = kDefaultProfile;
  return turn;
}

void TurnIndex::add(const std::string& name, const Line& line, const Turn& turn) {
  const std::vector<std::uint64_t> keys = identity_keys(turn);
  std::vector<Version> all = versions(keys);
  const bool fullest =
      std::ranges::all_of(all, [&](const Version& other) { return is_fuller(turn, other.turn); });

  const Doc doc = table_.size();
  Builder& builder =
      table_.add({.time = *turn.time,
                  .brief = {.thread = turn.conversation.empty() ? 0 : hash32(turn.conversation) | 1,
                            .merit = static_cast<std::uint8_t>(std::lround(100 * turn.salience.value_or(0))),
                            .asks = ends_on_question(turn)},
                  .place = {.offset = line.offset,
                            .size = static_cast<std::uint32_t>(line.text.size()),
                            .check = hash32(line.text),
                            .order = hash32(turn.id)},
                  .label = name});
  for (const std::uint64_t key : keys) builder.add_key(key);
  builder.add_key(bare_id_key(turn.id));
  if (!fullest) {
    // The line may still join turns that were apart until now.
    table_.hide(doc);
    const auto best = std::ranges::min_element(all, [this](const Version& a, const Version& b) {
      return is_fuller(a.turn, b.turn) || (!is_fuller(b.turn, a.turn) && !table_.is_hidden(a.doc));
    });
    all.erase(best);
  } else {
    builder.add_text(turn.user, kFullWeight);
    builder.add_text(turn.assistant, kLightWeight);
    for (const Command& command : turn.commands) builder.add_text(command.run, kLightWeight);
    for (const std::string& file : turn.files) builder.add_text(file, kLightWeight);
    builder.add_facet(Facet::kSource, turn.source);
    builder.add_facet(Facet::kProfile, turn.profile);
    builder.add_facet(Facet::kProject, turn.project);
    if (!turn.repo.empty()) builder.add_facet(Facet::kProject, turn.repo);
    if (!turn.conversation.empty())
      builder.add_facet(Facet::kConversation, conversation_value(turn.conversation));
  }
  for (const Version& other : all) table_.hide(other.doc);
}

Turn TurnIndex::load(Doc doc) const {
  const Entry entry = table_.entry(doc);
  if (!open_file_ || open_name_ != entry.label) {
    open_name_ = entry.label;
    open_file_ = File::open_if_exists(store_.hippocampus() / open_name_);
    if (!open_file_) throw Unusable();
  }
  const std::uint64_t size = open_file_->stamp().size;
  if (entry.place.offset > size || entry.place.size > size - entry.place.offset) throw Unusable();
  const std::string line = open_file_->read_at(entry.place.offset, entry.place.size);
  if (hash32(line) != entry.place.check) throw Unusable();
  Turn turn = parse(entry.label, line);
  if (tombstones_.covers(turn)) throw Unusable();
  return turn;
}

std::vector<Version> TurnIndex::versions(std::vector<std::uint64_t> keys) const {
  std::vector<Version> found;
  std::set<std::uint64_t> known_keys;  // Most turns are new, so it is filled when a version is found.
  std::set<Doc> known_docs;
  for (std::size_t next = 0; next < keys.size(); ++next) {
    for (const Doc doc : table_.find(keys[next])) {
      if (!known_docs.insert(doc).second) continue;
      if (found.empty()) known_keys.insert(keys.begin(), keys.end());
      found.push_back({doc, load(doc)});
      for (const std::uint64_t key : identity_keys(found.back().turn)) {
        if (known_keys.insert(key).second) keys.push_back(key);
      }
    }
  }
  return found;
}

std::vector<Doc> TurnIndex::conversation(std::string_view conversation) const {
  std::vector<Doc> docs = table_.visible_with(conversation_term(conversation));
  sort_by_time(docs);
  return docs;
}

std::vector<Doc> TurnIndex::with_id(std::string_view id) const {
  std::vector<Doc> docs = table_.find_visible(bare_id_key(id));
  sort_by_time(docs);
  return docs;
}

void TurnIndex::sort_by_time(std::vector<Doc>& docs) const {
  std::ranges::sort(docs, [this](Doc a, Doc b) {
    const auto [time_a, time_b] = std::pair(table_.time(a), table_.time(b));
    return time_a != time_b ? time_a < time_b : table_.entry(a).place.order < table_.entry(b).place.order;
  });
}

}  // namespace om::index
