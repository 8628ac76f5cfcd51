// Tests that a store from the first release opens completely, and that records of a newer format are left
// unchanged.
#include <fmt/core.h>

#include "tests/system/durable/proxied_chat.h"
#include "tests/system/durable/released_store.h"

namespace om::test {
namespace {

std::vector<Turn> by_id(std::vector<Turn> turns) {
  for (Turn& turn : turns)
    std::erase_if(turn.extra, [](const ExtraField& field) { return field.name == "score"; });
  std::ranges::sort(turns, {}, &Turn::id);
  return turns;
}

// Returns the memories that must not change. Those made by rules are left out, because newer rules may reword
// them.
std::set<std::string> journalled(const std::string& ndjson) {
  std::set<std::string> memories;
  for (Memory& memory : memories_in(ndjson)) {
    memory.entities.clear();
    memory.confidence = 0;
    if (memory.by != Author::kRules || memory.pinned) memories.insert(to_json(memory));
  }
  return memories;
}

Texts files_that_lack_their_text(const std::map<Path, std::string>& texts) {
  Texts files;
  for (const auto& [file, text] : texts) {
    if (!contains(read_file_if_exists(file).value_or(""), text)) files.push_back(file);
  }
  return files;
}

}  // namespace

TEST_CASE("a store from the first release opens with nothing lost") {
  const WithReleasedStore user;
  CHECK(verify::verify(Store(user.store())).problems.empty());
  if (GENERATE(false, true)) user.quietly("rm -r .onememory/cortex .onememory/local");
  const auto record_files = std::pair(user.files("hippocampus"), user.files("journal"));
  user.quietly("om-dream");
  user.quietly("om-score -q", R"({"id":"a2","source":"chatgpt","user":"I have a cat named Noor."}
    {"source":"claude_ai","conversation":"c6","time":"2026-03-02T14:00:00Z","user":"Noor"}
    {"project":"/home/user/secret","time":"2026-03-02T15:00:00Z","user":"Noor"})");
  CHECK_THAT(problems_in(user.store()), !has("local/"));
  CHECK(record_files == std::pair(user.files("hippocampus"), user.files("journal")));

  CHECK(by_id(turns_in(user.grep("--turns --json --limit 0"))) ==
        by_id(turns_in(read_file(format_1() / "turns.ndjson"))));
  CHECK(user.turn_ids("--profile work") == Texts{"b3"});
  const std::string memories = user.quietly("om-export --format json");
  CHECK(journalled(memories) == journalled(read_file(format_1() / "memories.ndjson")));
  CHECK(user.memories("--all Biscuit").at(0).status == Status::kArchived);
  CHECK(user.memories("--all -e Oslo").at(0).status == Status::kSuperseded);
  CHECK(user.memories("--all -e 'by bike'").at(0).status == Status::kSuperseded);
  CHECK(user.memories("-e peanuts").size() == 1);
  CHECK(user.memories("-e Tortuga").empty());
  CHECK_THAT(user.quietly("om-score --no-store", R"({"user":"ACME-654321"})"), has("REDACTED"));
}

TEST_CASE("turns whose ids the first release derived are not duplicated when they are sent again") {
  const WithReleasedStore user;
  user.copy(source_directory() / "examples/home/.codex", ".codex");
  const Texts before = user.turn_ids("--limit 0");
  // That release redacted both of these. Today's rules redact only the first.
  user.quietly(
      "om-score -q; om-parse | om-score -q",
      R"({"time":"2026-03-03T08:00:00Z","user":"The log shows password Crane-42x, and then it stops."}
    {"time":"2026-03-03T09:00:00Z","user":"Why is password: required|min:8 rejected?"})");
  CHECK(user.turn_ids("--limit 0") == before);
}

TEST_CASE("every writer reports records of a newer format and leaves them unchanged") {
  const WithReleasedStore user;
  user.quietly("om-score -q; om-edit add 'Owns a canoe.'; om-grep canoe; om-dream",
               R"({"id":"n1","source":"chatgpt","time":"2026-03-01T12:00:00Z","user":"Hello."})");
  const Memory canoe = user.memories("canoe").at(0);
  const std::string device(json::Document(read_file(user.store() / "local/device.json")).root()["id"].str());

  // Each newer record has the id of something that is forgotten below. The first two files end in a truncated
  // line.
  const std::string turn = R"({"v":2,"kind":"turn","id":"n1","source":"chatgpt","user":"Later words.")";
  const std::string memory =
      fmt::format(R"({{"v":2,"kind":"memory","id":"{}","text":"Later words.")", canoe.id);
  const std::map<Path, std::string> newer{
      {user.store() / "hippocampus/2026-03-01" / (device + ".ndjson"), turn + "}\n" + turn},
      {user.store() / "journal" / (device + ".ndjson"), memory + "}\n" + memory},
      {user.store() / "cortex/gotcha" / (canoe.id + ".json"), memory + '}'},
      {user.store() / "amygdala/uses" / (device + ".json"), R"({"v":2,"uses":[]})"},
      {user.store() / "local/spool/1.ndjson", turn + "}\n"},
      {user.store() / "local/checkpoints.ndjson", R"({"v":2,"kind":"checkpoint","path":"/gone","turns":0})"}};
  for (const auto& [file, text] : newer)
    file.extension() == ".json" ? user.write(file, text) : user.append(file, text);

  const Result scored =
      user.run({"om-score", "-q"}, turn + "}\n" + R"({"time":"2026-03-01T13:00:00Z","user":"Hi."})");
  CHECK(scored.status == 2);
  CHECK_THAT(scored.err, has("stdin:1: the record has format 2"));
  // Large enough to trigger compaction of the checkpoint log.
  const std::string checkpoint =
      fmt::format(R"({{"kind":"checkpoint","path":"/","turns":0,"x":"{:70000}"}})", "");
  user.run({"om-score"}, checkpoint);
  user.run({"om-score"}, checkpoint);
  CHECK(user.shell("om-edit add 'Owns a tent.' && om-grep tent").status == 0);
  const Result forgot = user.run({"om-edit", "forget", "--yes", canoe.id, "n1"});
  CHECK_THAT(forgot.err,
             has(device + ".ndjson: has a newer format than this version reads, and is left as it is; "
                          "it may still hold what was forgotten"));
  CHECK_THAT(forgot.err, has(device + ".json: has a newer format"));
  ProxiedChat chat(user);
  CHECK(chat.drain_spool().empty());
  CHECK_THAT(chat.errors, has("1.ndjson: has a newer format"));
  user.run({"om-dream", "--rebuild"});

  CHECK(files_that_lack_their_text(newer) == Texts());
  CHECK(user.shell("om-grep --all -e 'Later words|Owns a canoe|Hello'").out.empty());
  const std::string flaws = problems_in(user.store());
  CHECK(std::ranges::all_of(
      newer, [&](const auto& each) { return contains(flaws, "newer " + each.first.string()); }));
}

}  // namespace om::test
