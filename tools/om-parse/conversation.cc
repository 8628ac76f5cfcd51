#include "tools/om-parse/conversation.h"

#include <algorithm>
#include <utility>

#include "common/base/util/strings.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_output.h"

namespace om::parse {
namespace {

constexpr std::size_t kMostWaitingEdits = 1000;
constexpr std::size_t kLongestCommand = 1000;
constexpr std::size_t kLongestName = 1000;

void add_once(std::vector<std::string>& names, std::string_view name, std::size_t most) {
  if (names.size() < most && name.size() <= kLongestName && std::ranges::find(names, name) == names.end()) {
    names.emplace_back(name);
  }
}

// Without a branch, git and the agents that ask it say "HEAD".
std::string_view as_branch(std::string_view name) {
  return name == "HEAD" || name.size() > kLongestName ? "" : name;
}

}  // namespace

void send_turns(Reading& reading, std::vector<Turn> turns) {
  if (turns.empty()) return;
  reading.understood();
  Outbox outbox(reading, turns.front().conversation);
  for (Turn& turn : turns) {
    turn.id = wire::qualified_id(turn.id, turn.conversation);
    std::erase_if(turn.aliases, std::not_fn(is_unique_id));
    outbox.add(std::move(turn), "");
  }
  outbox.finish();
}

void Conversation::prompt(std::string_view turn_id, std::optional<Time> time, std::string_view text) {
  flush();
  open(turn_id, time, text);
  aliased_ = 0;
  if (!verbatim && turn().user.starts_with('<')) correct({turn().user});
}

void Conversation::correct(const wire::TypedText& typed) {
  if (const auto& earlier = drafts_.back().typed; earlier && earlier->is_automatic) return;
  wire::TypedText cleaned = typed.text.empty() ? typed : wire::without_client_blocks(typed.text);
  if (cleaned.text != turn().user) drafts_.back().typed = std::move(cleaned);
}

void Conversation::interject(std::string_view turn_id, std::optional<Time> time, std::string_view text) {
  const bool splits = is_open();
  open(turn_id, time, text);
  if (is_unique_id(turn_id)) turn().aliases.emplace_back(turn_id);
  if (splits) {
    drafts_[aliased_].turn.parser_revision = kParserRevision;
    turn().split_from = drafts_[aliased_].turn.id;
  } else {
    aliased_ = drafts_.size() - 1;
  }
}

void Conversation::open(std::string_view turn_id, std::optional<Time> time, std::string_view text) {
  dismiss();
  settle_plan();
  drafts_.push_back({.turn = {.id = wire::qualified_id(turn_id, id),
                              .conversation = id,
                              .time = time,
                              .user = std::string(trim(text)),
                              .repo = repo,
                              .branch = std::string(as_branch(branch)),
                              .unattended = unattended},
                     .folder = folder});
  is_open_ = true;
}

// If a damaged prompt was skipped, the reply to it must not be added to the previous turn.
bool Conversation::is_open() {
  if (reading_.has_lost_prompt()) dismiss();
  return is_open_;
}

void Conversation::dismiss() {
  reading_.understood();
  list_edits();
  commands_.clear();
  commands_before_reply_ = 0;
  is_open_ = false;
}

void Conversation::flush() {
  if (is_open()) dismiss();
  settle_plan();
  // Steps from an excluded project must not appear in the plan of a later turn.
  if (!drafts_.empty() && !outbox_.add(std::exchange(drafts_, {}))) plan_ = {};
}

void Conversation::reply(std::string_view text) {
  if (trim(text).empty()) return;
  if (!is_open()) return reading_.note_unknown_entry();
  add_paragraph(turn().assistant, text);
  // Some logs record no outcomes. A reply shows that the work before it has ended.
  list_edits();
  std::vector<Command>& commands = turn().commands;
  for (; commands_before_reply_ < commands.size(); ++commands_before_reply_)
    commands[commands_before_reply_].unfinished = false;
}

void Conversation::model(std::string_view name) {
  if (is_open() && turn().model.empty()) turn().model = name;
}

void Conversation::alias(std::string_view other_id) {
  if (is_open() && is_unique_id(other_id))
    add_once(drafts_[aliased_].turn.aliases, other_id, wire::kMostAliases);
}

void Conversation::command(std::string_view call, std::string_view run) {
  if (!is_open() || trim(run).empty()) return;
  if (!call.empty() && !commands_.emplace(call, turn().commands.size()).second) return;
  turn().commands.push_back({.run = cut_safely(trim(run), kLongestCommand), .unfinished = !call.empty()});
}

void Conversation::edit(std::string_view call, std::string_view file) {
  if (is_open() && !file.empty() && file.size() <= kLongestName && edits_.size() < kMostWaitingEdits)
    edits_.push_back({std::string(call), std::string(file)});
}

void Conversation::outcome(std::string_view call, bool failed, std::string_view output) {
  if (plan_.awaits_outcome(call)) {
    plan_.note_outcome(call, failed);
    if (failed) ++turn().updates;
  }
  if (const auto found = commands_.find(call); found != commands_.end()) {
    Command& command = turn().commands[found->second];
    command.unfinished = false;
    command.failed = command.failed || failed;
    if (failed && command.error.empty()) command.error = error_in(output, reading_.run().settings.redactor);
  }
  if (!failed) return list_edits(call);
  std::erase_if(edits_, [&](const Edit& edit) { return edit.call == call; });
}

bool Conversation::awaits_outcome(std::string_view call) const {
  return commands_.contains(call) || std::ranges::find(edits_, call, &Edit::call) != edits_.end() ||
         plan_.awaits_outcome(call);
}

std::string_view Conversation::command_of(std::string_view call) const {
  const auto found = commands_.find(call);
  return found == commands_.end() ? std::string_view() : drafts_.back().turn.commands[found->second].run;
}

void Conversation::switch_branch(std::string_view name) {
  if (as_branch(name).empty()) return;
  branch = name;
  if (!is_open() || turn().branch == name) return;
  turn().branch = name;
  ++turn().updates;
}

void Conversation::plan(std::string_view call, PlanChange change) {
  if (drafts_.empty()) return;
  plan_.propose(call, std::move(change));
  ++turn().updates;
}

void Conversation::settle_plan() {
  if (std::optional<Todos> todos = plan_.settle()) turn().todos = std::move(todos);
}

bool Conversation::has_open_steps() {
  settle_plan();
  return plan_.has_open_steps();
}

void Conversation::start_new_plan() {
  settle_plan();
  plan_ = {};
}

void Conversation::list_edits(std::optional<std::string_view> call) {
  const auto is_meant = [&](const Edit& edit) { return !call || edit.call == *call; };
  for (const Edit& edit : edits_) {
    if (is_meant(edit)) turn().files.push_back(edit.file);
  }
  std::erase_if(edits_, is_meant);
}

void Conversation::finish(std::uint64_t version) {
  edits_.clear();  // They are listed once a later run has seen their outcome.
  flush();
  outbox_.finish(version);
}

}  // namespace om::parse
