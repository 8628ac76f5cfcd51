#include "tools/om-parse/reading.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/base/text/frame.h"
#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/base/util/own_call.h"
#include "common/base/util/strings.h"
#include "tools/om-parse/authors.h"
#include "tools/om-parse/long_turns.h"
#include "tools/om-parse/text.h"

namespace om::parse {
namespace {

constexpr std::size_t kMostWarnings = 10;
constexpr Time kLastTime = std::chrono::sys_days(std::chrono::year(9999) / 12 / 31);

std::uint32_t shorten(std::uint64_t digest) { return static_cast<std::uint32_t>(digest); }

std::uint32_t fullness_of(const Turn& turn) {
  constexpr std::size_t kUpdateWeight = 256;  // More than an update can take from the counts below.
  std::size_t work = static_cast<std::size_t>(turn.updates) * kUpdateWeight + turn.files.size();
  for (const Command& command : turn.commands)
    work += (command.unfinished ? 1U : 2U) + (command.failed ? 1U : 0U) + (command.error.empty() ? 0U : 1U);
  if (!turn.branch.empty()) ++work;
  const std::size_t revision = static_cast<std::size_t>(turn.parser_revision) * 2 * kMaxRecordBytes;
  return shorten(revision + turn.assistant.size() + work + turn.aliases.size());
}

// Leaves only what the person typed, and marks the turn if that changes it.
void apply_correction(Turn& turn, std::optional<wire::TypedText> typed) {
  const std::size_t size = turn.user.size() + turn.assistant.size();
  if (typed) turn.user = std::move(typed->text);
  if (typed && typed->is_automatic) {
    turn.assistant.clear();
    turn.commands.clear();
    turn.files.clear();
    turn.todos.reset();
    turn.branch.clear();
    turn.updates = 0;
  }
  strip_frames(turn.user);
  strip_frames(turn.assistant);
  if (typed || turn.user.size() + turn.assistant.size() < size) turn.parser_revision = kParserRevision;
}

void make_relative(std::vector<std::string>& files, const std::string& root) {
  const std::string prefix = root + '/';
  for (std::string& file : files) {
    if (!root.empty() && file.starts_with(prefix)) file.erase(0, prefix.size());
  }
}

// An agent that was cut off may have worked without writing a word.
bool has_reply(const Turn& turn) {
  return !turn.assistant.empty() || !turn.commands.empty() || !turn.files.empty() || turn.todos;
}

}  // namespace

Reading::Reading(const Run& run, const Found& file, FileState before, const Deliver& deliver)
    : run_(run),
      file_(file),
      deliver_(deliver),
      origin_(file.path == "-" ? "stdin" : file.path),
      before_(std::move(before)) {
  after_.hook_folder = before_.hook_folder;
}

Time Reading::modified() const {
  return file_.modified > 0 ? Time(std::chrono::milliseconds(file_.modified / 1'000'000)) : now();
}

bool Reading::was_discovered() const {
  return file_.standing == Standing::kExpected && !run_.settings.sources.at(source_).paths;
}

void Reading::skipped_by_others(std::size_t chats) {
  after_.by_others = chats;
  if (chats <= before_.by_others) return;
  report({.problem = {.file = origin_,
                      .cause = fmt::format("skipped {} that git says someone else committed",
                                           counted(chats, "chat", "chats")),
                      .remedy = kHowToImport},
          .affects_many = true});
}

void Reading::warn(Problem problem) {
  if (++warnings_ > kMostWarnings + 1) return;
  if (warnings_ > kMostWarnings) problem = {.cause = "there is more damage, which is not listed"};
  if (problem.file.empty()) problem.file = origin_;
  report({std::move(problem)});
}

json::Value Reading::parse_row(json::Document& document, std::string_view text, std::string_view table) {
  const json::Value value = document.parse(text);
  if (!document.ok())
    warn({.cause = fmt::format("skipped a row of {}: {}", table, document.problem().cause)});
  return value;
}

void Reading::report(Report report) { batch_.reports.push_back(std::move(report)); }

bool Reading::is_unchanged(std::string_view conversation, std::uint64_t version) {
  const auto sent = before_.sent.find(key_of(conversation));
  if (sent == before_.sent.end() || sent->second.version != shorten(version)) return false;
  after_.sent.insert(*sent);
  if (sent->second.last != 0) understood();
  return true;
}

void Reading::mark_turn(const Entries& entries, std::string state) {
  if (!entries.by_lines()) return;
  after_.resume = entries.position();
  after_.state = std::move(state);
}

const Reading::Location& Reading::locate(const std::string& folder) {
  const auto [known, is_new] = locations_.try_emplace(folder);
  Location& location = known->second;
  if (is_new && !folder.empty()) {
    location.project = project_at(folder);
    location.excluded = run_.settings.exclusions.covers(folder, location.project);
  }
  return location;
}

std::string Reading::key_of(std::string_view conversation) const {
  return to_hex(hash_fields({origin_, conversation})).substr(0, 12);
}

void Reading::send(Item item) {
  if (item.line.size() > kMaxRecordBytes) {
    return warn({.cause = "a turn is larger than the limit of 64 MiB, and was skipped"});
  }
  batch_.bytes += item.line.size();
  // Copies needs a prompt without a reply in one batch with the next.
  const std::size_t limit = item.is_unanswered ? 2 * batch_bytes_ : batch_bytes_;
  batch_.items.push_back(std::move(item));
  if (batch_.bytes >= limit) deliver_(std::exchange(batch_, {}));
}

void Reading::send_memories() {
  if (memories.empty()) return;
  understood();
  for (const auto& matches : retractions) std::erase_if(memories, matches);
  Outbox outbox(*this, "memories", true);
  for (Memory& memory : std::exchange(memories, {})) outbox.add(std::move(memory));
  outbox.finish();
}

Outbox::Outbox(Reading& reading, std::string_view conversation, bool may_be_short)
    : reading_(reading), key_(reading.key_of(conversation)) {
  if (const auto sent = reading.before_.sent.find(key_); sent != reading.before_.sent.end()) {
    before_ = sent->second;
  }
  if (before_.count == 0 && !may_be_short) {
    messages_wanted_ = reading.run_.settings.sources.at(reading.source_).min_messages;
  }
  // The turns before the last are not read again.
  if (reading.resumed_ && before_.count > 0) now_ = {.count = before_.count - 1, .earlier = before_.earlier};
  if (reading.resumed_) note_folder(reading.before_.first_folder.value_or(""));
}

void Outbox::note_folder(std::string_view folder) {
  if (first_folder_.empty() && !folder.empty()) reading_.after_.first_folder = first_folder_ = folder;
}

// Checks the signs other than the turn's folder: its repo, its edited files, or a folder that is unknown.
bool Outbox::may_be_excluded(const Turn& turn) {
  const Exclusions& exclusions = reading_.run_.settings.exclusions;
  if (exclusions.empty()) return false;
  const auto is_in_excluded_folder = [this](const std::string& file) {
    return file.starts_with('/') && reading_.locate(Path(file).parent_path().string()).excluded;
  };
  if (exclusions.covers(turn.repo) || std::ranges::any_of(turn.files, is_in_excluded_folder)) return true;
  if (!reading_.folder_slug.empty()) return exclusions.may_cover_slug(reading_.folder_slug);
  // A chat on a site has no folder, but a coding agent's chat may have been in any folder.
  return first_folder_.empty() && reading_.source_->places != nullptr &&
         !is_one_of(turn.source, {"openclaw", "onememory_python"});
}

// Returns false if the turn must not be recorded.
bool Outbox::fill_in(Turn& turn, std::string folder) {
  const Settings& settings = reading_.run_.settings;
  if (folder.empty()) {
    std::string& of_hook = reading_.after_.hook_folder;
    if (of_hook.empty()) of_hook = settings.hook_folder;
    folder = of_hook;
  }
  note_folder(folder);
  const Reading::Location& start = reading_.locate(first_folder_);
  const Reading::Location& here = reading_.locate(folder);
  const Project& project = here.project;
  if (turn.source.empty()) turn.source = reading_.source_->name;
  const bool excluded = start.excluded || here.excluded || may_be_excluded(turn) || is_own_prompt(turn.user);
  if (turn.time > kLastTime) turn.time = kLastTime;  // Some sources add to a time that the file gives.
  turn.origin = reading_.origin_;
  turn.project = project.root;
  if (!project.repo.empty()) turn.repo = project.repo;
  turn.profile = settings.profile.empty() ? settings.profiles.assigned_to(folder, {turn.project, turn.repo})
                                          : settings.profile;
  if (turn.profile.empty() && folder != first_folder_)
    turn.profile = settings.profiles.assigned_to(first_folder_, start.project);
  make_relative(turn.files, turn.project);
  // om-capture may have seen that a site's chat is temporary. An agent's transcript is read regardless,
  // because it may be read before om-capture has seen the reply.
  const bool is_unrecorded =
      reading_.source_->places == nullptr &&
      (settings.unrecorded.has_turn(turn) || settings.unrecorded.has_conversation_of(turn) ||
       settings.unrecorded.has_time_of(turn));
  return !excluded && !is_unrecorded;
}

// om-capture sees a prompt with its interjections as one turn, and only the end of the reply.
void Outbox::add_wording_aliases(std::vector<Draft>& drafts) {
  Turn& first = drafts.front().turn;
  Turn captured{.time = std::min(first.time, std::optional(kLastTime)),
                .user = first.user,
                .assistant = first.assistant};
  for (const Draft& draft : drafts) {
    if (!draft.turn.split_from.empty() && !draft.turn.assistant.empty())
      captured.assistant = draft.turn.assistant;
  }
  if (!captured.time || captured.assistant.empty()) return;
  const auto add_alias = [&] {
    // The same words sent twice are two turns, however close their times are.
    const auto [alias, is_new] = wordings_.insert(wire::wording_alias(captured));
    if (is_new) first.aliases.push_back(*alias);
  };
  add_alias();
  if (const auto& typed = drafts.front().typed; typed && !typed->text.empty()) {
    captured.user = typed->text;
    add_alias();
  }
}

void Outbox::add(Turn turn, std::string folder) {
  std::vector<Draft> drafts;
  drafts.push_back({std::move(turn), std::move(folder)});
  add(std::move(drafts));
}

bool Outbox::add(std::vector<Draft> drafts) {
  if (reading_.source_->goes_by_wording) add_wording_aliases(drafts);
  std::vector<Item> items;
  std::uint64_t digest = 0;
  std::size_t messages = 0;
  bool are_all_wanted = true;
  for (auto& [turn, folder, typed] : drafts) {
    const bool is_wanted = fill_in(turn, std::move(folder));
    are_all_wanted = are_all_wanted && is_wanted;
    if (!are_all_wanted) turn.todos.reset();  // The plan may have steps from the excluded part.
    apply_correction(turn, std::move(typed));
    limit_commands(turn);
    limit_files(turn);
    const std::uint32_t fullness = fullness_of(turn);
    // The digest uses sizes instead of the text, which is not redacted yet.
    const std::string outline = fmt::format("{} {} {} {}", digest, turn.user.size(), fullness, turn.model);
    digest = hash_fields({turn.id, outline, turn.project});
    messages += has_reply(turn) ? 2 : 1;
    if (!is_wanted || (turn.user.empty() && turn.assistant.empty() && !is_withdrawn(turn))) continue;
    items.push_back({.line = to_json(turn),
                     .conversation = turn.conversation,
                     .keys = identity_keys(turn),
                     .words = hash(turn.user),
                     .fullness = fullness,
                     .time = turn.time.value_or(Time::max()).time_since_epoch().count(),
                     .is_withdrawal = is_withdrawn(turn),
                     .is_unanswered = turn.assistant.empty()});
  }
  add(std::move(items), digest, messages);
  return are_all_wanted;
}

void Outbox::add(Memory memory) {
  memory.text = trim(memory.text);
  if (memory.text.empty()) return;
  std::erase(memory.entities, "");
  memory.source = reading_.source_->name;
  memory.profile = reading_.run_.settings.profile;
  memory.by = Author::kImport;
  const std::uint64_t digest = hash_fields({digest_of(memory.text), name_of(memory.status)});
  add({Item{.line = to_json(memory), .is_memory = true, .keys = {digest}}}, digest, 0);
}

void Outbox::add(std::vector<Item> items, std::uint64_t digest, std::size_t messages) {
  if (now_.last != 0) now_.earlier = shorten(hash(to_hex(now_.last), now_.earlier));
  now_.last = shorten(digest) | 1U;
  ++now_.count;
  messages_wanted_ -= std::min(messages_wanted_, messages);

  if (now_.count == before_.count && now_.earlier == before_.earlier) {
    held_.clear();
    if (now_.last == before_.last) return;
  }
  for (Item& item : items) {
    item.source = reading_.source_;
    item.is_update = now_.count == before_.count && !item.is_memory;
    held_.push_back(std::move(item));
  }
  if (now_.count >= before_.count && messages_wanted_ == 0) release();
}

void Outbox::release() {
  for (Item& item : held_) reading_.send(std::move(item));
  held_.clear();
}

void Outbox::finish(std::uint64_t version) {
  if (messages_wanted_ == 0) {
    release();
  } else {
    // Too short so far. If it grows, it is read from its start.
    now_ = {.last = now_.last};
    reading_.after_.resume = {};
  }
  now_.version = shorten(version);
  if (reading_.run_.keeps_checkpoints && (now_.count > 0 || version != 0)) reading_.after_.sent[key_] = now_;
}

}  // namespace om::parse
