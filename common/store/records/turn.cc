#include "common/store/records/turn.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <tuple>
#include <utility>

#include "common/base/util/error.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

// "branch", "todos" and "error" were once unknown fields, so a store may hold them in any shape. A value that
// fails these checks remains an unknown field.
bool is_text(json::Value value) { return !value.str().empty(); }

bool is_plan(json::Value list) {
  return list.is_array() && std::ranges::all_of(list.items(), [](json::Value step) {
           return is_text(step["text"]) && (step["done"].is_bool() || step.size() == 1);
         });
}

Todos read_todos(json::Value list) {
  Todos todos;
  for (const json::Value step : list.items()) {
    Todo& todo =
        todos.emplace_back(Todo{.text = std::string(step["text"].str()), .done = step["done"].is_true()});
    for (const json::Member member : step.members()) {
      if (member.name != "text" && member.name != "done")
        todo.extra.push_back({std::string(member.name), member.value.dump()});
    }
  }
  return todos;
}

void write_todos(json::Writer& out, const Todos& todos) {
  out.key("todos").begin_array();
  for (const Todo& todo : todos) {
    out.begin_object().field("text", todo.text).field("done", todo.done);
    write_extra(out, todo.extra);
    out.end_object();
  }
  out.end_array();
}

std::vector<Command> read_commands(const json::Member& list) {
  std::vector<Command> commands;
  for (const json::Value object : field::objects(list)) {
    Command& command = commands.emplace_back();
    for (const json::Member member : object.members()) {
      if (member.name == "run") {
        command.run = field::text(member);
      } else if (member.name == "failed") {
        command.failed = field::flag(member).value_or(false);
      } else if (member.name == "error" && is_text(member.value)) {
        command.error = member.value.str();
      } else if (member.name == "unfinished" && member.value.is_true()) {
        command.unfinished = true;
      } else {
        command.extra.push_back({std::string(member.name), member.value.dump()});
      }
    }
  }
  return commands;
}

void write_commands(json::Writer& out, const std::vector<Command>& commands) {
  if (commands.empty()) return;
  out.key("commands").begin_array();
  for (const Command& command : commands) {
    out.begin_object().field("run", command.run).field("failed", command.failed);
    out.optional_field("error", command.error);
    if (command.unfinished) out.field("unfinished", true);
    write_extra(out, command.extra);
    out.end_object();
  }
  out.end_array();
}

auto fullness(const Turn& turn) {
  const std::array details{&turn.conversation, &turn.model, &turn.project, &turn.repo};
  const auto has_error = [](const Command& command) { return !command.error.empty(); };
  const Todos no_steps;
  const Todos& steps = turn.todos ? *turn.todos : no_steps;
  return std::tuple(turn.parser_revision, turn.assistant.size(), turn.user.size(), turn.updates,
                    turn.commands.size(), std::ranges::count(turn.commands, true, &Command::failed),
                    std::ranges::count(turn.commands, false, &Command::unfinished), turn.files.size(),
                    std::ranges::count_if(turn.commands, has_error), turn.todos.has_value(),
                    std::ranges::count(steps, true, &Todo::done), steps.size(), !turn.branch.empty(),
                    turn.aliases.size(),
                    std::ranges::count_if(details, [](const std::string* text) { return !text->empty(); }),
                    turn.extra.size());
}

// Leaves out the origin and the score, so that moving a transcript does not change its turns.
auto content(const Turn& turn) {
  return std::tie(turn.time, turn.source, turn.id, turn.conversation, turn.user, turn.assistant, turn.model,
                  turn.project, turn.repo, turn.profile, turn.aliases, turn.files, turn.branch);
}

std::vector<std::string_view> errors_and_steps(const Turn& turn) {
  std::vector<std::string_view> texts;
  std::ranges::transform(turn.commands, std::back_inserter(texts), &Command::error);
  if (turn.todos) std::ranges::transform(*turn.todos, std::back_inserter(texts), &Todo::text);
  return texts;
}

}  // namespace

Turn read_turn(json::Value object) {
  Turn turn;
  for (const json::Member member : object.members()) {
    const std::string_view name = member.name;
    // clang-format off
    if (name == "id") turn.id = field::identifier(member);
    else if (name == "source") turn.source = field::text(member);
    else if (name == "conversation") turn.conversation = field::identifier(member);
    else if (name == "time") turn.time = field::time(member);
    else if (name == "user") turn.user = field::text(member);
    else if (name == "assistant") turn.assistant = field::text(member);
    else if (name == "model") turn.model = field::text(member);
    else if (name == "project") turn.project = field::text(member);
    else if (name == "repo") turn.repo = field::text(member);
    else if (name == "branch" && is_text(member.value)) turn.branch = member.value.str();
    else if (name == "origin") turn.origin = field::text(member);
    else if (name == "aliases") turn.aliases = field::texts(member);
    else if (name == "profile") turn.profile = field::text(member);
    else if (name == "commands") turn.commands = read_commands(member);
    else if (name == "files") turn.files = field::texts(member);
    else if (name == "todos" && is_plan(member.value)) turn.todos = read_todos(member.value);
    else if (name == "updates" && member.value.integer() > 0) turn.updates = member.value.integer().value_or(0);
    else if (name == "unattended") turn.unattended = field::flag(member).value_or(false);
    else if (name == "parser_revision") turn.parser_revision = member.value.integer().value_or(0);
    else if (name == "split_from") turn.split_from = field::identifier(member);
    else if (name == "salience") turn.salience = field::fraction(member);
    else if (name == "signals") turn.signals = field::texts(member);
    else field::keep(member, turn.extra);
    // clang-format on
  }
  if (trim(turn.user).empty() && trim(turn.assistant).empty() && !is_withdrawn(turn)) {
    throw Error(R"(the record has neither "user" nor "assistant")", std::string(kRecordsHint));
  }
  return turn;
}

void write_json(json::Writer& out, const Turn& turn) {
  begin_record(out, "turn");
  out.optional_field("id", turn.id).optional_field("source", turn.source);
  out.optional_field("conversation", turn.conversation);
  write_time(out, "time", turn.time);
  out.field("user", turn.user).field("assistant", turn.assistant).optional_field("model", turn.model);
  out.optional_field("project", turn.project).optional_field("repo", turn.repo);
  out.optional_field("branch", turn.branch).optional_field("origin", turn.origin);
  write_texts(out, "aliases", turn.aliases);
  out.optional_field("profile", turn.profile);
  write_commands(out, turn.commands);
  write_texts(out, "files", turn.files);
  if (turn.todos) write_todos(out, *turn.todos);
  if (turn.updates > 0) out.field("updates", turn.updates);
  if (turn.unattended) out.field("unattended", true);
  if (turn.parser_revision > 0) out.field("parser_revision", turn.parser_revision);
  out.optional_field("split_from", turn.split_from);
  if (turn.salience) out.field("salience", *turn.salience).key("signals").list(turn.signals);
  write_extra(out, turn.extra);
  out.end_object();
}

std::string derive_id(const Turn& turn) {
  const std::string time = turn.time ? format_time(*turn.time) : "";
  // The same text in another project or profile is a different turn.
  return to_hex(hash_fields({turn.source, turn.conversation, time, turn.user, turn.assistant,
                             turn.repo.empty() ? turn.project : turn.repo,
                             turn.profile.empty() ? kDefaultProfile : turn.profile}));
}

std::uint64_t identity_key(std::string_view source, std::string_view id) {
  return hash_fields({"id", source, id});
}

std::vector<std::uint64_t> identity_keys(const Turn& turn) {
  std::vector<std::uint64_t> keys{identity_key(turn.source, turn.id)};
  for (const std::string& alias : turn.aliases) keys.push_back(hash_fields({"alias", alias}));
  return keys;
}

bool is_fuller(const Turn& a, const Turn& b) {
  if (fullness(a) != fullness(b)) return fullness(a) > fullness(b);
  // Break ties by time first, because the earlier version is the original and the later one a copy.
  if (content(a) != content(b)) return content(a) < content(b);
  return errors_and_steps(a) < errors_and_steps(b);
}

}  // namespace om
