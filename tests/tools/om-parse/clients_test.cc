// The histories that real clients wrote; see fixtures/README.
#include <fmt/core.h>

#include "common/wire/aliases.h"
#include "tests/tools/om-parse/support.h"

namespace om::test {
namespace {

constexpr std::string_view kFirstPrompt = "We use pnpm here, never npm. Run the tests.";

void install_clients(const Sandbox& box) {
  box.copy(fixtures() / "clients");
  const Path script = box.home() / ".local/share/kilo/kilo.db.sql";
  Sql(Path(script).replace_extension()).run(read_file(script));
}

}  // namespace

TEST_CASE("each client's session gives its prompts, commands and files, and a fork adds only its own turn") {
  const std::string first = fmt::format("{} => Running them.\n\nOne command failed.", kFirstPrompt);
  const std::string second = "And always indent with tabs. => Tabs it is.";
  const std::string forked = "Try it in a fork. => Forked.";
  const std::map<std::string, Texts> expected{
      {"copilot_cli", {first, second}},
      {"cline",
       {first + "\n\nThe tests were run, and one command failed.",
        "And always indent with tabs. => How wide?", "Eight, as in the kernel => Tabs it is."}},
      {"kilo",  // `kilo run` puts quotation marks around an argument, and sends them to the model too.
       {fmt::format("\"{}\" => Running them.\n\nOne command failed.", kFirstPrompt),
        "\"And always indent with tabs.\" => Tabs it is."}},
      {"qwen_code", {first, "And always indent with tabs. See @notes.txt => Tabs it is.", forked}},
      {"pi", {first, second, forked}},
      {"droid", {first, forked}},
      {"continue", {first, second, forked}}};
  for (const auto& [source, turns] : expected) {
    INFO(source);
    const Sandbox box;
    install_clients(box);
    // A fork that is read before its original is printed too, and the store joins the two.
    box.quietly(fmt::format("om-parse --source {} | om-score --quiet", source));
    std::vector<Turn> found = turns_in(stored_turns(box));
    std::ranges::sort(found, {}, &Turn::time);
    REQUIRE(exchanges(found) == turns);
    CHECK(found[0].project == "/home/user/code/shop");
    CHECK(contains(found[0].model, "m1"));
    CHECK(format_date(*found[0].time) == "2026-12-31");
    const std::string error = "ls: cannot access 'missing-folder': No such file or directory";
    CHECK(found[0].commands == std::vector<Command>{{"echo ok", false}, {"ls missing-folder", true, error}});
    CHECK(found[0].branch == (source == "copilot_cli" || source == "qwen_code" ? "main" : ""));
    CHECK(found[0].files == Texts{"cart.ts"});
    CHECK(found[0].unattended == (source == "copilot_cli" || source == "cline" || source == "droid"));
  }
}

TEST_CASE("the clients' files are recognised by content, and stored once however they are read") {
  const Sandbox box;
  install_clients(box);
  import_new(box);
  const Texts expected = sorted_exchanges(stored_turns(box));
  CHECK(box.quietly("om-parse").empty());
  box.quietly(
      "mkdir moved; n=0; for each in $(find .cline .continue .copilot .factory .pi .qwen .local -type f); do "
      "n=$((n + 1)); cp $each moved/$n; done");
  const Sandbox elsewhere;
  elsewhere.quietly("om-score --quiet", box.quietly("om-parse moved"));
  CHECK(sorted_exchanges(stored_turns(elsewhere)) == expected);
  box.quietly("for each in moved/*; do om-parse $each 2>/dev/null; done | om-score --quiet");
  CHECK(sorted_exchanges(stored_turns(box)) == expected);
}

TEST_CASE("variables move the clients' histories") {
  const auto [variable, value, from, to, source] =
      GENERATE(table<std::string, std::string, std::string, std::string, std::string>(
          {{"COPILOT_HOME", "new", ".copilot", "new", "copilot_cli"},
           {"CLINE_DIR", "new", ".cline", "new", "cline"},
           {"CLINE_DATA_DIR", "new", ".cline/data", "new", "cline"},
           {"CLINE_SESSION_DATA_DIR", "new", ".cline/data/sessions", "new", "cline"},
           {"KILO_DB", "new", ".local/share/kilo/kilo.db", "new", "kilo"},
           {"QWEN_HOME", "new", ".qwen", "new", "qwen_code"},
           {"QWEN_RUNTIME_DIR", "new", ".qwen", "new", "qwen_code"},
           {"PI_CODING_AGENT_DIR", "new", ".pi/agent", "new", "pi"},
           {"PI_CODING_AGENT_SESSION_DIR", "new", ".pi/agent/sessions", "new", "pi"},
           {"FACTORY_HOME_OVERRIDE", "code", ".factory", "code/.factory", "droid"},
           {"CONTINUE_GLOBAL_DIR", "new", ".continue", "new", "continue"}}));
  INFO(variable);
  Sandbox box;
  install_clients(box);
  const Texts expected = exchanges(box.quietly("om-parse --source " + source));
  std::filesystem::rename(box.home() / from, box.home() / to);
  CHECK(box.quietly("om-parse --source " + source).empty());
  box.environment[variable] = (box.home() / value).string();
  CHECK(exchanges(box.quietly("om-parse --source " + source)) == expected);
}

TEST_CASE("the clients' turns stay out when their project is excluded, and stay forgotten") {
  const Sandbox box;
  install_clients(box);
  box.write(".onememory/config.json", R"({"exclude_projects":["/home/user/code"]})");
  CHECK(turns_in(box.quietly("om-parse")).empty());

  box.write(".onememory/config.json", "{}");
  import_new(box);
  box.quietly("om-grep --turns --json --limit 0 -e pnpm | om-edit forget --yes -");
  box.quietly("om-parse --all | om-score --quiet");
  CHECK_FALSE(contains(stored_turns(box), "pnpm"));
  CHECK(contains(stored_turns(box), "Forked."));
}

TEST_CASE("a damaged file of a client is named, and the others are read") {
  const Sandbox box;
  install_clients(box);
  const std::size_t count = turns_in(box.quietly("om-parse")).size();
  const Texts damaged{".copilot/session-state/x/events.jsonl", ".cline/data/sessions/x/x.messages.json",
                      ".local/share/amp/threads/T-x.json", ".local/share/goose/sessions/sessions.db",
                      ".continue/sessions/x.json"};
  for (const std::string& path : damaged) box.write(path, "{\"something\":\"else\"}\n");
  const Result result = box.shell("om-parse");
  CHECK(turns_in(result.out).size() == count);
  for (const std::string& path : damaged) CHECK(contains(result.err, path));
}

TEST_CASE("Aider's history is found in known projects, and gives only what was typed") {
  Sandbox box;
  box.environment["TZ"] = "XST-2";
  box.copy(fixtures() / "clients/code", "code");
  CHECK(box.quietly("om-parse").empty());
  const std::string shop = (box.home() / "code/shop").string();
  box.quietly("om-score --quiet", fmt::format(R"({{"user":"Hello.","project":{}}})", json_string(shop)));

  const std::vector<Turn> turns = turns_in(import_new(box));
  const Texts expected{
      fmt::format(
          "{}\nSecond line.\n\n> quoted => #### Plan\nAdding the cart.\n\n> A note of the model's.\n\n"
          "cart.ts\n```\n<<<<<<< SEARCH\n=======\n#### not a prompt\n>>>>>>> REPLACE\n```",
          kFirstPrompt),
      "And always indent with tabs. => Tabs it is.\n\n```bash\nls missing-folder\n```",
      "why tabs? => Because.", "tidy up => Done.",
      "plan the cart => I prefer small modules.\n\nSplit the cart.\n\nSplit."};
  REQUIRE(exchanges(turns) == expected);
  CHECK(turns[0].project == shop);
  CHECK(turns[0].model == "openai/m1");
  CHECK(turns[0].files == Texts{"cart.ts"});
  CHECK(format_time(*turns[0].time).starts_with("2026-12-31T01:"));
  CHECK(turns[0].unattended);
  CHECK_FALSE(turns[1].unattended);
  CHECK(turns[1].commands == std::vector<Command>{{"ls missing-folder", false}});

  box.append("code/shop/.aider.chat.history.md", "\n#### tidy up  \n\nAgain.\n\n");
  CHECK(exchanges(import_new(box)) == Texts{"tidy up => Again."});

  // As an editor saves it: without trailing spaces, and with Windows line ends.
  box.quietly(R"(awk '{ sub(/ +$/, ""); printf "%s\r\n", $0 }' code/shop/.aider.chat.history.md >saved.md)");
  const std::vector<Turn> saved = turns_in(box.quietly("om-parse saved.md"));
  REQUIRE(saved.size() == turns.size() + 1);
  for (std::size_t at = 0; at < turns.size(); ++at) CHECK(saved[at].id == turns[at].id);
}

TEST_CASE("a session that om-capture also saw is one set of turns") {
  const Sandbox box;
  install_clients(box);
  const auto source = GENERATE("copilot_cli", "cline", "kilo", "qwen_code", "pi", "droid");
  INFO(source);
  const std::vector<Turn> turns = turns_in(box.quietly(fmt::format("om-parse --source {}", source)));
  // It knows the reply's id, and the wording at about that time.
  Turn captured{.id = "captured",
                .source = "openai_api",
                .time = *turns[0].time + std::chrono::seconds(1),
                .user = turns[0].user,
                .assistant = turns[0].assistant.substr(turns[0].assistant.rfind('\n') + 1)};
  captured.aliases = wire::nearby_wording_aliases(captured);
  const auto reply_id = std::ranges::find_if(
      turns[0].aliases, [](const std::string& alias) { return alias.starts_with("chatcmpl-"); });
  if (reply_id != turns[0].aliases.end()) captured.aliases = {*reply_id};
  box.quietly("om-score --quiet", to_json(captured));
  box.quietly(fmt::format("om-parse --source {} | om-score --quiet", source));
  CHECK(turns_in(stored_turns(box)).size() == turns.size());
}

}  // namespace om::test
