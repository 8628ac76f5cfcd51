// Kills each writer at each step, and runs it on a full disk. trial.h lists what is checked afterwards.
#include <fmt/core.h>

#include <csignal>

#include "tests/support/assistant.h"
#include "tests/support/machine.h"
#include "tests/support/served.h"
#include "tests/support/tiny_model.h"
#include "tests/system/durable/proxied_chat.h"
#include "tests/system/durable/trial.h"

namespace om::test {
namespace {

Turn said_ago(int days, const std::string& id, const std::string& words) {
  return {.id = id,
          .source = "chatgpt",
          .conversation = "chat-" + id,
          .time = days_ago(days),
          .user = words,
          .assistant = "Noted."};
}

std::string as_lines(const std::vector<Turn>& turns) {
  std::string lines;
  for (const Turn& turn : turns) lines += to_json(turn) + '\n';
  return lines;
}

// A user who already has a few turns and memories.
struct UserWithMemories : Served {
  UserWithMemories() {
    learn({said_ago(9, "t1", "I live in Oslo."), said_ago(9, "t2", "I have a cat named Noor. I am vegan."),
           said_ago(8, "t3", "I prefer tabs over spaces.")});
  }

  Memory memory_of(std::string_view word) const {
    const std::vector<Memory> all = memories();
    const auto found =
        std::ranges::find_if(all, [&](const Memory& each) { return contains(each.text, word); });
    return all.at(static_cast<std::size_t>(found - all.begin()));
  }

  Scenario running(const std::string& script, const std::string& input = "") const {
    return {.write = [=, this] { return attempt_of(shell(script, input)); }};
  }

  Scenario calling(const std::string& tool, const std::string& arguments) const {
    return {.write = [=, this] {
      Assistant assistant(*this);
      std::string answer;
      try {
        answer = assistant.call(tool, arguments);
      } catch (const std::runtime_error&) {
        answer = "error: no answer";
      }
      return Attempt{!answer.empty() && !answer.starts_with("error: "), answer, {}, assistant.leave().status};
    }};
  }

  Scenario asking(const std::string& line, const std::string& body = "") {
    quietly("om-serve --token");
    return {.write = [=, this] {
      Answer answer;
      try {
        serve();
        answer = ask(line, body);
      } catch (const std::runtime_error&) {
        answer.status = 0;
      }
      const Result result = stop();
      return Attempt{answer.status / 100 == 2, answer.body + result.err, {}, result.status};
    }};
  }
};

// Repeating the command must finish the work without a dream, even if the id is unknown by then.
Scenario forgetting(UserWithMemories& user,
                    const std::function<Scenario(const std::string& id)>& make_scenario) {
  user.quietly("om-export -q; om-export -q --into AGENTS.md");
  const std::string id = user.memory_of("Noor").id;
  Scenario scenario = make_scenario(id);
  scenario.rerun = user.running("om-edit forget --yes " + id + "; ! grep -rqi noor .").write;
  scenario.forgotten = "noor";
  return scenario;
}

void give_settings(const Machine& machine) {
  using std::filesystem::perms;
  std::filesystem::permissions(machine.write(".claude/settings.json", R"({"theme": "dark"})"),
                               perms::owner_read | perms::owner_write | perms::group_read);
  machine.write(".claude.json", R"({"mcpServers": {"other": {"command": "x"}}})");
  machine.write(".codex/sessions/none", "");
}

Scenario initialising(const Machine& machine, const Texts& arguments) {
  Texts command{"om-init", "--yes", "--skip", "import"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return {.write = [&machine, command] { return attempt_of(machine.run(command)); }, .only_copies = true};
}

}  // namespace

TEST_CASE("the crash tests fail when the sync of a file or of its folder is missing") {
  UserWithMemories user;
  Scenario scenario = user.running("om-score", as_lines({said_ago(5, "n1", "I play the cello.")}));
  scenario.ignored_syncs = GENERATE(".ndjson", "/hippocampus");
  CHECK_THAT(failures_of(user, scenario), has("acknowledged and lost the turn n1"));
}

TEST_CASE("om-score survives any crash as it creates a store") {
  User user;
  const std::string input = as_lines({said_ago(5, "n1", "I play the cello."), said_ago(4, "n2", "Hello.")});
  CHECK(failures_of(user, {.write = [&] { return attempt_of(user.run({"om-score"}, input)); }}) == "");
}

TEST_CASE("om-score survives any crash as it adds records and repairs a truncated line") {
  UserWithMemories user;
  user.append(".onememory/" + user.files("hippocampus").begin()->first,
              R"({"v":1,"kind":"turn","id":"torn","us)");
  const std::string input = as_lines({said_ago(9, "n1", "I play the cello."), said_ago(9, "n2", "Hello."),
                                      said_ago(4, "n3", "I moved to Bergen.")}) +
                            R"({"kind":"memory","text":"Keeps bees."})";
  CHECK(failures_of(user, user.running("om-score", input)) == "");
}

TEST_CASE("om-score survives any crash as it loads many days") {
  User user;
  std::vector<Turn> turns;
  for (int day = 3; day < 20; ++day) turns.push_back(said_ago(day, std::to_string(day), "Hello."));
  const std::string input = as_lines(turns);
  CHECK(failures_of(user, {.write = [&] { return attempt_of(user.run({"om-score"}, input)); }}) == "");
}

TEST_CASE("no crash leaves a checkpoint ahead of the stored turns") {
  UserWithMemories user;
  user.copy(source_directory() / "examples/home/.codex", ".codex");
  CHECK(failures_of(user, user.running("om-parse | om-score")) == "");
}

TEST_CASE("om-dream survives any crash as it processes turns and hand edits") {
  UserWithMemories user;
  user.quietly("om-grep --context");
  std::string edited = read_file(user.file_of(user.memory_of("tabs")));
  edited.replace(edited.find("tabs"), 4, "wide tabs").replace(edited.find("preference"), 10, "workflow");
  user.write(user.file_of(user.memory_of("tabs")), edited);
  remove_file(user.file_of(user.memory_of("vegan")));
  user.append(".onememory/local/uses", fmt::format("\nabc123 {}\n", format_time(days_ago(3))));
  user.store_turns({said_ago(4, "n1", "I moved to Bergen."), said_ago(4, "n2", "I am allergic to peanuts.")});
  CHECK(failures_of(user, user.running("om-dream")) == "");
}

TEST_CASE("om-dream survives any crash as it writes many memories with one sync") {
  UserWithMemories user;
  std::string lines;
  for (int number = 0; number < 33; ++number) {
    lines += to_json(Memory{.id = fmt::format("m{}", number),
                            .text = fmt::format("Owns locker {}.", number),
                            .created = days_ago(6),
                            .updated = days_ago(6)}) +
             '\n';
  }
  user.write(".onememory/journal/other.ndjson", lines);
  CHECK(failures_of(user, user.running("om-dream")) == "");
}

TEST_CASE("om-edit survives any crash") {
  UserWithMemories user;
  const std::string id = user.memory_of("tabs").id;
  const std::string command = GENERATE("add 'Keeps bees.'", "set $id 'Likes tabs.' --category workflow",
                                       "pin $id", "unpin $id", "archive $id", "restore $id");
  if (command == "unpin $id") user.quietly("om-edit pin " + id);
  if (command == "restore $id") user.quietly("om-edit archive " + id);
  INFO(command);
  CHECK(failures_of(user, user.running(fmt::format("id={}; om-edit {}", id, command))) == "");
}

TEST_CASE("om-edit forget survives any crash") {
  UserWithMemories user;
  const auto make_scenario = [&](const std::string& id) {
    return user.running("om-edit forget --yes " + id);
  };
  CHECK(failures_of(user, forgetting(user, make_scenario)) == "");
}

TEST_CASE("om-edit redact survives any crash") {
  UserWithMemories user;
  user.quietly("om-export -q; om-export -q --into AGENTS.md");
  user.environment["ONEMEMORY_REDACT_PATTERNS"] = "Noor";
  Scenario scenario = user.running("om-edit redact --yes");
  scenario.forgotten = "noor";
  CHECK(failures_of(user, scenario) == "");
}

TEST_CASE("om-dream survives any crash as it embeds memories and merges duplicates") {
  UserWithMemories user;
  write_topic_model(user.home() / "system/model");
  user.quietly("om-init --embeddings system/model");
  const auto known = [](const char* id, const char* text, int days) {
    return to_json(Memory{.id = id, .text = text, .created = days_ago(days), .updated = days_ago(days)}) +
           '\n';
  };
  user.quietly("om-score -q", known("a1", "Commutes by bike.", 7) + known("a2", "Commutes by bicycle.", 6));
  CHECK(failures_of(user, user.running("om-dream")) == "");
  CHECK(user.memory_texts("-e Commutes") == Texts{"Commutes by bicycle."});
}

TEST_CASE("om-dream survives any crash as it journals what a model proposes") {
  User user;
  user.store_turns({said_ago(4, "n1", "The hives came through winter.")});
  user.write(
      "answer",
      R"({"proposals":[{"turn":"t1","quote":"The hives came through winter","action":"add","memory":"",)"
      R"("text":"Keeps bees.","category":"identity","scope":"user","confidence":0.9}]})");
  user.environment["ONEMEMORY_MODEL_COMMAND"] = "/bin/cat ~/answer";
  user.environment["ONEMEMORY_MODEL_MIN_SALIENCE"] = "0";
  CHECK(failures_of(user, {.write = [&] { return attempt_of(user.run({"om-dream"})); }}) == "");
  CHECK(user.memory_texts() == Texts{"Keeps bees."});
}

TEST_CASE("the writing tools of om-mcp survive any crash") {
  UserWithMemories user;
  const std::string tool = GENERATE("remember", "add_memory", "update_memory", "delete_memory");
  const std::string id = fmt::format(R"("memory_id":"{}")", user.memory_of("tabs").id);
  const std::map<std::string, std::string> arguments{
      {"remember", R"("content":"Keeps bees.")"},
      {"add_memory", R"("messages":[{"role":"user","content":"I am allergic to peanuts."}])"},
      {"update_memory", id + R"(,"content":"Likes wide tabs.")"},
      {"delete_memory", id}};
  INFO(tool);
  CHECK(failures_of(user, user.calling(tool, '{' + arguments.at(tool) + '}')) == "");
}

TEST_CASE("the writing routes of om-serve survive any crash") {
  UserWithMemories user;
  const std::string route =
      GENERATE("POST /api/turns", "POST /api/memories", "PATCH /api/memories/", "POST /api/review");
  const std::string id = user.memory_of("tabs").id;
  const std::map<std::string, std::string> bodies{
      {"POST /api/turns", to_json(said_ago(4, "n1", "I play the cello."))},
      {"POST /api/memories", R"({"text":"Keeps bees."})"},
      {"PATCH /api/memories/", R"({"status":"archived"})"},
      {"POST /api/review", fmt::format(R"({{"memories":["{}"]}})", id)}};
  INFO(route);
  CHECK(failures_of(user, user.asking(route.ends_with('/') ? route + id : route, bodies.at(route))) == "");
}

TEST_CASE("forgetting through om-serve survives any crash") {
  UserWithMemories user;
  const auto make_scenario = [&](const std::string& id) { return user.asking("DELETE /api/memories/" + id); };
  CHECK(failures_of(user, forgetting(user, make_scenario)) == "");
}

TEST_CASE("om-export survives any crash") {
  UserWithMemories user;
  std::filesystem::permissions(user.write("AGENTS.md", "# Mine\n"), std::filesystem::perms::group_read,
                               std::filesystem::perm_options::add);
  const std::string flags = GENERATE("-o notes", "--into AGENTS.md", "--backup");
  Scenario scenario = user.running("om-export -q " + flags);
  scenario.only_copies = true;
  INFO(flags);
  CHECK(failures_of(user, scenario) == "");
}

TEST_CASE("the spool of om-capture survives any crash") {
  UserWithMemories user;
  ProxiedChat chat(user);
  user.quietly("om-capture --ca-path");
  const auto record = [&] {
    Process proxy = user.start(ProxiedChat::proxy_command());
    Attempt attempt;
    try {
      chat.connect_to(proxy);
      for (const std::string words : {"I play the cello.", "I am allergic to peanuts."}) {
        chat.say(words);
        std::string line;
        while (!contains(line, words)) line = proxy.read_line();
        attempt.turn_ids.push_back(turns_in(line).at(0).id);
      }
      proxy.signal(SIGKILL);
    } catch (const std::runtime_error&) {
      attempt.errors = "it ended early\n";
    }
    const Result result = proxy.finish();
    attempt.errors += chat.errors + result.err;
    // On a full disk the proxy still prints the turns, and warns that they are not spooled.
    if (contains(result.err, "without being spooled")) attempt.turn_ids.clear();
    return Attempt{attempt.turn_ids.size() == 2, attempt.errors, attempt.turn_ids, result.status};
  };
  CHECK(failures_of(user, {.write = record, .follow = [&] {
                             user.quietly("om-score -q; om-dream", chat.drain_spool());
                           }}) == "");
}

TEST_CASE("om-init survives any crash as it edits settings") {
  Machine machine;
  give_settings(machine);
  CHECK(failures_of(machine, initialising(machine, {"--skip", "schedule"})) == "");
}

TEST_CASE("om-init survives any crash as it undoes its edits") {
  Machine machine;
  give_settings(machine);
  machine.init({"--skip", "import", "--skip", "schedule"});
  CHECK(failures_of(machine, initialising(machine, {"--undo"})) == "");
}

}  // namespace om::test
