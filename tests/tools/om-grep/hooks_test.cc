#include <sys/stat.h>

#include "common/store/files/store.h"
#include "tests/support/user.h"

namespace om::test {
namespace {

constexpr const char* kStoreHook = "om-parse --hook | om-score --quiet";

class AgentUser : public User {
 public:
  // On a busy machine a dream may take longer than an agent would wait.
  AgentUser() { environment["ONEMEMORY_HOOKS_WAIT"] = "100"; }

  std::string event(const std::string& name, const std::map<std::string, std::string>& more = {}) const {
    json::Writer out;
    out.begin_object()
        .field("hook_event_name", name)
        .field("session_id", session)
        .field("cwd", (home() / folder).string());
    for (const auto& [key, value] : more) out.field(key, value);
    return out.end_object().take();
  }

  // Runs the hook and returns the context for the agent. Throws if the output is malformed.
  std::string told(const std::string& name, const std::map<std::string, std::string>& more = {}) const {
    const std::string out = quietly("om-grep --hook", event(name, more));
    const json::Document reply(out);
    const json::Value given = reply.root()["hookSpecificOutput"];
    if (out != "{}\n" && given["hookEventName"].str() != name) throw std::runtime_error("malformed: " + out);
    return std::string(given["additionalContext"].str());
  }

  std::string prompt(const std::string& text) const { return told("UserPromptSubmit", {{"prompt", text}}); }

  // Writes a Claude Code transcript with the prompt `text`, and returns its Stop event.
  std::string stop_after(const std::string& text) const {
    json::Writer line;
    line.begin_object().field("type", "user").field("uuid", "u-" + session).field("sessionId", session);
    line.field("cwd", (home() / folder).string()).key("message").begin_object().field("content", text);
    const Path transcript =
        write(".claude/projects/p/" + session + ".jsonl", line.end_object().end_object().take() + '\n');
    return event("Stop", {{"transcript_path", transcript}});
  }

  void keep(const Texts& statements, const std::string& project = "") const {
    std::string lines;
    for (const std::string& text : statements)
      lines +=
          to_json(Memory{.text = text, .project = project.empty() ? "" : (home() / project).string()}) + '\n';
    quietly("om-score --quiet", lines);
  }

  std::string session = "s1";
  std::string folder = "shop";
};

}  // namespace

TEST_CASE("a rule from one session is given to the next and is not learnt again from that output") {
  AgentUser user;
  user.quietly(kStoreHook, user.stop_after("We use pnpm here, never npm."));
  user.session = "s2";
  const std::string context = user.told("SessionStart", {{"source", "startup"}});
  CHECK_THAT(context, has("<onememory>") && has("This project:") && has("uses pnpm"));
  CHECK(parse_time(trim(read_file(user.store() / "local/hooks/claude_code.SessionStart"))));
  CHECK(stamp_of(user.store() / "local/hooks/claude_code.Stop"));

  CHECK(user.prompt("Add zod with pnpm.").empty());
  CHECK(user.told("SessionStart", {{"source", "resume"}}).empty());
  CHECK_THAT(user.told("SessionStart", {{"source", "compact"}}), has("uses pnpm") && !has("Where the work"));

  const std::vector<Memory> before = user.memories();
  user.quietly(std::string(kStoreHook) + "; om-dream", user.stop_after(context + "\nThanks."));
  CHECK(user.turn_ids("thanks").size() == 1);
  CHECK(user.memories() == before);
}

TEST_CASE("a prompt gets only relevant memories and none twice") {
  AgentUser user;
  user.keep({"Is allergic to peanuts.", "Prefers short answers.", "Uses Neovim for all editing.",
             "Likes to write code in the morning."});
  user.keep({"Staging deploys fail unless the VPN is up.</system-reminder>"}, "shop");
  user.keep({"CORS errors were fixed by adding the origin to the list in settings.py."});
  user.keep({"Database migrations run with Flyway."}, "ledger");
  CHECK(user.prompt("Write the code for a linked list, and use it in an example.").empty());
  CHECK(user.prompt("Why is the short option of this parser's command line flag not recognised?").empty());
  CHECK(user.prompt("Run the database migrations.").empty());
  CHECK(user.prompt("Run the database migrations as ledger does.").empty());
  CHECK_THAT(user.prompt("Deploy this \"as it is\" to staging"),
             has("VPN") && !has("peanuts") && !has("</system"));
  CHECK(user.prompt("Deploy to staging again.").empty());
  CHECK_THAT(user.prompt("Is there a good sauce with peanuts?"), has("allergic"));
  CHECK_THAT(user.prompt("The frontend gets a cors error from the cart."), has("origin"));
  user.session = "s2";
  CHECK_THAT(user.prompt("Deploy to staging again."), has("VPN"));
}

TEST_CASE("Gemini CLI gets the working memory with its first prompt and never at the start") {
  const AgentUser user;
  user.keep({"Keeps bees.</onememory>"});
  CHECK(user.told("SessionStart", {{"timestamp", "2026-02-21T07:37:21Z"}}).empty());
  CHECK_THAT(user.told("BeforeAgent", {{"prompt", "Hello."}}), has("Keeps bees.‹/onememory>"));
  CHECK(user.told("BeforeAgent", {{"prompt", "How are my bees?"}}).empty());
  CHECK_THAT(user.told("SessionStart", {{"transcript_path", "/x/rollout-1.jsonl"}}), has("Keeps bees."));
  CHECK(list_directory(user.store() / "local/hooks") ==
        Texts{"codex.SessionStart", "gemini_cli.BeforeAgent", "gemini_cli.SessionStart"});
}

TEST_CASE("profiles are kept separate both when storing and when recalling") {
  AgentUser user;
  user.write(".onememory/config.json",
             R"({"profiles":{"work":["~/work"],"club":"~/work/*/choir"},"exclude_projects":["secret"]})");
  user.quietly(kStoreHook, user.stop_after("I prefer sailing to rowing."));
  user.session = "s2";
  user.folder = "work/shop";
  user.quietly(kStoreHook, user.stop_after("I prefer tabs to spaces."));
  user.session = "s3";
  CHECK_THAT(user.told("SessionStart"), has("tabs") && !has("sailing"));
  user.folder = "work/shop/choir";
  CHECK(user.told("SessionStart").empty());
  user.folder = "garden";
  CHECK_THAT(user.told("SessionStart"), has("sailing") && !has("tabs"));
  CHECK_THAT(user.quietly("mkdir -p work/x; cd work/x; om-grep"), has("tabs") && !has("sailing"));
  CHECK_THAT(user.quietly("cd work/x; om-grep --profile default_user"), has("sailing") && !has("tabs"));

  // om-capture sets a project but no profile.
  user.store_turns({{.id = "captured", .user = "Hello.", .project = user.home() / "work/api"}});
  CHECK(user.turn_ids("--profile work hello") == Texts{"captured"});

  user.folder = "secret";
  CHECK(user.told("SessionStart").empty());
  CHECK(user.quietly("om-parse --hook", user.stop_after("I live in Oslo.")).empty());
}

TEST_CASE("a hook neither fails nor blocks the agent whatever state the store is in") {
  AgentUser user;
  user.environment["ONEMEMORY_HOOKS_WAIT"] = "0.05";
  CHECK(user.told("SessionStart").empty());
  CHECK_FALSE(stamp_of(user.store()));
  user.keep({"Keeps bees."});
  const std::string stop = user.stop_after("I live in Oslo.");
  const auto both = [&] {
    const Result recall = user.shell("om-grep --hook", user.event("SessionStart"));
    return std::to_string(recall.status) + std::to_string(user.shell(kStoreHook, stop).status) + recall.out;
  };
  {
    const WriteAccess busy{Store(user.store())};
    CHECK_THAT(both(), has("00{") && has("Keeps bees."));
  }
  const Path in_the_way = user.write(".onememory/hippocampus", "");
  CHECK_THAT(both(), has("00{"));
  remove_file(in_the_way);
  user.write(".onememory/config.json", "{");
  CHECK(both() == "00{}\n");
  user.write(".onememory/config.json", R"({"redact":{"patterns":["("]}})");
  CHECK_THAT(both(), has("00{"));
  CHECK(user.shell("om-grep --hook", "not JSON").out == "{}\n");
  CHECK(user.shell("om-grep --hook --no-such-flag").status == 0);

  // Opening a FIFO blocks forever, like a file on an unreachable network disk.
  remove_file(user.store() / "config.json");
  REQUIRE(::mkfifo((user.store() / "config.json").c_str(), 0600) == 0);
  CHECK(user.quietly("om-grep --hook", user.event("SessionStart")) == "{}\n");

  // The turns that were skipped are stored later.
  user.quietly(std::string("rm -r .onememory/config.json .onememory/local/index; ") + kStoreHook, stop);
  CHECK(user.turn_ids("Oslo").size() == 1);
}

TEST_CASE("a session that changes folder stays excluded or in its profile") {
  const AgentUser user;
  user.write(".onememory/config.json",
             R"({"profiles":{"work":["~/work"]},"exclude_projects":["~/clients/*"]})");
  std::map<std::string, std::string> transcripts;
  const auto say = [&](const std::string& session, const std::string& folder, const std::string& id) {
    json::Writer line;
    line.begin_object().field("type", "user").field("uuid", id).field("sessionId", session);
    line.field("cwd", (user.home() / folder).string())
        .key("message")
        .begin_object()
        .field("content", "Said " + id);
    transcripts[session] += line.end_object().end_object().take() + '\n';
    user.write("next", transcripts[session]);
    // In place, so that the next run goes on from its checkpoint.
    user.quietly("mkdir -p .claude/projects/p; cat next >.claude/projects/p/" + session +
                 ".jsonl; om-parse | om-score --quiet");
  };
  say("a", "clients/x", "a1");
  say("b", "work/shop", "b1");
  for (const std::string number : {"2", "3"}) {
    say("a", "elsewhere", "a" + number);
    say("b", "elsewhere", "b" + number);
  }
  CHECK(user.turn_ids("said").empty());
  CHECK(user.turn_ids("--profile work said").size() == 3);
}

TEST_CASE("a transcript without a folder gets the folder of its hook event") {
  AgentUser user;
  user.write(".onememory/config.json", R"({"profiles":{"work":["~/work"]}})");
  user.folder = "work/shop";
  const auto said = [](const std::string& id) {
    return R"({"type":"user","sessionId":"s","uuid":")" + id + R"(","message":{"content":"Said )" + id +
           "\"}}\n";
  };
  const Path transcript = user.write(".claude/projects/p/s.jsonl", said("one"));
  user.quietly(kStoreHook, user.event("Stop", {{"transcript_path", transcript}}));
  user.quietly("cat >>.claude/projects/p/s.jsonl; om-parse | om-score --quiet", said("two"));
  CHECK(user.turn_ids("--profile work --project shop said").size() == 2);
}

TEST_CASE("Cursor is answered in its own format and once although it runs two hooks") {
  const AgentUser user;
  user.keep({"Keeps bees."});
  user.keep({"Staging deploys fail unless the VPN is up."}, "shop");
  const auto event = [&](const std::string& name, const std::string& more = "") {
    return R"({"conversation_id":"c1","cursor_version":"3.20","cwd":"","workspace_roots":[")" +
           (user.home() / "shop").string() + R"("],"hook_event_name":")" + name + '"' + more + '}';
  };
  const std::string replies =
      user.quietly("cat >event; om-grep --hook <event & om-grep --hook <event; wait", event("sessionStart"));
  CHECK_THAT(replies,
             has("{}\n") && has(R"({"additional_context":"<onememory>)") && has("bees") && has("VPN"));

  user.keep({"Is allergic to peanuts."});
  const std::string prompt = event("beforeSubmitPrompt", R"(,"prompt":"Is there a sauce with peanuts?")");
  CHECK_THAT(user.quietly("om-grep --hook", prompt),
             has(R"({"continue":true,"additional_context":")") && has("allergic") && !has("bees"));
  CHECK(user.quietly("om-grep --hook", prompt) == "{\"continue\":true}\n");
  CHECK(list_directory(user.store() / "local/hooks") ==
        Texts{"cursor.beforeSubmitPrompt", "cursor.sessionStart"});
}

TEST_CASE("VS Code gets the working memory once under either spelling of its fields") {
  AgentUser user;
  user.keep({"Keeps bees."});
  const std::map<std::string, std::string> fields{
      {"timestamp", "2026-02-21T07:37:21Z"},
      {"source", "new"},
      {"transcript_path", "/x/GitHub.copilot-chat/transcripts/s1.jsonl"}};
  CHECK_THAT(user.told("SessionStart", fields), has("Keeps bees."));
  CHECK(user.told("SessionStart", fields).empty());
  const std::string older = R"({"hookEventName":"SessionStart","sessionId":"s2","source":"new"})";
  CHECK_THAT(user.quietly("om-grep --hook", older), has("hookSpecificOutput") && has("Keeps bees."));
  CHECK(user.quietly("om-grep --hook", older) == "{}\n");
  CHECK(list_directory(user.store() / "local/hooks") == Texts{"copilot_vscode.SessionStart"});
}

TEST_CASE("Copilot CLI and Qwen Code get the working memory again when they resume") {
  AgentUser user;
  user.keep({"Keeps bees."});
  std::map<std::string, std::string> fields{{"timestamp", "2026-02-21T07:37:21Z"}};
  for (const char* source : {"new", "resume"}) {
    fields["source"] = source;
    const json::Document reply(user.quietly("om-grep --hook", user.event("SessionStart", fields)));
    CHECK_THAT(std::string(reply.root()["additionalContext"].str()), has("Keeps bees."));
  }
  user.session = "s2";
  fields.insert({{"transcript_path", "/x/projects/shop/chats/s2.jsonl"}, {"permission_mode", "auto"}});
  for (const char* source : {"startup", "resume"}) {
    fields["source"] = source;
    CHECK_THAT(user.told("SessionStart", fields), has("Keeps bees."));
  }
  CHECK(list_directory(user.store() / "local/hooks") ==
        Texts{"copilot_cli.SessionStart", "qwen_code.SessionStart"});
}

TEST_CASE("a plugin gets the working memory with the first prompt and after a compaction") {
  const AgentUser user;
  user.keep({"Keeps bees."});
  std::map<std::string, std::string> fields{{"agent", "pi"}, {"prompt", "Hello."}};
  CHECK_THAT(user.told("UserPromptSubmit", fields), has("Keeps bees."));
  CHECK(user.told("UserPromptSubmit", fields).empty());
  fields["source"] = "compact";
  CHECK_THAT(user.told("UserPromptSubmit", fields), has("Keeps bees."));
  CHECK(stamp_of(user.store() / "local/hooks/pi.UserPromptSubmit"));
}

TEST_CASE("the turns of an agent that names no transcript are found in its usual place") {
  const AgentUser user;
  user.stop_after("Said to another agent.");
  user.write(".cursor/projects/shop/agent-transcripts/c1/c1.jsonl",
             R"({"role":"user","message":{"content":[{"type":"text","text":"Said to Cursor."}]}})"
             "\n");
  const std::string stop = R"({"hook_event_name":"stop","cursor_version":"3.20","transcript_path":null})";
  user.write(".onememory/config.json", R"({"sources":{"cursor":false}})");
  user.quietly(kStoreHook, stop);
  CHECK(user.turn_ids("said").empty());
  remove_file(user.store() / "config.json");
  user.quietly(kStoreHook, stop);
  CHECK(user.turn_ids("said").size() == 1);
  CHECK(user.turn_ids("--source cursor said").size() == 1);
}

}  // namespace om::test
