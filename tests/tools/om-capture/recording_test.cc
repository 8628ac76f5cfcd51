#include <sys/stat.h>

#include "tests/support/test.h"
#include "tests/tools/om-capture/rig.h"

namespace om::test {
namespace {

std::string spooled(const Rig& rig) {
  std::string text;
  const Path folder = rig.sandbox.store() / "local/spool";
  for (const std::string& name : list_directory(folder))
    text += read_file_if_exists(folder / name).value_or("");
  return text;
}

// Returns the history of a conversation that contains the turn of chatgpt-v1-basic.
WireCase history_of_basic() {
  return with_text(with_text(wire_case("chatgpt-history-tree"), "76c518a5-ca3d-4e28-8671-5f7d9b6d97c4",
                             "e621fe9c-b0ca-4f9f-b3b4-26f50f97c71e"),
                   "41c6b227-ebed-4eec-bd39-c74c782a57c3", "69663292-6e03-47ba-b874-55731e7227fe");
}

// Checks that neither a restarted proxy nor om-parse records that turn from history or from an export.
void check_basic_stays_out(Rig& rig) {
  rig.start();
  rig.chat(history_of_basic());
  CHECK(rig.stop().out.empty());
  const Words import{"om-parse",
                     rig.sandbox.write("conversations.json", "[" + history_of_basic().response_body + "]")};
  CHECK(turns_in(rig.sandbox.run(import).out).empty());
  CHECK(turns_in(Sandbox().run(import).out).size() == 1);
}

// An exchange whose turn is about 100 kB, which is more than a pipe holds.
WireCase long_chat(int number) {
  return with_text(wire_case("openai-chat-json"), R"("content":")",
                   R"("content":")" + std::to_string(number) + std::string(50000, '.'));
}

}  // namespace

TEST_CASE("a temporary chat is recorded only if the user opts in") {
  const WireCase given = with_text(wire_case("chatgpt-v1-basic"), R"("action")",
                                   R"("history_and_training_disabled":true,"action")");
  Rig rig("chatgpt.com");
  rig.start();
  rig.chat(given);
  CHECK(rig.stop().out.empty());
  check_basic_stays_out(rig);
  rig.start({"--temporary-chats"});
  rig.chat(given);
  CHECK(summaries(turns_in(rig.stop().out)) == summaries(given.expected));
}

TEST_CASE("a follow-up in a temporary chat is not recorded even though it is not marked") {
  Rig rig("grok.com");
  rig.start();
  rig.chat(with_text(wire_case("grok-new"), R"("temporary":false)", R"("temporary":true)"));
  WireCase follow_up = wire_case("grok-new");
  follow_up.url =
      "https://grok.com/rest/app-chat/conversations/a4201977-b736-4f8f-8f58-b275fa25d716/responses";
  rig.chat(follow_up);
  CHECK(rig.stop().out.empty());
}

TEST_CASE("a pause stops the recording but not the relay") {
  Rig rig("chatgpt.com");
  rig.start();
  rig.sandbox.quietly("om-capture --pause");
  rig.chat(wire_case("chatgpt-v1-basic"));
  rig.chat(wire_case("chatgpt-handoff"));
  rig.sandbox.quietly("om-capture --resume");
  rig.chat(wire_case("chatgpt-resume"));
  rig.chat(wire_case("chatgpt-anon-patch-lists"));
  CHECK(summaries(turns_in(rig.stop().out)) == summaries(wire_case("chatgpt-anon-patch-lists").expected));
  check_basic_stays_out(rig);
}

TEST_CASE("a pause with a duration ends by itself") {
  Rig rig("api.anthropic.com");
  rig.sandbox.quietly("om-capture --pause 1h30m");
  rig.start();
  CHECK_THAT(rig.proxy->read_error_line(), has("paused"));
  rig.chat(wire_case("anthropic-json"));
  rig.sandbox.quietly("om-capture --pause 1s && sleep 1");
  rig.chat(wire_case("anthropic-stream"));
  CHECK(summaries(turns_in(rig.stop().out)) == summaries(wire_case("anthropic-stream").expected));
}

TEST_CASE("an agent's turn has its project unless that is excluded") {
  Rig rig("chatgpt.com");
  rig.sandbox.write(".onememory/config.json", R"({"exclude_projects":["/srv/secret"]})");
  rig.start();
  rig.chat(with_text(wire_case("codex-responses-sse"), "/srv/app", "/srv/secret/app"));
  rig.chat(wire_case("codex-responses-sse"));
  const std::vector<Turn> turns = turns_in(rig.stop().out);
  REQUIRE(turns.size() == 1);
  CHECK(turns[0].project == "/srv/app");
}

TEST_CASE("turns are redacted in the spool and printed again only after an unclean exit") {
  const int signal = GENERATE(SIGKILL, SIGTERM);
  const std::string secret =
      "sk-ant-api03-" + std::string("q7Zr2Lm9Xc4Vb8Nw1Ks6Hd3Fg5Jt0PyQ7zR2lM9xC4vB8nW1");
  Rig rig("", Protocol::kPlain);
  rig.start();
  rig.chat(with_text(wire_case("ollama-chat"), "cielo", secret));
  const std::string line = rig.proxy->read_line() + "\n";
  CHECK_THAT(line, has("[REDACTED]") && has("\"id\":") && has("\"time\":") && !has("profile"));
  CHECK(spooled(rig) == line);
  rig.stop(signal);
  if (signal == SIGKILL)
    rig.sandbox.append(".onememory/local/spool/" + list_directory(rig.sandbox.store() / "local/spool").at(0),
                       "{\"torn");
  rig.start();
  CHECK(rig.stop().out == (signal == SIGKILL ? line : ""));
  CHECK(spooled(rig).empty());
}

TEST_CASE("when the reader of stdout dies no turn is lost and chats are still relayed") {
  Rig rig("api.openai.com");
  rig.start();
  rig.chat(long_chat(0));
  rig.next_turn();
  rig.proxy->close_output();
  rig.chat(long_chat(1));
  CHECK_THAT(rig.proxy->read_error_line(), has("nothing reads stdout"));
  rig.chat(long_chat(2));
  CHECK(rig.stop().status == 2);
  rig.start();
  CHECK(turns_in(rig.stop().out).size() == 3);
}

TEST_CASE("a stalled reader fills the spool only to its limit and does not block chats") {
  Rig rig("api.openai.com");
  rig.sandbox.write(".onememory/config.json", R"({"capture":{"spool_mib":1}})");
  // Opening the pipe for reading and writing gives it a reader that never reads.
  REQUIRE(::mkfifo((rig.sandbox.home() / "pipe").c_str(), 0600) == 0);
  rig.start_in_shell("1<>pipe");
  for (int number = 0; number < 13; ++number) rig.chat(long_chat(number));
  CHECK_THAT(rig.stop().err, has("the spool is full at 1 MiB"));
  CHECK(spooled(rig).size() <= kMiB);
  rig.start();
  CHECK(rig.next_turn().user.starts_with("0."));
  CHECK(turns_in(rig.stop().out).size() >= 5);
}

TEST_CASE("a spool that cannot be written is reported and the turn is printed") {
  Rig rig("api.openai.com");
  rig.start();
  std::filesystem::remove(rig.sandbox.store() / "local/spool");
  rig.sandbox.write(".onememory/local/spool", "");
  rig.chat(wire_case("openai-chat-json"));
  CHECK(rig.next_turn().source == "openai_api");
  CHECK_THAT(rig.stop().err, has("without being spooled"));
}

TEST_CASE("an exchange that cannot be decoded is relayed and reported without quoting its content") {
  Rig rig("chatgpt.com");
  rig.start();
  WireCase given = wire_case("chatgpt-v1-basic");
  given.url += "?token=hush";
  SECTION("an unknown format") { given.response_body = "data: {\"brand_new\":\"hush\"}\n\n"; }
  SECTION("damaged compression") { given.response_headers.add("Content-Encoding", "gzip"); }
  SECTION("an oversized body") { given.request_body += std::string(kMaxRecordBytes, ' '); }
  rig.chat(given, {"-H", "Expect:"});
  rig.chat(wire_case("chatgpt-anon-patch-lists"));
  const Result result = rig.stop();
  CHECK(turns_in(result.out).size() == 1);
  CHECK_THAT(result.err, has("chatgpt.com/backend-api/f/conversation: no turn") && has("export") &&
                             !has("hush") && !has("Zürich"));
}

TEST_CASE("a bot challenge and a rejected CA are reported with their remedy") {
  Rig rig("chatgpt.com");
  rig.start();
  SECTION("the challenge") {
    rig.chat(wire_case("chatgpt-challenge"));
    CHECK_THAT(rig.proxy->read_error_line(), has("chatgpt.com answered with a bot challenge"));
  }
  SECTION("the CA") {
    CHECK(rig.curl({"--cacert", rig.server.root(), "https://chatgpt.com/"}).finish().status == 60);
    CHECK_THAT(rig.proxy->read_error_line(), has("rejected our certificate for chatgpt.com"));
  }
  CHECK_THAT(rig.proxy->read_error_line(), has("--tunnel chatgpt.com") && has("export or a HAR"));
}

}  // namespace om::test
