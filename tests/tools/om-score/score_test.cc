#include "tests/support/user.h"

namespace om::test {
namespace {

std::string numbered_turns(int from, int to) {
  std::string lines;
  for (int n = from; n < to; ++n) {
    lines +=
        to_json(Turn{
            .id = std::to_string(n), .time = days_ago(n % 3), .user = "note number" + std::to_string(n)}) +
        '\n';
  }
  return lines;
}

}  // namespace

TEST_CASE("a turn of an endless stream is on disk and searchable when it is printed") {
  const User user;
  Process score = user.start({"om-score"});
  for (const std::string word : {"aardvark", "barnacle"}) {
    score.write(R"({"user":")" + word + "\"}\n");
    const Turn printed = turns_in(score.read_line()).at(0);
    CHECK(user.turn_ids(word) == Texts{printed.id});
    CHECK_THAT(user.files("hippocampus").rbegin()->second, has(word));
  }
  CHECK(score.finish().status == 0);
  namespace fs = std::filesystem;
  for (const auto& entry : fs::recursive_directory_iterator(user.store())) {
    CHECK((entry.status().permissions() & (fs::perms::group_all | fs::perms::others_all)) == fs::perms::none);
  }
}

TEST_CASE("an import of many batches is scored, stored and printed in order") {
  const User user;
  const std::string padding(1'000'000, ' ');  // A batch ends after so many bytes of input.
  std::string lines;
  Texts ids;
  for (int n = 0; n < 70; ++n) {
    ids.push_back(std::to_string(n));
    lines += to_json(Turn{.id = ids.back(), .user = "I always use pnpm " + ids.back()}) + padding + '\n';
    if (n == 40) lines += R"({"kind":"memory","text":"Keeps bees"})" + padding + '\n';
  }
  user.write("import", lines);
  Texts printed;
  for (const Turn& turn : turns_in(user.quietly(R"(om-score import | grep '"kind":"turn"')"))) {
    printed.push_back(turn.id);
    CHECK(turn.salience > 0.5);
  }
  CHECK(printed == ids);
  CHECK(user.turn_ids("--limit 0 pnpm").size() == ids.size());
  CHECK_THAT(user.quietly("om-grep --memories bees"), has("Keeps bees"));
}

TEST_CASE("several writers at once store each turn once") {
  const User user;
  for (int n = 0; n < 4; ++n) user.write("part" + std::to_string(n), numbered_turns(100 * n, 100 * n + 300));
  user.quietly("for n in 0 1 2 3; do om-score --quiet part$n & done; om-dream; wait");
  CHECK(user.turn_ids("--limit 0").size() == 600);
  CHECK(trim(user.quietly("cat .onememory/hippocampus/*/*.ndjson | wc -l")) == "600");
}

TEST_CASE("a turn sent again changes nothing and the fullest version is read") {
  const User user;
  const Turn brief{
      .id = "u1", .source = "chatgpt", .user = "why?", .assistant = "Because", .aliases = {"r1"}};
  Turn full = brief;
  full.id = "other";
  full.source = "export";
  full.assistant = "Because of the tides";
  user.store_turns({brief, {.user = "no id"}});
  const auto before = user.files("hippocampus");
  user.store_turns({brief, {.user = "no id"}});
  CHECK(user.files("hippocampus") == before);

  user.store_turns({full, brief});
  CHECK(user.turn_ids("because") == Texts{"other"});
  const auto after = user.files("hippocampus");
  user.quietly("om-grep --json --limit 0 | om-score --quiet; rm -r .onememory/local/index");
  CHECK(user.files("hippocampus") == after);
  CHECK(user.turn_ids("because") == Texts{"other"});
}

TEST_CASE("an id that comes back with another text is reported and nothing is lost") {
  const User user;
  const Result result = user.run(
      {"om-score", "-q"}, "{\"id\":\"../1\",\"user\":\"first\"}\n{\"id\":\"../1\",\"user\":\"other\"}\n");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, has("stdin:2") && has("another"));
  CHECK_THAT(user.files("hippocampus").begin()->second, has("first") && has("other"));
}

TEST_CASE("a bad line is named and the rest is stored") {
  const User user;
  user.write("in.ndjson", "\xEF\xBB\xBF{\"user\":\"one\"}\r\n\n{\"user\":private words}\n{\"user\":[]}\n" +
                              std::string(100'000, '[') +
                              "\n{\n{\"user\":\"two \\ud83d \xFF\"}\n[\n  {\n    \"user\": \"three\"\n  "
                              "}\n]\n{\"user\":\"four\"}");
  const Result result = user.run({"om-score", "missing", "in.ndjson"});
  CHECK(result.status == 2);
  CHECK(turns_in(result.out).size() == 4);
  CHECK_THAT(result.err, has("missing: cannot read") && has("in.ndjson:3: not JSON") &&
                             has("in.ndjson:4: \"user\" must be") &&
                             has("in.ndjson:5: JSON is nested deeper") && has("in.ndjson:6") &&
                             !has("private"));
}

TEST_CASE("secrets and OneMemory's own output are not stored in any file") {
  const User user;
  user.learn({{.user = "I live in Oslo. my password is xq7zv9kw"}});
  const std::string echo = user.grep("--context");
  user.learn({{.id = "echo", .user = echo + "what now"}, {.user = echo}});
  user.quietly("om-score -q", R"({"kind":"memory","text":"Deploys with TOKEN=xq7zv9kw"})");
  for (const auto& [name, bytes] : user.files()) CHECK_THAT(name + bytes, !has("xq7zv9kw"));
  CHECK(turns_in(user.grep("--turns --json")).size() == 2);
  CHECK(user.turn_ids("oslo").size() == 1);
}

TEST_CASE("lasting statements score high and chatter and pasted text score low") {
  const User user;
  const auto salience = [&](const std::vector<Turn>& turns) {
    std::string lines;
    for (const Turn& turn : turns) lines += to_json(turn) + '\n';
    return turns_in(user.quietly("om-score --no-store", lines));
  };
  for (const Turn& turn :
       salience({{.user = "My name is Ada and I work as a surveyor."},
                 {.user = "I prefer tabs to spaces."},
                 {.user = "Honestly, ORMs are overrated."},
                 {.user = "Never commit directly to main."},
                 {.user = "No, use pnpm, not npm."},
                 {.user = "We decided to go with Postgres."},
                 {.user = "That fixed it, the cause was a stale lock file."},
                 {.user = "uploads fail with a 413",
                 .assistant = "The cause was the body limit of nginx. I raised it, and uploads work now.",
                 .project = "/shop",
                 .commands = {{"npm test", true}, {"npm test", false}}}})) {
    INFO(turn.user);
    CHECK((turn.salience >= 0.6 && !turn.signals.empty()));
  }
  for (const Turn& turn : salience({{.user = "ok thanks!"},
                                    {.user = "what is the capital of Peru?"},
                                    {.user = "Translate this: My name is Ada and I always use tabs."},
                                    {.user = "why?\n```\n// I prefer tabs. Never use npm.\n```"}})) {
    INFO(turn.user);
    CHECK(turn.salience <= 0.2);
  }
  CHECK_FALSE(stamp_of(user.store()));
}

TEST_CASE("the flag --min limits what is printed but not what is stored") {
  const User user;
  CHECK(
      turns_in(user.quietly("om-score --min 0.5", "{\"user\":\"hi\"}\n{\"user\":\"I prefer tea\"}")).size() ==
      1);
  CHECK(user.turn_ids("").size() == 2);
}

TEST_CASE("a checkpoint is saved only if all its turns arrived") {
  const User user;
  user.copy(source_directory() / "examples/home");
  const std::size_t all = turns_in(user.quietly("om-parse")).size();
  CHECK_THAT(user.shell("om-parse | sed 1d | om-score --quiet").err, has("checkpoint is not saved"));
  CHECK_FALSE(turns_in(user.quietly("om-parse | om-score")).empty());
  CHECK(turns_in(user.quietly("om-parse")).empty());
  CHECK(user.turn_ids("--limit 0").size() == all);
}

TEST_CASE("what could not be written is not acknowledged") {
  const User user;
  user.quietly("om-score --quiet", numbered_turns(0, 1));
  const auto before = user.files("hippocampus");
  user.write("large", to_json(Turn{.time = days_ago(0), .user = std::string(100'000, 'x')}));

  const Result full = user.shell("ulimit -f 16; om-score large");
  CHECK((full.status == 2 && full.out.empty()));
  CHECK_THAT(full.err, has("cannot write") && has("hint:"));

  const Result locked =
      user.shell("chmod -R a-w .onememory; " + User::with_permissions_enforced("om-score") + " large");
  CHECK((locked.status == 2 && locked.out.empty()));
  CHECK_THAT(locked.err, has("read-only") && has("chmod"));
  CHECK(user.files("hippocampus") == before);
}

TEST_CASE("a turn is found when the file of its day was deleted under a running writer") {
  const User user;
  Process score = user.start({"om-score"});
  for (const std::string word : {"aardvark", "barnacle"}) {
    score.write(R"({"time":"2026-01-01","user":")" + word + "\"}\n");
    score.read_line();
    CHECK(user.turn_ids(word).size() == 1);
    user.quietly("rm .onememory/hippocampus/*/*");
  }
}

TEST_CASE("a record at the nesting limit is stored and processed by om-dream") {
  const User user;
  const std::string deep = R"("deep":)" + std::string(511, '[') + std::string(511, ']') + "}\n";
  user.quietly("om-score -q; om-dream",
               R"({"user":"hello",)" + deep + R"({"kind":"memory","text":"Keeps bees.",)" + deep);
  CHECK((user.turn_ids("hello").size() == 1 && user.memories("bees").size() == 1));
}

TEST_CASE("turns that a killed writer left unindexed or incomplete are neither lost nor duplicated") {
  const User user;
  user.quietly("om-score --quiet; cp -R .onememory/local/index old", numbered_turns(0, 3));
  user.quietly("om-score --quiet; rm -r .onememory/local/index; mv old .onememory/local/index",
               numbered_turns(3, 6));
  user.append(user.store() / user.files("hippocampus").begin()->first, R"({"v":1,"user":"tor)");
  user.quietly("om-score --quiet", numbered_turns(0, 9));
  CHECK(user.turn_ids("--limit 0").size() == 9);
  CHECK(turns_in(user.quietly("cat .onememory/hippocampus/*/*.ndjson")).size() == 9);
}

}  // namespace om::test
