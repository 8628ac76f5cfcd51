#include "common/store/records/record.h"
#include "tests/support/test.h"

namespace om::test {

TEST_CASE("unknown fields of a record are kept") {
  const std::string json =
      to_json(turns_in(R"({"user":"a","mood":{"x":[1.0]},"commands":[{"run":"ls","cwd":"/"}]})").at(0));
  CHECK_THAT(json, has(R"("mood":{"x":[1.0]})") && has(R"("cwd":"/")"));
}

TEST_CASE("a branch, plan or error is written back as it was, whatever its shape") {
  const auto [field, is_known] = GENERATE(table<std::string, bool>({
      {R"("branch":"main")", true},
      {R"("todos":[])", true},
      {R"("todos":[{"text":"a","done":true,"owner":"me"}])", true},
      {R"("commands":[{"run":"ls","failed":true,"error":"No such file"}])", true},
      {R"("branch":{"name":"main"})", false},
      {R"("todos":["a"])", false},
      {R"("todos":[{"text":"a","status":"completed"}])", false},
      {R"("updates":["a"])", false},
      {R"("commands":[{"run":"ls","failed":true,"error":2}])", false},
  }));
  const Turn turn = turns_in(R"({"user":"a",)" + field + "}").at(0);
  CHECK_THAT(to_json(turn), has(field));
  CHECK((turn.extra.empty() && (turn.commands.empty() || turn.commands[0].extra.empty())) == is_known);
}

TEST_CASE("an invalid record is rejected with the reason") {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"user":7})", R"("user" must be a string, not a number)"},
           {R"({"user":" "})", "neither"},
           {R"({"user":"a","time":"01/02/2026"})", R"("time" must be)"},
           {R"({"user":"a","aliases":[1]})", "list of strings"},
           {R"({"v":2,"user":"a"})", "format 2"},
           {R"({"kind":"note"})", R"("kind" must be)"},
           {R"({"kind":"memory","text":"a","category":"misc"})", "unknown category"},
           {"[]", "must be an object"}}) {
    CHECK_THROWS_WITH(turns_in(line), has(cause));
  }
}

TEST_CASE("times are read in any common format and written in one") {
  for (const char* time : {R"("2026-02-21T07:37:21Z")", R"("2026-02-21 08:37:21+01:00")",
                           R"("2026-02-21T02:37:21.000-0500")", "1771659441", "1771659441000"}) {
    CHECK(format_time(*turns_in(std::string(R"({"user":"a","time":)") + time + "}").at(0).time) ==
          "2026-02-21T07:37:21Z");
  }
  CHECK_FALSE(parse_time("2026-02-30"));
  CHECK_FALSE(parse_time("0001-01-01T00:00:00+05:00"));
}

// Stores hold these ids, so they may never change.
TEST_CASE("a derived id is stable") {
  CHECK(derive_id({.source = "pipe", .user = "We use pnpm here, never npm.", .project = "/x/shop"}) ==
        "7ff0649cc8100250");
}

TEST_CASE("is_fuller is a strict order on versions of a turn") {
  const std::vector<Turn> rising{{.time = parse_time("2026-01-02"), .user = "q"},
                                 {.time = parse_time("2026-01-01"), .user = "q"},
                                 {.user = "q", .branch = "main"},
                                 {.user = "q", .todos = Todos{{"Fix"}}},
                                 {.user = "q", .todos = Todos{{"Fix", true}}},
                                 {.user = "q", .commands = {{"ls"}}},
                                 {.user = "q", .commands = {{"ls", true}}},
                                 {.user = "q", .commands = {{"ls", true, "No such file"}}},
                                 {.user = "q", .todos = Todos(), .updates = 1},
                                 {.user = "q", .assistant = "a"}};
  for (std::size_t a = 0; a < rising.size(); ++a) {
    for (std::size_t b = 0; b < rising.size(); ++b) CHECK(is_fuller(rising[a], rising[b]) == (a > b));
  }
}

}  // namespace om::test
