// Editing other programs' JSON, TOML and YAML in place.
#include "common/setup/install/json_text.h"
#include "common/setup/install/toml_servers.h"
#include "common/setup/install/yaml_servers.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

using setup::JsonText;

setup::ServerSettings goose_format() { return {.dialect = setup::Dialect::kGoose, .key = "extensions"}; }
setup::ServerSettings continue_format() { return {.dialect = setup::Dialect::kContinue}; }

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

// Returns the `texts` for which `holds` is false.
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

TEST_CASE("comments beside a member stay when it is removed") {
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

TEST_CASE("adding a server to TOML and removing it restores the text") {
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

TEST_CASE("what Codex adds to a server in TOML is kept on a change and removed with the server") {
  const std::string text =
      "[mcp_servers.om]\ncommand = '/old'\nargs = [\n  'x',\n]\nenabled = true\n# mine\n[other]\nkey = 1\n"
      "[mcp_servers.om.tools.remember]\napproval_mode = 'approve'\n";
  CHECK(setup::with_toml_server(text, {"om", {"/new"}})
            .starts_with("[mcp_servers.om]\ncommand = \"/new\"\nargs = []\nenabled = true\n# mine\n"));
  CHECK(setup::without_toml_server(text, "om") == "# mine\n[other]\nkey = 1\n");
}

TEST_CASE("adding a server to YAML and removing it restores the text") {
  const auto is_restored = [](const setup::ServerSettings& format) {
    return [format](const std::string& text) {
      const setup::Server server{"one: memory", {"/my \"tools\"/om-mcp", "--store", "/café #1"}};
      const std::string added = with_yaml_server(format, text, server);
      return std::ranges::count(yaml_servers(format, added), server) == 1 &&
             without_yaml_server(format, added, server.name) == text;
    };
  };
  const std::vector<std::string> without_key{"",
                                             "# only a comment\n",
                                             "a: 1",
                                             "a: 1\r\nb: [2]\r\n",
                                             "a: 1\r\nb: 2",
                                             "---\na: |\n  x\n\n# end\n",
                                             "\uFEFFa: 1\n"};
  CHECK(failures(without_key, is_restored(goose_format())).empty());
  CHECK(failures(without_key, is_restored(continue_format())).empty());
  CHECK(failures({"extensions:", "extensions: {}\nb: 2\n", "extensions: null\r\n",
                  "extensions: # none yet\nb: 2\n",
                  "extensions:\n    # mine\n    dev:\n        type: builtin\nb: 2",
                  "base: &base\n  timeout: 3\nextensions:\n  dev: *base\n"},
                 is_restored(goose_format()))
            .empty());
  CHECK(failures({"mcpServers: []\n", "a: &a\n  name: a\nmcpServers:\n    - *a\n",
                  "mcpServers:\n  -\n    name: a\n", "mcpServers:\n- name: a\n  command: a\nmodels: []\n",
                  "mcpServers:\r\n  - uses: someone/block\r\n", "mcpServers:\n  # - name: old\nrules: []\n"},
                 is_restored(continue_format()))
            .empty());
}

TEST_CASE("a server in YAML can be changed and removed after Goose has rewritten the file") {
  const std::string text =
      "extensions:\n  om:\n    enabled: false\n    cmd: /old/om-mcp\n    args:\n    - --store\n"
      "    - /s\n    envs: {}\n  dev:\n    type: builtin\n";
  CHECK(
      with_yaml_server(goose_format(), text, {"om", {"/new/om-mcp"}}) ==
      "extensions:\n  om:\n    enabled: false\n    cmd: \"/new/om-mcp\"\n    args: []\n    envs: {}\n  dev:\n"
      "    type: builtin\n");
  CHECK(without_yaml_server(goose_format(), text, "om") == "extensions:\n  dev:\n    type: builtin\n");
}

TEST_CASE("YAML that is invalid or cannot be edited by lines is refused") {
  CHECK(failures({"a: [1\n", "- a\n", "extensions: {dev: {type: builtin}}\n", "{a: 1}\n", "extensions: 3\n",
                  "extensions:\n  - dev\n", "base: &base\n  extensions:\n    dev: {}\n<<: *base\n"},
                 [](const std::string& text) {
                   return is_refused([&] { with_yaml_server(goose_format(), text, {"om", {"om-mcp"}}); });
                 })
            .empty());
}

}  // namespace om::test
