#include "common/search/work/given.h"

#include <fcntl.h>

#include <algorithm>

#include "common/base/json/document.h"
#include "common/base/os/files.h"
#include "common/base/os/lock.h"
#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"

namespace om::search {
namespace {

constexpr std::uint64_t kLargestGivenFile = 256 * kKiB;

Path given_file(const Store& store) { return store.local() / "given.ndjson"; }

Path older_given_file(const Store& store) { return store.local() / "given.old.ndjson"; }

std::uint64_t read_hash(json::Value hex) { return parse_integer<std::uint64_t>(hex.str(), 16).value_or(0); }

}  // namespace

Given Given::to(std::string_view agent, std::string_view conversation, const SearchRequest& request,
                std::string_view occasion) {
  return {std::string(agent), hash(conversation), hash(request.here.root), request.filter.profile,
          std::string(occasion)};
}

void Given::add(const Briefing& briefing) {
  std::ranges::copy(briefing.memories, std::back_inserter(memories));
  for (const LineSource& line : briefing.lines) std::ranges::copy(line.turns, std::back_inserter(turns));
}

void Given::add(const std::vector<Handoff>& handoffs) {
  for (const Handoff& handoff : handoffs)
    std::ranges::transform(handoff.quotes, std::back_inserter(turns), &Quote::turn);
}

void Given::add(const Hit& hit) {
  if (const Turn* turn = hit.turn()) turns.push_back(identity_key(turn->source, turn->id));
  if (const Memory* memory = hit.memory()) memories.push_back(memory->id);
}

void note_given(const Store& store, const Given& given) try {
  if (given.memories.empty() && given.turns.empty()) return;
  const std::set turns(given.turns.begin(), given.turns.end());
  json::Writer out;
  out.begin_object().field("time", format_time(given.time)).field("agent", given.agent);
  out.field("session", to_hex(given.session)).field("project", to_hex(given.project));
  out.field("profile", given.profile).field("occasion", given.occasion);
  write_texts(out, "memories", given.memories);
  write_keys(out, "turns", {turns.begin(), turns.end()});

  const auto is_full = [&] { return stamp_of(given_file(store)).value_or(Stamp()).size > kLargestGivenFile; };
  if (is_full()) {
    const Lock lock = Lock::acquire(store.lock_file("given"));
    std::error_code unwritable;
    if (is_full()) std::filesystem::rename(given_file(store), older_given_file(store), unwritable);
  }
  File(given_file(store), O_WRONLY | O_CREAT | O_APPEND).write(out.end_object().take() + '\n');
} catch (const SystemError&) {
  return;
}

std::vector<Given> read_given(const Store& store) {
  std::vector<Given> all;
  json::Document document;
  for (const Path& path : {older_given_file(store), given_file(store)}) {
    const std::string lines = read_file_if_exists(path).value_or("");
    for (const std::string_view text : split(lines, '\n')) {
      const json::Value line = document.parse(text);
      const std::optional<Time> time = parse_time(line["time"].str());
      if (!time) continue;
      Given given{std::string(line["agent"].str()),    read_hash(line["session"]),
                  read_hash(line["project"]),          std::string(line["profile"].str()),
                  std::string(line["occasion"].str()), *time};
      for (const json::Value id : line["memories"].items()) given.memories.emplace_back(id.str());
      for (const json::Value key : line["turns"].items()) given.turns.push_back(read_hash(key));
      all.push_back(std::move(given));
    }
  }
  return all;
}

}  // namespace om::search
