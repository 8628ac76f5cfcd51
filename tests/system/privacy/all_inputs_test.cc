// Sends secrets in through every input, and then searches everything that the tools wrote for them.
#include <fmt/core.h>

#include <csignal>

#include "tests/support/assistant.h"
#include "tests/support/owner.h"
#include "tests/tools/om-capture/rig.h"

namespace om::test {
namespace {

// Every secret ends in this marker. It is at the end because the index drops the prefix that a word shares
// with the previous word.
constexpr std::string_view kMarker = "q7zx9w";

// Appends a provider's token, a password in prose, a match of the user's pattern and a private span.
std::string with_secrets(std::string_view text) {
  return fmt::format(
      "{0} Used gh{1}_Zk3Qm9Xw2Lp7Rt5Vb8Nc1Hd{2} with password Heron4{2} at ACME-{2} "
      "<private>ill{2}</private>",
      text, 'p', kMarker);
}

// Replaces each "@" in `form` with the secrets.
std::string filled(std::string_view form) { return join(split(form, '@'), with_secrets("")); }

void add_own_pattern(const Sandbox& box) {
  box.write(".onememory/config.json", R"({"redact":{"patterns":["ACME-\\w+"]},"log":{"level":"info"}})");
}

}  // namespace

TEST_CASE("no secret reaches the store or the index or the log through any input") {
  Owner owner;
  add_own_pattern(owner);
  owner.environment["ONEMEMORY_MCP_WAIT"] = "100";

  const std::string scored = owner.quietly(
      "om-score",
      filled(
          R"({"user":"I live in Lisbon. @","assistant":"@","model":"@","project":"/@","repo":"@","origin":"@",)"
          R"("files":["@"],"commands":[{"run":"@","out":"@"}],"signals":["@"],"@":{"@":["@"]}})"
          "\n"
          R"({"kind":"memory","id":"@","text":"Imported. @","project":"@","repo":"@","entities":["@"],"note":"@",)"
          R"("evidence":[{"quote":"@","more":"@"}]})"));
  CHECK_THAT(scored, has("Imported") && !has(kMarker));

  // An export and a hook's transcript. Both are deleted afterwards, because our tools did not write them.
  const Path notes = owner.write("notes.md", filled("- Noted. @\n"));
  owner.quietly("om-parse --source notes notes.md | om-score --quiet");
  const Path transcript = owner.write(
      ".claude/projects/-x/s.jsonl",
      filled(
          R"({"type":"user","uuid":"u1","sessionId":"s","timestamp":"2026-02-21T07:37:21Z","message":{"role":"user","content":"Hooked. @"}})"
          "\n"
          R"({"type":"assistant","uuid":"u2","parentUuid":"u1","sessionId":"s","message":{"id":"m","role":"assistant","content":[{"type":"text","text":"@"}],"stop_reason":"end_turn"}})"
          "\n"));
  owner.quietly("om-parse --hook | om-score --quiet",
                fmt::format(R"({{"hook_event_name":"SessionEnd","session_id":"s","transcript_path":"{}"}})",
                            transcript.string()));
  owner.quietly("om-grep --hook",
                filled(R"({"hook_event_name":"UserPromptSubmit","session_id":"@","prompt":"Lisbon @"})"));
  remove_file(notes);
  remove_file(transcript);

  Assistant assistant(owner);
  assistant.call("remember", filled(R"({"content":"Remembered. @"})"));
  assistant.call(
      "add_memory",
      filled(
          R"({"messages":[{"role":"user","content":"Told. @"}],"metadata":{"conversation":"@","@":"@"}})"));
  assistant.call("update_memory", filled(R"({"memory_id":")" + owner.memory("Remembered").id +
                                         R"(","content":"Updated. @"})"));
  assistant.call("search_memory", filled(R"({"query":"@"})"));
  assistant.call(filled("@"));
  assistant.leave();

  Process server = owner.start({"om-serve", "--listen", "127.0.0.1:0"});
  const std::string link = server.read_line();
  const auto post = [&](const std::string& route, std::string_view body) {
    owner.run({"curl", "-s", "-H", "Authorization: Bearer " + std::string(split(link, '=').at(1)), "-H",
               "Content-Type: application/json", "-d", filled(body),
               "http://" + std::string(split(link, '/').at(2)) + route});
  };
  post("/api/turns", R"({"user":"Posted. @","@":"@"})");
  post("/api/memories", R"({"text":"Served. @","project":"/@"})");
  server.signal(SIGTERM);
  server.finish();

  owner.edit(filled("add 'Added. @'"));
  owner.edit("set " + owner.memory("Served").id + filled(" 'Reworded. @'"));
  owner.quietly("om-dream");

  const auto edit_by_hand = [&](std::string_view memory, std::string_view after, std::string_view words) {
    const Path file = owner.file_of(owner.memory(memory));
    std::string text = read_file(file);
    owner.write(file, text.insert(text.find(after) + after.size(), filled(words)));
  };
  edit_by_hand("Lisbon", R"("quote": ")", "@ ");
  edit_by_hand("Noted", "{", R"("note": "@",)");
  owner.quietly("om-dream");
  CHECK(owner.files_containing(kMarker).empty());
  edit_by_hand("Added", R"("text": ")", "Typed. @ ");
  owner.grep("Typed Added");
  CHECK_THAT(owner.files_containing(kMarker), has("cortex/") && !has("index"));

  owner.shell(filled("om-score 'missing @'; om-edit pin '@'; echo '{\"user\":@' | om-score"));
  owner.quietly("om-dream && om-export --format json >/dev/null");

  CHECK_THAT(owner.grep("--limit 0 --json"), has("Hooked") && has("Updated") && has("Told") &&
                                                 has("Posted") && has("Reworded") && has("Typed") &&
                                                 has("Noted"));
  CHECK_THAT(read_file(owner.store() / "local/log/messages.ndjson"), has("missing") && has("[REDACTED]"));
  CHECK_THAT(owner.files_containing(kMarker), !has("/"));

  // Check that the search can find text in the index at all.
  owner.store_turns({told(1, fmt::format("Plain{}", kMarker))});
  CHECK_THAT(owner.files_containing(kMarker), has("hippocampus/") && has("local/index/"));
}

TEST_CASE("no secret reaches the spool or the output of the proxy") {
  Rig rig("api.openai.com");
  add_own_pattern(rig.sandbox);
  rig.start({"--verbose"});
  rig.chat(with_text(wire_case("openai-chat-json"), R"("content":")", filled(R"("content":"Relayed. @ )")),
           {"-H", fmt::format("X-Secret: {}", kMarker)});
  CHECK_THAT(to_json(rig.next_turn()), has("Relayed") && !has(kMarker));
  CHECK_THAT(rig.stop(SIGKILL).err, !has(kMarker));
  CHECK_THAT(rig.sandbox.quietly("grep -rl Relayed .onememory"), has("local/spool/"));
  CHECK(rig.sandbox.shell(fmt::format("grep -rl {} .onememory", kMarker)).status == 1);
}

}  // namespace om::test
