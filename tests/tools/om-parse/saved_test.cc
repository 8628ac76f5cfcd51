// Records and config.json as people really save them: the same result, or a message that names the cause.
#include <fmt/core.h>

#include "tests/tools/om-parse/support.h"

namespace om::test {
namespace {

using Forms = std::map<std::string, std::string>;

// What om-score says to each of the `forms` of a file, where that lacks the form's value.
Texts misread(const Sandbox& box, const Path& file, const Forms& forms) {
  Texts wrong;
  for (const auto& [form, expected] : forms) {
    box.write(file, form);
    const Result result = box.run({"om-score", "--no-store", "in"});
    if (!contains(result.err + result.out, expected) || (expected.starts_with('{') && !result.err.empty()))
      wrong.push_back(form + " gave " + result.err + result.out);
  }
  return wrong;
}

TEST_CASE("records are the same however they are laid out") {
  const Sandbox box;
  const std::string a = R"({"time":1771659420,"user":"x {","files":["b"]})";
  const std::string b = R"({"time":1771659420,"user":"y"})";
  const std::string right = box.quietly("om-score --no-store", a + '\n' + b + '\n');
  REQUIRE(turns_in(right).size() == 2);
  Forms forms;
  const char* const indented =
      "  {{\n\t\"time\": 1771659420,\n\n\t\"user\": \"x {{\",\n\t\"files\": [\n\t\t\"b\"\n\t]\n  }}\n  "
      "{1}\n";
  for (const char* layout :
       {"\xEF\xBB\xBF{0}\r\n{1}\r\n", "\n \n{0}\n\r\n\n{1}", "\xEF\xBB\xBF{0}\n\xEF\xBB\xBF{1}\n",
        "[{0},{1}]", "[\r\n  {0},\r\n  {1}\r\n]\r\n", "[\n{0},\n{1}\n]", "[{0},\n {1}]\n",
        "  [\n    {0},\n    {1}\n  ]\n",
        "{{\"time\":1771659420,\n \"user\":\"x {{\",\"files\":[\"b\"]}}\n{1}\n", indented}) {
    forms[fmt::format(fmt::runtime(layout), a, b)] = right;
  }
  const std::string windows = "\uFEFF" + a + "\r\n" + b + "\r\n";
  for (const bool big_endian : {false, true}) forms[utf16_of(windows, big_endian)] = right;
  CHECK(misread(box, "in", forms) == Texts{});
}

TEST_CASE("a time is read in its usual spellings and never guessed") {
  const auto scored_at = [](const Texts& times) {
    return Sandbox().run({"om-score", "--no-store"},
                         R"({"user":"x","time":)" + join(times, "}\n{\"user\":\"x\",\"time\":") + "}");
  };
  const Texts clear{R"("2026-02-21 07:37")",
                    R"("2026-02-21T08:37:00+01:00")",
                    R"("2026-02-21 02:37:00.000000-0500")",
                    R"(" 2026-02-21t07:37:00 UTC ")",
                    "1771659420",
                    "1771659420000",
                    "1.77165942e9"};
  CHECK(scored_at(clear).out == scored_at(Texts(clear.size(), R"("2026-02-21T07:37:00Z")")).out);
  CHECK(turns_in(scored_at(clear).out).size() == clear.size());

  const Result unclear =
      scored_at({R"("02/03/2026")", R"("21.02.2026")", R"("Feb 21, 2026")", R"("2026-02-30")",
                 R"("yesterday")", "20260221", "1771659420000000", "20260221073700"});
  CHECK(unclear.out.empty());
  CHECK_THAT(unclear.err, has(R"(stdin:8: "time" must be a time such as 2026-02-21T07:37:21Z)"));
}

TEST_CASE("what is not JSON in UTF-8 gets a message that names the cause") {
  const Sandbox box;
  const std::string json = R"({"user":"x"})";
  Forms forms{{utf16_of(json, false), "UTF-16 with a byte order mark"},
              {utf16_of(json, true), "UTF-16 with a byte order mark"},
              {"// mine\n" + json, "a comment"},
              {"```json\n" + json + "\n```\n", "a Markdown fence"},
              {R"({"user":"x",})", "a trailing comma"},
              {json + ",\n", "a trailing comma"},
              {json + '\r' + json, "ends in CR alone"},
              {"{'user':'x'}", "quotes"},
              {"{“user”:“x”}", "quotes"},
              {R"({"user":"C:\Users"})", "a backslash that is not doubled"},
              {R"({"salience":NaN})", "not finite"},
              {"{\"user\":\"caf\xE9\",\"profile\":\"caf\xE9\"}", "UTF-8"}};
  CHECK(misread(box, "in", forms) == Texts{});
  box.write("in", json);
  CHECK(misread(box, ".onememory/config.json", forms) == Texts{});
}

TEST_CASE("settings are the same however they are laid out") {
  const Sandbox box;
  box.write("in", R"({"time":1771659420,"user":"x"})");
  const std::string plain = box.quietly("om-score --no-store in");
  const std::string is_coding = box.quietly("om-score --no-store --profile work in");
  CHECK(misread(box, ".onememory/config.json",
                {{"\xEF\xBB\xBF{\r\n\r\n\t\"profile\": \"work\"\r\n}\r\n\r\n", is_coding},
                 {"\n  {\"profile\":\r\"work\"}", is_coding},
                 {utf16_of("\uFEFF{\"profile\": \"work\"}\r\n", false), is_coding},
                 {"\xEF\xBB\xBF{}\r\n", plain},
                 {"\xEF\xBB\xBF\r\n", "is empty"},
                 {R"([{"profile":"work"}])", "must hold one JSON object"}}) == Texts{});
}

TEST_CASE("notes and memories on stdin are read in UTF-16 if it has a byte order mark") {
  const Sandbox box;
  const std::string text = "My café is called 🌸 Blossom.";
  box.write("notes.txt", utf16_of("\uFEFF- " + text + "\r\n", false));
  CHECK(memories_in(box.run({"om-parse", "--source", "notes", "notes.txt"}).out).at(0).text == text);
  box.write("notes.txt", utf16_of("- " + text + "\r\n", false));
  CHECK_THAT(box.run({"om-parse", "--source", "notes", "notes.txt"}).err,
             has("UTF-16 text without a byte order mark"));
  box.write("log.jsonl", utf16_of(claude_turn(1), false));
  CHECK_THAT(box.run({"om-parse", "log.jsonl"}).err, has("UTF-16 text without a byte order mark"));
  CHECK_THAT(box.run({"om-score"}, utf16_of(R"({"user":"café"})", false)).err,
             has("byte order mark") && !has("WINDOWS-1252"));

  CHECK(box.run({"om-edit", "add", "-"}, utf16_of("\uFEFF" + text, true)).status == 0);
  CHECK_THAT(box.run({"om-grep", "--memories", "Blossom"}).out, has(text));
}

TEST_CASE("character references in a Takeout are decoded and the turn keeps its id") {
  const auto turn_with = [](const std::string& html) {
    const std::string entry =
        R"([{"header":"Gemini Apps","title":"Prompted Where?","time":"2026-02-21T07:37:00Z",)"
        R"("safeHtmlItem":[{"html":")" +
        html + R"("}]}])";
    return turns_in(Sandbox().run({"om-parse", "-"}, entry).out).at(0);
  };
  const Turn turn = turn_with("<p>A caf&eacute;&nbsp;&rarr; &#x1F338; &lt;b&gt; &amp;amp; R&D &nosuch;</p>");
  CHECK(turn.assistant == "A café → 🌸 <b> &amp; R&D &nosuch;");
  CHECK(turn.id == turn_with("<p>A caf&amp;eacute;</p>").id);
}

}  // namespace
}  // namespace om::test
