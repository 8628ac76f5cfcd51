// om-init --judge, and the proposal of a plain om-init, with scripts in the place of the assistants.
#include <fmt/core.h>

#include "common/base/util/own_call.h"
#include "tests/support/machine.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

constexpr std::string_view kJudgesAnswer =
    R"({"proposals":[{"turn":"t1","quote":"The hives came through winter","action":"add","memory":"",)"
    R"("text":"Keeps bees.","category":"identity","scope":"user","confidence":0.9}]})";

// Keeps what it is sent, and leaves the answer in $answer.
constexpr std::string_view kListen = R"sh(
/bin/cat >>"$state/sent"
echo "$PWD $ONEMEMORY_OWN_CALL $OLLAMA_HOST" >"$state/place"
answer=$(/bin/cat "$state/answer")
)sh";

constexpr std::string_view kCodexQueries = R"sh(
case $1 in
  debug) echo '{"models":[{"slug":"gpt-9"},{"slug":"gpt-9-luna","tool_mode":"code_mode_only"}]}'; exit ;;
  features) /bin/cat "$state/features"; exit ;;
esac)sh";

constexpr std::string_view kOllamaQueries = R"sh(
case $1 in
  list) echo 'NAME  ID  SIZE  MODIFIED'; /bin/cat "$state/models"; exit ;;
  show) printf '  Capabilities\n    '; if [ "$2" = bge:big ]; then echo embedding; else echo completion; fi; exit ;;
esac)sh";

class JudgedMachine : public Machine {
 public:
  JudgedMachine() {
    write("system/answer", kJudgesAnswer);
    // Nothing listens there, so no download gets anywhere.
    environment["HF_ENDPOINT"] = "http://127.0.0.1:1";
  }

  void install_claude() const {
    stand_in(
        "claude",
        std::string(kListen) +
            R"(printf '{"structured_output":%s,"usage":{"input_tokens":900,"output_tokens":40}}' "$answer")");
  }
  void install_codex() const {
    write("system/features", "apps  stable  true\nhooks  stable  true\nshell_tool  stable  true\n");
    stand_in("codex",
             fmt::format(R"({}{}echo "$answer"; printf 'tokens used\n1,234\n' >&2)", kCodexQueries, kListen));
  }
  void install_ollama(std::string_view models) const {
    write("system/models", models);
    stand_in("ollama", fmt::format(R"({}{}echo "$answer")", kOllamaQueries, kListen));
  }

  void say(std::string_view source,
           std::string_view words = "The hives came through winter, says @hives.png.") const {
    REQUIRE(
        run({"om-score", "--quiet"}, fmt::format(R"({{"source":"{}","user":"{}"}})", source, words)).status ==
        0);
  }
  void configure(std::string_view config) const { write(".onememory/config.json", config); }

  std::string config() const { return read(".onememory/config.json"); }
  std::string sent() const { return read("system/sent"); }
  std::string memories() const { return run({"om-grep", "--memories"}).out; }
  std::int64_t tokens_today() const {
    const json::Document report = status();
    const json::Value today = report.root()["model"]["today"];
    return today["input_tokens"].integer().value() + today["output_tokens"].integer().value();
  }
};

}  // namespace

TEST_CASE("judge: an assistant is sent nothing before a yes") {
  const JudgedMachine machine;
  machine.install_claude();
  machine.say("claude_code");
  machine.say("codex", "Cello practice ran late again.");
  CHECK_THAT(machine.init({"--judge", "claude", "--dry-run"}),
             has("Anthropic") && has("Stored:    claude_code 1") && has("Not sent:  codex 1") &&
                 has("000 tokens for the") && has("done today"));
  CHECK(machine.run({"om-init", "--judge", "claude"}).status == 1);
  CHECK(machine.run({"om-init", "--judge", "claude"}, "n\n").status == 1);
  CHECK((machine.sent().empty() && machine.config().empty()));
  CHECK_THAT(machine.run({"om-init", "--judge", "claude"}, "y\n").out, has("Keeps bees."));
}

TEST_CASE("judge: an assistant is not sent what another vendor was told") {
  const JudgedMachine machine;
  machine.install_claude();
  machine.say("claude_code");
  machine.say("codex", "I live in Oslo.");
  machine.init({"--judge", "claude"});
  CHECK_THAT(machine.sent(), has("hives") && !has("Oslo"));
}

TEST_CASE("judge: claude runs without tools and the schedule finds it until it is uninstalled") {
  JudgedMachine machine;
  machine.install_claude();
  machine.init({"--judge", "claude"});
  machine.say("claude_code");
  machine.environment["PATH"] = "/nowhere";
  CHECK(machine.run({"om-dream"}).err.empty());
  CHECK_THAT(machine.memories(), has("Keeps bees."));
  CHECK_THAT(machine.calls(),
             has("--safe-mode --tools  ") && has("--model haiku") && has("--json-schema {") && !has("hives"));
  CHECK_THAT(machine.sent(), has(std::string(kOwnPromptMark)) && has("hives.png") && !has("@"));
  CHECK_THAT(machine.read("system/place"), has("/onememory-own-call 1"));
  CHECK(machine.tokens_today() == 940);
  CHECK(machine.status().root()["judge"]["assistant"].str() == "claude");

  remove_file(machine.home() / "system/bin/claude");
  CHECK_THAT(machine.problems(), has("Claude Code is no longer at") && has("om-init --judge claude"));
  CHECK_THAT(machine.run({"om-init", "--judge", "claude"}).err, has("there is no claude command"));
}

TEST_CASE("judge: a synced config can neither start nor widen the sending") {
  JudgedMachine machine;
  machine.install_claude();
  machine.install_codex();
  const auto is_refused = [&](std::string_view judge) {
    machine.configure(fmt::format(R"({{"judge":{{{}}}}})", judge));
    return contains(machine.run({"om-dream"}).err, "has not agreed") && machine.sent().empty();
  };
  CHECK(is_refused(R"("assistant":"claude")"));
  REQUIRE(machine.run({"om-dream", "--allow-model"}).status == 0);
  machine.say("claude_code");
  CHECK(is_refused(R"("assistant":"codex")"));
  CHECK(is_refused(R"("assistant":"claude","model":"opus")"));
  machine.environment["ONEMEMORY_JUDGE_ASSISTANT"] = "claude";
  CHECK(is_refused(R"("assistant":"claude","sources":"all")"));
  machine.environment.erase("ONEMEMORY_JUDGE_ASSISTANT");
  CHECK_FALSE(is_refused(R"("assistant":"claude")"));
}

TEST_CASE("judge: turning it off takes the agreement back") {
  const JudgedMachine machine;
  machine.install_claude();
  machine.init();
  const std::string before = machine.config();
  using Words = std::vector<std::string>;
  for (const Words& off :
       {Words{"--judge", "rules"}, Words{"--judge", "claude", "--undo"}, Words{"--undo"}}) {
    machine.init({"--judge", "claude"});
    const std::string with_judge = machine.config();
    machine.init(off);
    CHECK(machine.config() == (off.size() == 1 ? "" : before));
    machine.configure(with_judge);
    CHECK_THAT(machine.run({"om-dream"}).err, has("has not agreed"));
  }
}

TEST_CASE("judge: what was meant for one assistant does not pass to the next") {
  const JudgedMachine machine;
  machine.install_claude();
  machine.install_codex();
  machine.configure(R"({"judge": {"sources": ["cursor"]}})");
  CHECK_THAT(machine.init({"--judge", "claude", "sonnet"}), has("model sonnet") && has("all of cursor"));
  CHECK_THAT(machine.init({"--judge", "codex"}), !has("sonnet") && !has("cursor"));
  CHECK_THAT(machine.config(), has("codex") && !has("sonnet") && !has("cursor"));
  machine.configure(R"({"model": {"command": "llm"}})");
  CHECK_THAT(machine.init({"--judge", "codex"}),
             has(R"("model.command" is set)") && has("in place of codex"));
}

TEST_CASE("judge: codex is sent nothing unless it can be run without tools") {
  const JudgedMachine machine;
  machine.install_codex();
  machine.say("codex");
  CHECK_THAT(machine.run({"om-init", "--yes", "--judge", "codex", "gpt-2"}).err, has("has no model gpt-2"));
  machine.init({"--judge", "rules"});
  machine.write("system/features", "hooks  stable  true\n");
  CHECK_THAT(machine.run({"om-init", "--yes", "--judge", "codex"}).err, has("no flag to disable shell_tool"));
  CHECK(machine.sent().empty());

  machine.install_codex();
  machine.run({"om-dream"});
  CHECK_THAT(machine.memories(), has("Keeps bees."));
  CHECK_THAT(machine.calls(), has("-m gpt-9-luna") && has("--disable apps") && !has("--disable goals"));
  CHECK_THAT(machine.read(".onememory/local/assistant/catalog.json"),
             has(R"("tool_mode":null)") && !has("code_mode"));
  CHECK(machine.tokens_today() == 1234);
}

TEST_CASE("judge: gemini gets its settings from the folder, and its complaint is passed on") {
  const JudgedMachine machine;
  machine.say("gemini_cli");
  machine.stand_in("gemini",
                   R"(printf 'A warning\n{\n "error": {"message": "Please sign in"}\n}\n' >&2; exit 41)");
  CHECK_THAT(machine.run({"om-init", "--yes", "--judge", "gemini"}).err, has("status 41: Please sign in"));

  machine.write("system/answer", json::Writer().value(kJudgesAnswer).take());
  machine.stand_in("gemini", std::string(kListen) + R"sh(
/bin/cat .gemini/settings.json "$GEMINI_SYSTEM_MD" >"$state/given"
printf '{"response":%s,"stats":{"models":{"m":{"tokens":{"prompt":70,"candidates":7}}}}}' "$answer")sh");
  machine.run({"om-dream"});
  CHECK_THAT(machine.memories(), has("Keeps bees."));
  CHECK_THAT(machine.read("system/given"), has(R"("core":[])") && has(R"("hooksConfig":{"enabled":false})"));
  CHECK(machine.tokens_today() == 77);
}

TEST_CASE("judge: ollama uses a fitting model that is installed") {
  const JudgedMachine machine;
  const auto offered = [&](std::string_view models, std::vector<std::string> command = {}) {
    machine.install_ollama(models);
    command.insert(command.begin(), {"om-init", "--dry-run", "--judge", "ollama"});
    const Result result = machine.run(command);
    return result.out + result.err;
  };
  const std::string small = "tiny:1b  a1  815 MB  2 days ago\nsmall:2b  a2  1.6 GB  2 days ago\n";
  const std::string others =
      "bge:big  a3  2.2 GB  2 days ago\nbig:cloud  a4  -  2 days ago\nalias:latest  a4  -  2 days ago\n";
  CHECK_THAT(offered(small + others), has("model small:2b") && has("on this machine"));
  CHECK_THAT(offered(others), has("no chat model installed"));
  CHECK_THAT(offered(small, {"absent"}), has("has no model absent"));
  CHECK_THAT(offered(others, {"alias"}), has("is an alias for a model in Ollama's cloud"));
  CHECK_THAT(offered(others, {"big:cloud"}), has("Ollama's cloud, off this machine"));

  machine.install_ollama(small + others +
                         "large:30b  a5  18 GB  2 days ago\nfair:4b  a6  3.3 GB  2 days ago\n");
  machine.say("cursor");
  CHECK_THAT(machine.init({"--judge", "ollama"}), has("Keeps bees."));
  CHECK_THAT(machine.calls(), has("ollama run fair:4b --format {"));
  CHECK_THAT(machine.sent(), !has(".png"));
}

TEST_CASE("judge: ollama is asked at the host that was agreed to") {
  JudgedMachine machine;
  machine.install_ollama("fair:4b  a6  3.3 GB  2 days ago\n");
  machine.init({"--judge", "ollama"});
  machine.environment["OLLAMA_HOST"] = "gpu.invalid:11434";
  machine.say("cursor");
  machine.run({"om-dream"});
  CHECK_THAT(machine.read("system/place"), has("own-call") && !has("gpu.invalid"));
  CHECK_THAT(machine.init({"--judge", "ollama", "--dry-run"}),
             has("gpu.invalid:11434 (OLLAMA_HOST), off this machine"));
  machine.init({"--judge", "rules"});
  CHECK_THAT(machine.init({}), !has("Ollama"));
}

TEST_CASE("judge: a plain run proposes the assistant that may read most, and --yes alone sends nothing") {
  const JudgedMachine machine;
  machine.install_claude();
  machine.install_codex();
  machine.say("codex");
  machine.say("chatgpt", "Name a fruit.");
  machine.say("claude_ai", "Name a colour.");
  CHECK_THAT(machine.init({}), has("Codex would be the judge") && has("91 MB") && has("--judge local && ") &&
                                   has("--judge codex"));
  const Result declined = machine.run({"om-init"}, "y\nn\n");
  CHECK(declined.status == 0);
  CHECK_THAT(declined.out, has("Use Codex and the local judge?") && has("Use the local judge alone"));
  CHECK(machine.sent().empty());
  CHECK_THAT(machine.config(), !has("judge"));

  // The download fails, and the assistant judges all the same.
  CHECK_THAT(machine.run({"om-init"}, "y\ny\n").out,
             has("The local judge is not installed") && has("Codex is the judge"));
  CHECK_THAT(machine.sent(), has("hives"));
  CHECK_THAT(machine.run({"om-init"}, "y\n").out, !has("would be the judge"));
}

TEST_CASE("judge: the local one is set only once it is installed, and om-status reports where it is not") {
  const JudgedMachine machine;
  CHECK_THAT(machine.init({"--judge", "local", "--dry-run"}), has("91 MB"));
  CHECK_FALSE(stamp_of(machine.store()));
  CHECK_THAT(machine.run({"om-init", "--judge", "local", "absent"}).err, has("is no folder"));
  CHECK(machine.run({"om-init", "--judge", "local", "system"}).status == 2);
  CHECK(machine.config().empty());
  CHECK_THAT(machine.run({"om-init", "--judge", "locl"}).err, has("did you mean \"local\"?"));

  CHECK_THAT(machine.run({"om-status"}).out, has("Note: rules alone"));
  machine.configure(R"({"judge": {"local": true}})");
  CHECK_THAT(machine.problems(), has("judge: the local judge is on, but not installed"));
}

TEST_CASE("judge: the first run prints the most confident memories, and counts the suggestions") {
  const JudgedMachine machine;
  std::string memories = R"({"kind":"memory","text":"Might like jazz.","status":"suggested"})"
                         "\n"
                         R"({"kind":"memory","text":"Keeps bees.","category":"identity","confidence":0.6})"
                         "\n";
  for (int n = 0; n < 12; ++n) {
    memories += fmt::format(R"({{"kind":"memory","text":"Owns boat number {}.","confidence":0.{}}})"
                            "\n",
                            100 + n, 70 + n);
  }
  REQUIRE(machine.run({"om-score", "--quiet"}, memories).status == 0);
  const std::string out = machine.init({"--skip", "judge"});
  CHECK_THAT(out, has("Keeps bees.") && has("number 103") && !has("number 102") && !has("jazz") &&
                      has("1 suggestion waits"));
  CHECK(out.find("number 111") < out.find("number 110"));
}

}  // namespace om::test
