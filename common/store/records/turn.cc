#include "common/store/records/turn.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "common/base/util/error.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

std::vector<Command> read_commands(const json::Member& list) {
  std::vector<Command> commands;
  for (const json::Value object : field::objects(list)) {
    Command& command = commands.emplace_back();
    for (const json::Member member : object.members()) {
      if (member.name == "run") {
        command.run = field::text(member);
      } else if (member.name == "failed") {
        command.failed = field::flag(member).value_or(false);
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
    write_extra(out, command.extra);
    out.end_object();
  }
  out.end_array();
}

auto fullness(const Turn& turn) {
  const std::array details{&turn.conversation, &turn.model, &turn.project, &turn.repo};
  return std::tuple(turn.parser_revision, turn.assistant.size(), turn.user.size(), turn.commands.size(),
                    std::ranges::count(turn.commands, true, &Command::failed), turn.files.size(),
                    turn.aliases.size(),
                    std::ranges::count_if(details, [](const std::string* text) { return !text->empty(); }),
                    turn.extra.size());
}

// Leaves out the origin and the score, so that moving a transcript does not change its turns.
auto content(const Turn& turn) {
  return std::tie(turn.time, turn.source, turn.id, turn.conversation, turn.user, turn.assistant, turn.model,
                  turn.project, turn.repo, turn.profile, turn.aliases, turn.files);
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
    else if (name == "origin") turn.origin = field::text(member);
    else if (name == "aliases") turn.aliases = field::texts(member);
    else if (name == "profile") turn.profile = field::text(member);
    else if (name == "commands") turn.commands = read_commands(member);
    else if (name == "files") turn.files = field::texts(member);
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
  out.optional_field("origin", turn.origin);
  write_texts(out, "aliases", turn.aliases);
  out.optional_field("profile", turn.profile);
  write_commands(out, turn.commands);
  write_texts(out, "files", turn.files);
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
  return content(a) < content(b);
}

}  // namespace om
