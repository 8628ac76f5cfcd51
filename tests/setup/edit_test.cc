// Editing other programs' JSON and TOML in place.
#include "common/setup/install/json_text.h"
#include "common/setup/install/toml_servers.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

using setup::JsonText;

std::string with_member(const std::string& text, const setup::Pointer& where = {}) {
  JsonText edited(text);
  edited.add(where, "new", R"({"a":[1]})");
  return edited.text();
}

std::string without(const std::string& text, const setup::Pointer& what) {
  JsonText edited(text);
  edited.remove(what);
  return edited.text();
}

// Those of `texts` for which `holds` does not.
template <typename Test>
std::string failures(const std::vector<std::string>& texts, const Test& holds) {
  std::string failed;
  for (const std::string& text : texts) failed += holds(text) ? "" : "<" + text + ">";
  return failed;
}

template <typename Work>
bool is_refused(const Work& work) {
  try {
    work();
    return false;
  } catch (const Error&) {
    return true;
  }
}

}  // namespace

TEST_CASE("a member is added in the layout around it") {
  CHECK(with_member("{\r\n\t\"x\": 1 // why\r\n}") ==
        "{\r\n\t\"x\": 1, // why\r\n\t\"new\": {\r\n\t\t\"a\": [\r\n\t\t\t1\r\n\t\t]\r\n\t}\r\n}");
  CHECK(with_member(R"({"x":{}})", {"x"}) == R"({"x":{"new": {"a":[1]}}})");
  CHECK(with_member("{\n  \"x\": 1,\n}").ends_with("  },\n}"));
  CHECK(with_member(R"({"x":{"old":1},"x":{}})", {"x"}).starts_with(R"({"x":{"old":1},"x":{"new")"));
}

TEST_CASE("taking a member out again gives back the same bytes") {
  const std::vector<std::string> texts{"{}",
                                       "{ }\n",
                                       "{\n}",
                                       "{ // none yet\n}",
                                       "{/* } */}",
                                       R"({"x":1})",
                                       R"({ "x": "a\"//b\\", })",
                                       "\xEF\xBB\xBF{\r\n    \"x\": [1, 2,],\r\n}\r\n",
                                       "// head\n{\n  \"x\": 1 // tail\n  /* more */\n}\n// foot }",
                                       "{\n  \"x\": 1\n  , \"y\": \"caf\xE9\"\n}",
                                       "{\n\"x\": 1.50e3 }"};
  CHECK(failures(texts, [](const std::string& text) {
          const std::string added = with_member(text);
          return JsonText(added).at({"new", "a", "0"}).integer() == 1 && without(added, {"new"}) == text;
        }).empty());
}

TEST_CASE("comments beside a member outlive it") {
  CHECK(without("{\n  \"a\": 1, // one\n  \"b\": 2, // two\n  \"c\": 3\n}", {"b"}) ==
        "{\n  \"a\": 1, // one\n   // two\n  \"c\": 3\n}");
  CHECK(without("{ // note\n  \"a\": 1 }", {"a"}) == "{ // note\n   }");
}

TEST_CASE("what is not a JSON object is refused") {
  const std::vector<std::string> texts{"[]",
                                       "{",
                                       "{,}",
                                       R"({"a":1,,})",
                                       "{} {}",
                                       "{} /* open",
                                       "{'a':1}",
                                       std::string("{\0}\0", 4),
                                       "{\"a\":" + std::string(100'000, '[')};
  CHECK(failures(texts, [](const std::string& text) { return is_refused([&] { JsonText{text}; }); }).empty());
}

TEST_CASE("a server goes into TOML and out again without a trace") {
  const setup::Server server{"one memory", {R"(/a "b"\c/om-mcp)", "--store", "/s"}};
  const std::vector<std::string> texts{"",
                                       "model = 'x'",
                                       "# mine\r\nmodel = \"x\"\r\n",
                                       "\xEF\xBB\xBFmodel = 1\n\n\n",
                                       "text = '''\n[mcp_servers.\"one memory\"]\n'''\n",
                                       "mcp_servers.notes.command = 'n'\n",
                                       "[mcp_servers]\nnotes = { command = 'n' } # inline\n[other]\n"};
  CHECK(failures(texts, [&](const std::string& text) {
          const std::string added = with_toml_server(text, server);
          return added.starts_with(text) && setup::toml_servers(added).back() == server &&
                 setup::without_toml_server(added, server.name) == text;
        }).empty());
  CHECK(is_refused([&] { with_toml_server("mcp_servers = { notes = {} }\n", server); }));
}

TEST_CASE("what Codex adds to a server in TOML is kept on a change and goes with it") {
  const std::string text =
      "[mcp_servers.om]\ncommand = '/old'\nargs = [\n  'x',\n]\nenabled = true\n# mine\n[other]\nkey = 1\n"
      "[mcp_servers.om.tools.remember]\napproval_mode = 'approve'\n";
  CHECK(setup::with_toml_server(text, {"om", {"/new"}})
            .starts_with("[mcp_servers.om]\ncommand = \"/new\"\nargs = []\nenabled = true\n# mine\n"));
  CHECK(setup::without_toml_server(text, "om") == "# mine\n[other]\nkey = 1\n");
}

}  // namespace om::test
