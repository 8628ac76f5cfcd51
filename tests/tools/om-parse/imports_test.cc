// Exports, and the memories that other tools kept.
#include "tests/tools/om-parse/support.h"

namespace om::test {
namespace {

Texts memories_from(std::string_view contents, const std::string& flags = "") {
  return memory_texts(Sandbox().quietly("om-parse " + flags + " -", contents));
}

}  // namespace

TEST_CASE("exports give their memories once each") {
  const Sandbox box;
  box.copy(fixtures() / "exports");
  const std::string records = box.quietly("om-parse .");
  CHECK(memory_texts(records) == Texts{"I am a backend developer.", "Keep answers short.", "Lives in Porto.",
                                       "The user teaches statistics.", "The shop project ships on Tuesdays.",
                                       "Drinks decaf after noon."});
  const Memory saved = memories_in(records).at(2);
  CHECK((saved.by == Author::kImport && saved.source == "chatgpt" && saved.id.empty()));
  CHECK(saved.created == parse_time("2026-03-02T08:18:00.250Z"));
}

TEST_CASE("a zip is read from a pipe and from another zip") {
  const Sandbox box;
  const std::string zip = read_file(fixture("chatgpt-sharded.zip"));
  write_zip(box.home() / "outer.zip",
            {{"Conversations/inner.zip", zip}, {"__MACOSX/._conversations.json", "junk"}});
  CHECK(turns_in(box.quietly("om-parse -", zip)).size() == 2);
  CHECK(turns_in(box.quietly("om-parse outer.zip")).size() == 2);
}

TEST_CASE("what ChatGPT was told to forget or could not save is not imported") {
  const auto chat = [](int time, const std::string& saved,
                       const std::string& answer = "Model set context updated.") {
    return R"({"id":"c","mapping":{"a":{"message":{"author":{"role":"assistant"},"recipient":"bio","create_time":)" +
           std::to_string(time) + R"(,"content":{"parts":[")" + saved +
           R"("]}}},"b":{"parent":"a","message":{"author":{"role":"tool","name":"bio"},"content":{"parts":[")" +
           answer + R"("]}}}}})";
  };
  const std::string forget = chat(300, "Forget that the user lives in Porto.");
  const std::string saved = chat(100, "User lives in Porto.") + "," + chat(200, "Likes Porto wine.") + "," +
                            chat(400, "Has a cat.", "The `bio` tool is disabled.");
  CHECK(memories_from("[" + forget + "," + saved + "]") == Texts{"Likes Porto wine."});

  const Sandbox box;
  write_zip(box.home() / "a.zip",
            {{"conversations-000.json", "[" + forget + "]"}, {"conversations-001.json", "[" + saved + "]"}});
  CHECK(memory_texts(box.quietly("om-parse a.zip")) == Texts{"Likes Porto wine."});
}

TEST_CASE("neighbouring parts of a Claude reply are paragraphs") {
  CHECK(exchanges(Sandbox().quietly(
            "om-parse -", R"([{"uuid":"c","chat_messages":[{"uuid":"a","sender":"human","text":"Hi"},
        {"uuid":"b","sender":"assistant","content":[{"type":"text","text":"One."},{"type":"text","text":"Two."}]}]}])")) ==
        Texts{"Hi => One.\n\nTwo."});
}

TEST_CASE("Takeout gives prompts with their replies as text in any language") {
  const std::string label = GENERATE("Prompted ", "Eingegebener Prompt: ", "Pediu\u00A0");
  const std::string activity = replaced(R"([
    {"header":"YouTube","title":"Watched a video","time":"2026-03-05T08:00:00Z"},
    {"header":"Gemini Apps","title":"LABELIs 1 < 2?","time":"2026-03-04T08:00:00Z","safeHtmlItem":[{"html":
     "<p>Yes &amp; <b>no</b>&#39;s:</p>\n<ul><li><p>a</p></li><li>b</li></ul><pre><code>if (1 &lt; 2)\n  go();</code></pre>"}]},
    {"header":"Gemini Apps","title":"Used an Assistant feature","time":"2026-03-03T08:00:00Z"},
    {"header":"Gemini Apps","title":"LABELHello","time":"2026-03-02T08:00:00Z","safeHtmlItem":[{"html":"Hi"}]},
    {"header":"Gemini Apps","title":"LABELHello","time":"2026-03-01T08:00:00Z"}])",
                                        "LABEL", label);
  const std::vector<Turn> turns = turns_in(Sandbox().quietly("om-parse -", activity));
  REQUIRE(exchanges(turns) == Texts{"Is 1 < 2? => Yes & no's:\n\n- a\n- b\n\n```\nif (1 < 2)\n  go();\n```",
                                    "Hello => Hi", "Hello => "});
  CHECK(turns[2].time == parse_time("2026-03-01T08:00:00Z"));
  CHECK(turns[1].id != turns[2].id);
}

TEST_CASE("Mem0 is read in each of its shapes") {
  CHECK(
      memories_from(
          R"({"count":2,"results":[{"id":"1","memory":"A","metadata":null},{"id":"2","memory":"B","event":"DELETE"}]})") ==
      Texts{"A"});
  CHECK(memories_from(R"([{"text":"A"},{"content":"B","user_id":"me"},{"memory":"C"}])") ==
        Texts{"A", "B", "C"});
  CHECK(memories_from(R"({"content":"A"})") == Texts{"A"});
  CHECK(memories_from(R"([{"content":"A","colour":"red"}])", "--source mem0") == Texts{"A"});
  const std::vector<Memory> exported =
      memories_in(Sandbox().quietly("om-parse -",
                                    "---\r\nid: 1\r\ncreated_at: 2026-03-02T08:00:00Z\r\ntype: "
                                    "user_preference\r\nconfidence: 0.7\r\n---\r\nA\r\n---\r\nB\r\n\r\n"
                                    "---\nid: 2\ncreated_at:\n---\nC\n"));
  REQUIRE(exported.size() == 2);
  CHECK(exported[0].text == "A\n---\nB");
  CHECK((exported[0].category == Category::kPreference && exported[0].confidence == 0.7));
  CHECK(exported[1].text == "C");
}

TEST_CASE("OpenMemory's deleted memories stay deleted") {
  const Sandbox box;
  const std::string records = R"({"id":"1","content":"Kept","state":"active","created_at":null}
{"id":"2","content":"Deleted","state":"deleted"}
{"id":"3","content":"Paused","state":"paused"})";
  write_zip(box.home() / "export.zip",
            {{"memories.jsonl.gz", gzip_of(records)},
             {"memories.json", R"({"export_meta":{},"memories":[)" + replaced(records, "\n", ",") + "]}"}});
  const std::string printed = box.quietly("om-parse export.zip");
  REQUIRE(memory_texts(printed) == Texts{"Kept", "Paused"});
  CHECK(memories_in(printed)[1].status == Status::kArchived);
  CHECK(memories_from(gzip_of(records)) == Texts{"Kept", "Paused"});
}

TEST_CASE("memory tools are found in their usual places and imported once") {
  Sandbox box;
  box.environment["MEMORY_FILE_PATH"] =
      box.write("memory.json",
                R"({"type":"entity","name":"Ada","entityType":"person","observations":["Prefers tea"]}
{"type":"relation","from":"Ada","to":"Acme","relationType":"works_at"})")
          .string();
  Sql oghma(box.home() / ".oghma/oghma.db");
  oghma.run(
      "CREATE TABLE memories (id INTEGER PRIMARY KEY, content, category, source_tool, confidence, "
      "created_at, updated_at, status);"
      "INSERT INTO memories VALUES (1, 'Pin the lock file', 'gotcha', '', 1, '2026-03-02 08:00:00', NULL, "
      "'active'),"
      "(2, 'Deleted', 'gotcha', '', 1, NULL, NULL, 'deleted')");
  const std::string old_memory =
      R"({"id":"a1","content":"Lives in Pune","category":"general","tags":[],"importance":0.5})";
  const Path old_file = box.write(".onememory/cortex/knowledge/a1.json", old_memory);
  box.write(".onememory/hippocampus/index.json", R"({"total":1})");
  box.write(
      ".onememory/hippocampus/2026-02-21.json",
      R"({"date":"2026-02-21","conversations":[{"id":"c","provider":"openai","model":"m","timestamp":"2026-02-21T07:37:21.5",
                "messages":[{"role":"system","content":"Be kind"},{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"}]}]})");

  const std::string records = import_new(box);
  CHECK(memory_texts(records) ==
        Texts{"Pin the lock file", "Lives in Pune", "Ada: Prefers tea", "Ada works at Acme"});
  CHECK(memories_in(records).at(0).category == Category::kGotcha);
  CHECK(exchanges(records) == Texts{"Hi => Hello"});
  box.quietly("om-dream");
  CHECK(box.quietly("om-parse").empty());
  CHECK(read_file(old_file) == old_memory);

  oghma.run("INSERT INTO memories VALUES (3, 'New', 'other', '', 1, NULL, NULL, 'active')");
  CHECK(memory_texts(import_new(box)) == Texts{"New"});
}

TEST_CASE("notes give a memory for each item or line") {
  const std::string sentence = "This sentence is " + std::string(170, 'o') + " long.";
  CHECK(
      memories_from(
          "---\ntitle: me\n---\n# About me\n\n**Work**\nThings I like:\n- Tea, never\n  coffee\n* [x] Vim\n"
          "1. C++ at -O2\n- ~~Java~~\n<!-- todo -->\n```\ncode\n```\n#1 fan of jazz\r\n-5 degrees is cold\n" +
              sentence + " Dr. " + sentence,
          "--source notes") == Texts{"Tea, never coffee", "Vim", "C++ at -O2", "#1 fan of jazz",
                                     "-5 degrees is cold", sentence, "Dr. " + sentence});

  const Result latin1 = Sandbox().run({"om-parse", "--source", "notes", "-"}, "Lives in Z\xFCrich\n");
  CHECK(latin1.status == 2);
  CHECK_THAT(latin1.err, has("save it as UTF-8"));
}

}  // namespace om::test
