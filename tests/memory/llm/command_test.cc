#include "tests/memory/llm/model_user.h"
#include "tests/wire/decode.h"

namespace om::test {
namespace {

constexpr std::string_view kBeesAnswer =
    R"({"proposals":[{"turn":"t1","quote":"The hives came through winter","action":"add","memory":"",)"
    R"("text":"Keeps bees.","category":"identity","scope":"user","confidence":0.9}]})";

// A user with one turn, and an approved model command.
struct CommandUser : ModelUser {
  explicit CommandUser(std::string_view command) {
    environment["PATH"] = bin_directory().native() + ":/usr/bin:/bin";
    write("answer", kBeesAnswer);
    set(fmt::format(R"("command":{})", json_text(command)));
    store_turns({said("a", "I live in Oslo. " + kBees.quote + ", says @notes.txt.")});
    quietly("om-dream --allow-model");
  }
};

std::size_t turns_recorded(std::string_view client, std::string_view prompt) {
  WireCase exchange{
      .request = {.method = "POST", .url = *Url::parse("https://api.openai.com/v1/chat/completions")}};
  exchange.request.headers.add("user-agent", client);
  exchange.request_body =
      fmt::format(R"({{"messages":[{{"role":"user","content":{}}}]}})", json_text(prompt));
  exchange.status = 200;
  exchange.response_headers.add("content-type", "application/json");
  exchange.response_body = completion(kBeesAnswer).body;
  return Decoding().turns(exchange).size();
}

}  // namespace

TEST_CASE("a command from a synced config runs only on a device that approved it") {
  const CommandUser user("cat ~/answer");
  user.set(R"("command":"touch ~/ran")");
  CHECK_THAT(user.dream(), has("has not agreed to run touch") && has("--allow-model"));
  CHECK_FALSE(stamp_of(user.home() / "ran"));
  user.set(R"("command":"cat ~/answer")");
  user.quietly("om-dream");
  CHECK(user.memory_texts() == Texts{"Keeps bees.", "Lives in Oslo."});
}

TEST_CASE("claude runs without tools or hooks and its own token count is used") {
  const CommandUser user("~/bin/claude -p --output-format json");
  user.write(
      "answer",
      fmt::format(
          R"({{"result":{},"usage":{{"input_tokens":3,"cache_read_input_tokens":4000,"output_tokens":60}}}})",
          json_text(kBeesAnswer)));
  const Path claude =
      user.write("bin/claude", "#!/bin/sh\nprintf '[%s]' \"$@\" >~/flags; cat >~/prompt; cat ~/answer\n");
  std::filesystem::permissions(claude, std::filesystem::perms::owner_all);
  user.quietly("om-dream");
  CHECK_THAT(read_file(user.home() / "flags"),
             has("[--tools][][--strict-mcp-config]") && has("disableAllHooks"));
  CHECK_THAT(read_file(user.home() / "prompt"), has("notes.txt") && !has("@"));
  CHECK(user.memory_texts() == Texts{"Keeps bees.", "Lives in Oslo."});
  CHECK(user.status().root()["model"]["today"]["input_tokens"].integer() == 4003);
}

TEST_CASE("a command that fails or hangs leaves its turns pending") {
  CommandUser user("false");
  const auto warning_of = [&](const char* command, const char* seconds = "60") {
    user.environment["ONEMEMORY_MODEL_COMMAND"] = command;
    user.environment["ONEMEMORY_MODEL_TIMEOUT"] = seconds;
    return user.dream();
  };
  CHECK_THAT(warning_of("cat >&2; echo 'Not logged in' >&2; exit 3"),
             has("status 3: Not logged in; turns pending: 1") && !has("hives"));
  CHECK_THAT(warning_of("no-such-model"), has("whole path"));
  CHECK_THAT(warning_of("sleep 600 | cat", "0.1"), has("did not end in time"));
  CHECK_THAT(warning_of("head -c 60 ~/answer"), has("not the JSON"));
  CHECK(user.memory_texts() == Texts{"Lives in Oslo."});
}

TEST_CASE("our own model call is ignored by hooks and om-mcp and om-parse and om-score and om-capture") {
  // An agent may pass on only the environment or only the folder to its children, so test both.
  const CommandUser user(
      "cat >~/prompt; sh ~/agent >~/inside; (cd /; sh ~/agent) >>~/inside; "
      "env -u ONEMEMORY_OWN_CALL sh ~/agent >>~/inside; cat ~/answer");
  const auto write_transcript = [&](std::string_view prompt) {
    return user.write(
        ".claude/projects/-x/1.jsonl",
        fmt::format(
            R"({{"type":"user","uuid":"u1","sessionId":"s1","cwd":"/x","timestamp":"2026-01-01T00:00:00Z",)"
            R"("message":{{"role":"user","content":{}}}}})"
            "\n",
            json_text(prompt)));
  };
  user.write("event",
             fmt::format(R"({{"hook_event_name":"SessionStart","session_id":"s1","transcript_path":{}}})",
                         json_text(write_transcript("An ordinary prompt.").native())));
  user.write(
      "agent",
      R"(om-grep --hook <~/event; om-parse --hook <~/event; echo '{"jsonrpc":"2.0","id":1,"method":"ping"}' | om-mcp)");
  user.quietly("om-dream");
  CHECK(read_file(user.home() / "inside") == "{}\n{}\n{}\n");
  CHECK_FALSE(stamp_of(user.store() / "local/hooks"));
  CHECK_THAT(user.quietly("sh agent"), has("Keeps bees") && has("An ordinary prompt") && has(R"("result")"));

  const std::string prompt = read_file(user.home() / "prompt");
  write_transcript(prompt);
  CHECK(turns_in(user.quietly("om-parse --all")).empty());
  user.store_turns({said("echo", prompt)});
  CHECK(user.turn_ids("") == Texts{"a"});
  CHECK(turns_recorded("curl/8", "An ordinary prompt.") == 1);
  CHECK(turns_recorded("curl/8", prompt) == 0);
  CHECK(turns_recorded("onememory/1", "An ordinary prompt.") == 0);
}

}  // namespace om::test
