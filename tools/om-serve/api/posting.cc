// The operation that stores turns.
#include <fmt/core.h>

#include "common/base/util/strings.h"
#include "common/store/records/record.h"
#include "tools/om-serve/api/operations.h"

namespace om::serve {
namespace {

constexpr std::string_view kRestSource = "rest";

std::vector<Turn> turns_posted(const Request& request) {
  std::vector<Turn> turns;
  std::string place = "the body";
  const auto take = [&](json::Value value) {
    if (kind_of(value) != "turn") throw Error("it is not a turn", "post memories to /api/memories");
    turns.push_back(read_turn(value));
  };
  json::Document document;
  try {
    if (request.media_type() == kNdjson) {
      std::size_t number = 0;
      for (const std::string_view line : split(request.body, '\n')) {
        place = fmt::format("line {}", ++number);
        if (!trim(line).empty()) take(parse_or_throw(document, line));
      }
    } else if (const json::Value root = parse_or_throw(document, request.body); root.is_array()) {
      for (const json::Value item : root.items()) {
        place = fmt::format("item {}", turns.size() + 1);
        take(item);
      }
    } else {
      take(root);
    }
  } catch (const Error& error) {
    throw Refusal(400, fmt::format("{}: {}", place, error.what()), error.problem().remedy);
  }
  if (turns.empty()) throw Refusal(400, "the body holds no turn", std::string(kRecordsHint));
  return turns;
}

}  // namespace

Response add_turns(RequestContext& context, const Call& call) {
  ingest::Ingester& ingester = context.session().ingester();
  std::vector<Turn> turns;
  for (Turn& turn : turns_posted(call.request())) {
    if (turn.source.empty()) turn.source = kRestSource;
    if (turn.profile.empty()) turn.profile = call.text("profile");  // If still empty, the project decides.
    if (ingester.prepare(turn)) turns.push_back(std::move(turn));
  }
  std::vector<std::string> conflicts;
  for (const std::size_t place : ingester.store_turns(WriteAccess(context.store()), turns))
    conflicts.push_back(turns[place].id);
  // Forgotten turns are not stored again.
  std::erase_if(turns, [](const Turn& turn) { return !turn.salience; });
  json::Writer out;
  write_records(out.begin_object(), "turns", turns);
  if (!conflicts.empty()) out.key("conflicts").list(conflicts);
  return reply_with(out, 201);
}

}  // namespace om::serve
