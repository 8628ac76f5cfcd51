#include "tools/om-parse/conversation.h"

#include <algorithm>

#include "common/base/util/strings.h"
#include "tools/om-parse/text.h"

namespace om::parse {
namespace {

constexpr std::size_t kMostCommands = 100;
constexpr std::size_t kMostFiles = 100;
constexpr std::size_t kLongestCommand = 1000;
constexpr std::size_t kLongestName = 1000;

void add_once(std::vector<std::string>& names, std::string_view name, std::size_t most) {
  if (names.size() < most && name.size() <= kLongestName && std::ranges::find(names, name) == names.end()) {
    names.emplace_back(name);
  }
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
  if (is_open()) dismiss();
  reading_.understood();
  turn_ = {.id = wire::qualified_id(turn_id, id),
           .conversation = id,
           .time = time,
           .user = std::string(trim(text)),
           .repo = repo,
           .unattended = unattended};
  turn_folder_ = folder;
}

// What answers a prompt that was skipped must not pass for the answer to the one before.
bool Conversation::is_open() {
  if (reading_.has_lost_prompt()) dismiss();
  return turn_.has_value();
}

void Conversation::dismiss() {
  reading_.understood();
  list_edits();
  close();
}

void Conversation::close() {
  if (turn_) outbox_.add(std::move(*turn_), turn_folder_);
  turn_.reset();
  commands_.clear();
  edits_.clear();
}

void Conversation::reply(std::string_view text) {
  if (trim(text).empty()) return;
  if (!is_open()) return reading_.puzzled();
  add_paragraph(turn_->assistant, text);
  list_edits();  // Some logs record no outcomes.
}

void Conversation::model(std::string_view name) {
  if (is_open() && turn_->model.empty()) turn_->model = name;
}

void Conversation::alias(std::string_view other_id) {
  if (is_open() && is_unique_id(other_id)) add_once(turn_->aliases, other_id, wire::kMostAliases);
}

void Conversation::command(std::string_view call, std::string_view run) {
  if (!is_open() || trim(run).empty() || turn_->commands.size() == kMostCommands) return;
  if (!call.empty() && !commands_.emplace(call, turn_->commands.size()).second) return;
  turn_->commands.push_back({.run = cut_safely(trim(run), kLongestCommand)});
}

void Conversation::edit(std::string_view call, std::string_view file) {
  if (is_open() && !file.empty() && edits_.size() < kMostFiles)
    edits_.push_back({std::string(call), std::string(file)});
}

void Conversation::outcome(std::string_view call, bool failed) {
  if (!failed) return list_edits(call);
  if (const auto command = commands_.find(call); command != commands_.end()) {
    turn_->commands[command->second].failed = true;
  }
  std::erase_if(edits_, [&](const Edit& edit) { return edit.call == call; });
}

bool Conversation::awaits_outcome(std::string_view call) const {
  return commands_.contains(call) || std::ranges::find(edits_, call, &Edit::call) != edits_.end();
}

void Conversation::list_edits(std::optional<std::string_view> call) {
  const auto is_meant = [&](const Edit& edit) { return !call || edit.call == *call; };
  for (const Edit& edit : edits_) {
    if (is_meant(edit)) add_once(turn_->files, edit.file, kMostFiles);
  }
  std::erase_if(edits_, is_meant);
}

void Conversation::finish(std::uint64_t version) {
  close();
  outbox_.finish(version);
}

}  // namespace om::parse
