#include "common/search/index/turn_index.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/search/index/error_keys.h"
#include "common/search/index/turn_flags.h"
#include "common/store/files/record_files.h"

namespace om::index {
namespace {

constexpr std::size_t kIdStartBytes = 3;

std::uint32_t hash32(std::string_view text) { return static_cast<std::uint32_t>(hash(text)); }

std::uint32_t thread_of(std::string_view conversation) {
  return conversation.empty() ? 0 : hash32(conversation) | 1;
}

std::string conversation_value(std::string_view conversation) {
  return std::string(bytes_of(hash(conversation)));
}

// The key for looking up a turn by its id alone, without its source.
std::uint64_t bare_id_key(std::string_view id) { return hash_fields({"bare id", id}); }

// The key given to the document whose arrival caused `doc` to be hidden.
std::uint64_t replacement_key(Doc doc) { return hash_fields({"heir", bytes_of(doc)}); }

void append_strings(json::Value value, std::string& text) {
  if (value.is_string()) text.append(value.str()).append("\n");
  for (const json::Value item : value.items()) append_strings(item, text);
  for (const json::Member member : value.members()) append_strings(member.value, text);
}

bool ends_with_question(const Turn& turn) {
  const std::string_view last = turn.assistant.empty() ? turn.user : turn.assistant;
  const std::size_t stop = last.find_last_of(".!?");
  return (stop != std::string_view::npos && last[stop] == '?') || last.ends_with("？");
}

Table turn_table(const Store& store, RefreshMode mode) {
  const Path folder = store.index() / "turns";
  return mode == RefreshMode::kRebuild ? Table(folder) : Table::open(folder);
}

}  // namespace

std::string conversation_term(std::string_view conversation) {
  return facet_term(Facet::kConversation, conversation_value(conversation));
}

std::string unknown_text(const Turn& turn) {
  std::string text;
  const auto take = [&](const ExtraFields& fields) {
    for (const ExtraField& field : fields) append_strings(json::Document(field.json).root(), text);
  };
  take(turn.extra);
  for (const Command& command : turn.commands) take(command.extra);
  // Forgetting must find these too.
  if (!turn.branch.empty()) text.append(turn.branch).append("\n");
  for (const Command& command : turn.commands) {
    if (!command.error.empty()) text.append(command.error).append("\n");
  }
  if (!turn.todos) return text;
  for (const Todo& todo : *turn.todos) {
    text.append(todo.text).append("\n");
    take(todo.extra);
  }
  return text;
}

std::uint64_t prompt_key(const Turn& turn) {
  return hash_fields({"prompt", turn.source, turn.id, turn.user});
}

std::uint64_t corrected_key() { return hash("corrected"); }

TurnIndex::TurnIndex(const Store& store, const WriteAccess* access, RefreshMode mode,
                     Diagnostics& diagnostics)
    : store_(store), diagnostics_(&diagnostics), tombstones_(store), table_(turn_table(store, mode)) {
  if (access == nullptr) table_.detach();
  if (mode == RefreshMode::kAsSaved) return;
  read_all(turn_files(store_), "");
  commit();
}

void TurnIndex::close_file() {
  open_file_.reset();
  tombstones_.refresh();
}

ReadPositions& TurnIndex::progress() {
  if (!progress_) progress_.emplace(json::Document(table_.state()).root());
  return *progress_;
}

void TurnIndex::catch_up(const std::string& day) { read_all(turn_files(store_, day), day + '/'); }

// `names` must list all current files whose names start with `prefix`.
void TurnIndex::read_all(const std::vector<std::string>& names, const std::string& prefix) {
  if (!progress().has_no_missing_files(names, prefix)) throw Unusable();
  for (const std::string& name : names) {
    if (!read(name, ReadPositions::Change::kUnknown)) throw Unusable();
  }
}

void TurnIndex::commit() {
  json::Writer state;
  progress().write(state);
  table_.commit(state.take());
}

void TurnIndex::take_appended(const std::string& name) {
  if (!read(name, ReadPositions::Change::kAppended)) throw Unusable();
}

// Returns false if the file was rewritten.
bool TurnIndex::read(const std::string& name, ReadPositions::Change change) {
  return progress().read_new(store_.hippocampus(), name, change, [&](const Line& line) {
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
}

// Fills in fields that a hand-written line may lack, with values that are the same on every machine.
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
  const std::vector<Version> others = fullest(keys);
  const auto best = std::ranges::min_element(others, is_fuller, &Version::turn);
  const bool is_fullest = others.empty() || is_fuller(turn, best->turn);

  const Doc doc = table_.size();
  // A version that withdraws its turn is hidden too, and is recorded as its own replacement.
  const bool is_shown = is_fullest && !is_withdrawn(turn);
  const Doc replacement = is_fullest ? doc : best->doc;
  Builder& builder =
      table_.add({.time = *turn.time,
                  .stats = {.thread = thread_of(turn.conversation),
                            .merit = static_cast<std::uint8_t>(std::lround(100 * turn.salience.value_or(0))),
                            .asks = ends_with_question(turn)},
                  .place = {.offset = line.offset,
                            .size = static_cast<std::uint32_t>(line.text.size()),
                            .check = hash32(line.text),
                            .order = is_shown ? hash32(turn.id) : replacement},
                  .label = name});
  for (const std::uint64_t key : keys) builder.add_key(key);
  builder.add_key(bare_id_key(turn.id));
  builder.add_key(prompt_key(turn));
  builder.add_key(turn.parser_revision > 0 ? corrected_key() : uncorrected_key(turn.source, turn.id));
  if (!is_shown) {
    table_.hide(doc);
  } else {
    builder.add_text(turn.user, kFullWeight);
    builder.add_text(turn.assistant, kLightWeight);
    for (const Command& command : turn.commands) builder.add_text(command.run, kLightWeight);
    for (const std::string& file : turn.files) builder.add_text(file, kLightWeight);
    if (!turn.commands.empty()) builder.add_facet(Facet::kFlag, kRanCommandsFlag);
    for (const std::uint64_t key : error_keys(turn)) builder.add_key(key);
    if (turn.unattended) builder.add_facet(Facet::kFlag, kUnattendedFlag);
    builder.add_facet(Facet::kSource, turn.source);
    builder.add_facet(Facet::kProfile, turn.profile);
    builder.add_facet(Facet::kProject, turn.project);
    if (!turn.repo.empty()) builder.add_facet(Facet::kProject, turn.repo);
    if (!turn.conversation.empty())
      builder.add_facet(Facet::kConversation, conversation_value(turn.conversation));
    builder.add_facet(Facet::kIdStart, std::string_view(turn.id).substr(0, kIdStartBytes));
    if (const std::string unknown = unknown_text(turn); !unknown.empty()) {
      for (const std::string& term : Stemmer().terms(unknown)) builder.add_facet(Facet::kUnknownField, term);
    }
  }
  // Even a line that is not the fullest version may link turns that were separate so far.
  for (const Version& other : others) {
    if (!is_fullest && other.doc == best->doc) continue;
    table_.hide(other.doc);
    builder.add_key(replacement_key(other.doc));
  }
}

Doc TurnIndex::visible_version(Doc doc) const {
  std::vector<Doc> passed;
  while (table_.is_hidden(doc)) {
    if (table_.is_erased(doc) || passed.size() > table_.size()) throw Unusable();
    const auto shortcut = shortcuts_.find(doc);
    const Doc next = shortcut != shortcuts_.end()
                         ? shortcut->second
                         : table_.find_last(replacement_key(doc)).value_or(table_.entry(doc).place.order);
    if (next == doc) break;  // The turn was withdrawn.
    passed.push_back(doc);
    doc = next;
  }
  for (const Doc hidden : passed) shortcuts_[hidden] = doc;
  return doc;
}

std::vector<Version> TurnIndex::fullest(const std::vector<std::uint64_t>& keys) const {
  std::set<Doc> docs;
  for (const std::uint64_t key : keys) {
    if (const auto last = table_.find_last(key)) docs.insert(visible_version(*last));
  }
  std::vector<Version> found;
  found.reserve(docs.size());
  for (const Doc doc : docs) found.push_back({doc, load(doc)});
  return found;
}

std::map<std::string, std::uint64_t> TurnIndex::files_without(
    const std::vector<std::uint64_t>& keys, const std::set<std::string>& conversations) const {
  std::set<std::uint32_t> threads;
  for (const std::string& conversation : conversations) threads.insert(thread_of(conversation));
  std::set<std::string_view> affected{""};  // An erased document has no file.
  for (const std::uint64_t key : keys) {
    for (const Doc doc : table_.find(key)) affected.insert(table_.entry(doc).label);
  }
  std::unordered_map<std::string_view, std::uint64_t> indexed_bytes;
  auto file = indexed_bytes.end();
  for (Doc doc = 0; doc < table_.size(); ++doc) {
    const Entry entry = table_.entry(doc);
    if (file == indexed_bytes.end() || file->first != entry.label)
      file = indexed_bytes.try_emplace(entry.label).first;
    file->second += entry.place.size + 1;
    if (threads.contains(entry.stats.thread)) affected.insert(entry.label);
  }
  std::map<std::string, std::uint64_t> files;
  for (const auto& [name, bytes] : indexed_bytes) {
    if (affected.contains(name)) continue;
    const auto stamp = stamp_of(store_.hippocampus() / name);
    if (stamp && stamp->size == bytes) files.emplace(name, digest(*stamp));
  }
  return files;
}

void TurnIndex::erase_lost_lines() {
  std::map<std::string, std::vector<Doc>, std::less<>> rewritten;
  const std::vector<std::string> names = turn_files(store_);
  if (!progress().has_no_missing_files(names)) throw Unusable();
  for (const std::string& name : names) {
    if (!read(name, ReadPositions::Change::kUnknown)) rewritten.try_emplace(name);
  }
  for (Doc doc = 0; doc < table_.size() && !rewritten.empty(); ++doc) {
    if (const auto file = rewritten.find(table_.entry(doc).label); file != rewritten.end())
      file->second.push_back(doc);
  }
  Erasure erasure;
  for (const auto& [name, docs] : rewritten) realign(name, docs, erasure);
  table_.erase(erasure);
  commit();
}

// Matches the remaining lines of a rewritten file to `docs`. It relies on the lines having kept their order.
void TurnIndex::realign(const std::string& name, const std::vector<Doc>& docs, Erasure& erasure) {
  auto next = docs.begin();
  progress().start_over(name);
  const bool was_read = progress().read_new(store_.hippocampus(), name, ReadPositions::Change::kAppended,
                                            [&](const Line& line) {
                                              const std::uint32_t check = hash32(line.text);
                                              const auto same = std::find_if(next, docs.end(), [&](Doc doc) {
                                                const Place place = table_.entry(doc).place;
                                                return place.check == check && place.size == line.text.size();
                                              });
                                              if (same == docs.end()) throw Unusable();
                                              erasure.docs.insert(next, same);
                                              if (table_.entry(*same).place.offset != line.offset)
                                                erasure.offsets.emplace(*same, line.offset);
                                              next = same + 1;
                                            });
  if (!was_read) throw Unusable();
  erasure.docs.insert(next, docs.end());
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
  std::set<std::uint64_t> known_keys;  // Filled only once a version is found, because most turns are new.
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

std::vector<Doc> TurnIndex::with_possible_id_prefix(std::string_view start) const {
  std::set<std::string> terms;
  table_.for_each_term(facet_term(Facet::kIdStart, start.substr(0, kIdStartBytes)),
                       [&](const std::string& term, std::uint32_t) { terms.insert(term); });
  std::vector<Doc> docs;
  for (const std::string& term : terms)
    std::ranges::copy(table_.visible_with(term), std::back_inserter(docs));
  return docs;
}

void TurnIndex::sort_by_time(std::vector<Doc>& docs) const {
  std::ranges::sort(docs, [this](Doc a, Doc b) {
    const auto [time_a, time_b] = std::pair(table_.time(a), table_.time(b));
    return time_a != time_b ? time_a < time_b : table_.entry(a).place.order < table_.entry(b).place.order;
  });
}

}  // namespace om::index
