#include "tests/bench/shapes.h"

#include <fmt/core.h>

#include "common/base/json/writer.h"

namespace om::test {
namespace {

std::string word_for(std::size_t number) {
  std::string word = "zo";
  for (; number > 0; number /= 10) word.append(1, "bdfgklmnpt"[number % 10]).append(1, 'a');
  return word;
}

std::string filled_in(char c, std::size_t number) {
  switch (c) {
    case '#': return std::to_string(number);
    case '^': return std::to_string(number - 1);
    case '%': return std::to_string(1'771'000'000 + number);
    case '@': return word_for(number);
    default: return {c};
  }
}

std::string json_text(std::string_view text) { return json::Writer().value(text).take(); }

void add_texts(std::vector<Shape>& shapes) {
  const Job job{"om-score --quiet in && om-dream && om-grep zo tea"};
  for (const auto& [name, text] : std::initializer_list<std::pair<const char*, const char*>>{
           {"one long word", "I like «a»"},
           {"one long compound", "I like «getUser_»"},
           {"many statements", "«I like @ tea. »"},
           {"one endless sentence", "I like tea«, and I use @»"},
           {"many lines", "«- @\n»"},
           {"blanks", "I like« \t» tea"},
           {"open quotes and brackets", "«\"(` [»"},
           {"open tags", "«<onememory <private »"},
           {"near secrets", "«password token=sk- a://b: 4111 »"},
           {"unspaced writing", "«東京都»"},
           {"combining marks", "a«\u0301\u0316»"},
           {"errors", "«Error: E# failed\n```\n»"},
       }) {
    shapes.push_back({fmt::format("a message of {}", name), job,
                      fmt::format(R"({{"user":{0},"assistant":{0}}})", json_text(text))});
  }
}

void add_records(std::vector<Shape>& shapes) {
  const Job job{"om-score --quiet in && om-dream"};
  const auto add = [&](const char* name, const std::string& line) {
    shapes.push_back({name, job, "«" + line + "\n»"});
  };
  add("many tiny turns", R"({"user":"#"})");
  add("one huge conversation", R"({"conversation":"c","time":%,"user":"and @?","assistant":"Yes."})");
  add("one conversation at one instant", R"({"conversation":"c","time":1771000000,"user":"and @?"})");
  add("copies of one turn", R"({"id":"t","user":"Hello","assistant":"#"})");
  add("versions of one turn, each with a new alias", R"({"id":"#","user":"Hello","aliases":["a#","a^"]})");
  add("one fact said again and again", R"({"time":%,"conversation":"#","user":"I live in Lisbon."})");
  add("one fact that keeps changing", R"({"time":%,"user":"I moved to X@."})");
  add("two facts in turn", R"({"time":%,"user":"I moved to Oslo."})"
                           "\n"
                           R"({"time":%.5,"user":"I moved to Rome."})");
  add("near-equal statements", R"({"user":"I prefer strong green tea with @ in the morning."})");
  add("near-equal imported memories", R"({"kind":"memory","text":"Prefers strong green tea with @."})");
  add("many projects", R"({"source":"codex","project":"/work/@","user":"We use pnpm here, never npm."})");
  const Job forget{"om-grep --memories --json --limit 1 | om-edit forget --yes -", job.measured};
  shapes.push_back({"forgetting a fact that was said in many chats", forget,
                    R"(«{"time":%,"conversation":"#","user":"I use pnpm. Fix ticket #"})"
                    "\n»"});
  shapes.push_back({"forgetting a fact that was said all through one chat", forget,
                    R"(«{"time":%,"conversation":"c","user":"I use pnpm. Fix ticket #"})"
                    "\n»"});
  add("deeply nested records", R"({"user":"#","x":)" + std::string(500, '[') + std::string(500, ']') + "}");
  shapes.push_back({"an indented array", job, "[\n«  {\n    \"user\": \"#\"\n  },\n»  {\"user\": \"a\"}\n]"});
  shapes.push_back({"a turn of many fields", job, R"({«"@":1,»"user":"a"})"});
  shapes.push_back({"a turn of many aliases", job, R"({"user":"a","aliases":[«"@",»"a"]})"});
  shapes.push_back(
      {"a turn of many commands", job,
       R"({"source":"codex","user":"a","commands":[«{"run":"make @","failed":true},»{"run":"make"}]})"});
  shapes.push_back({"a deep project", job,
                    R"({"source":"codex","user":"We use pnpm here, never npm.","project":"«/a»"})"});
}

void add_requests(std::vector<Shape>& shapes) {
  const std::string learn = R"(echo '{"user":"I like green tea."}' | om-score --quiet && om-dream)";
  const auto call = [&](const char* name, const char* tool, const char* arguments) {
    shapes.push_back(
        {name,
         {"om-mcp <in", learn},
         fmt::format(
             R"({{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"{}","arguments":{}}}}})",
             tool, arguments)});
  };
  call("a query of many words", "search_memory", R"({"query":"tea« @»"})");
  call("a query of one word", "search_memory", R"({"query":"«a»"})");
  call("a query of many phrases", "search_memory", R"({"query":"«\"the @\" te* in May »"})");
  call("a chat of many messages", "add_memory",
       R"({"messages":[«{"role":"user","content":"@"},»{"role":"user","content":"a"}]})");
  shapes.push_back(
      {"a batch of calls", {"om-mcp <in"}, R"([«{"jsonrpc":"2.0","id":#,"method":"ping"},»{}])"});
  shapes.push_back({"a hook with a long prompt",
                    {"om-grep --hook <in", learn},
                    R"({"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"tea« @»"})"});
  shapes.push_back(
      {"a hook with a log of many errors",
       {"om-grep --hook <in", learn},
       R"({"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"«Error: cannot open @ at line #\n»"})"});
}

void add_transcripts(std::vector<Shape>& shapes) {
  const auto add = [&](const char* name, const std::string& pattern) {
    shapes.push_back({name, {"om-parse in"}, pattern});
  };
  const auto prompt = [](const char* text, const char* more = "") {
    return fmt::format(R"({{"type":"user",{}"message":{{"content":"{}"}}}})"
                       "\n",
                       more, text);
  };
  const std::string reply = R"({"type":"assistant","message":{"id":"m#","content":"Yes."}})"
                            "\n";
  add("a log of many turns", "«" + prompt("@") + reply + "»");
  add("a long prompt with many replies", prompt("«@ »") + "«" + reply + "»");
  add("a line of backslashes and quotes", prompt(R"(«\\\\\"»)"));
  add("a prompt of many reminders", prompt("«<system-reminder>a</system-reminder>»Hi"));
  add("a log in a deep folder", prompt("Hi", R"("cwd":"«/a»",)"));
  add("a prompt of many stamps",
      R"({"type":"message","parentId":null,"message":{"role":"user","content":"«[Mon 2026-03-02 08:10 UTC] »Hi"}})");
  const auto node = [](const char* id, const char* role, const char* more, const char* text) {
    return fmt::format(
        R"("{}":{{"parent":"n^","message":{{"author":{{"role":"{}"}},{}"content":{{"parts":["{}"]}}}}}},)",
        id, role, more, text);
  };
  const auto tree = [](const std::string& nodes) {
    return R"([{"id":"c","mapping":{«)" + nodes + R"(»"z":{}},"current_node":"n1"}])";
  };
  add("an export with one huge tree", tree(node("n#", "user", "", "@")));
  add("an export that saves and forgets",
      tree(node("n#", "user", "", "Hi") + node("s#", "assistant", R"("recipient":"bio",)", "Likes x#x tea.") +
           node("f#", "assistant", R"("recipient":"bio",)", "Forget that the user likes y#y tea.")));
  add("a page of open tags",
      R"([{"header":"Gemini","title":"Prompted a","time":"2026-03-01","safeHtmlItem":[{"html":"«<pre> <li>&am <»"}]}])");
  shapes.push_back({"notes of one line", {"om-parse --source notes in"}, "«Likes @ tea. »"});
}

// A HAR file passes an HTTP exchange to the same decoders that om-capture uses.
void add_exchanges(std::vector<Shape>& shapes) {
  const auto add = [&](const char* name, const char* url, const char* request, const std::string& response) {
    shapes.push_back(
        {name,
         {"om-parse in"},
         fmt::format(
             R"({{"log":{{"entries":[{{"request":{{"method":"POST","url":"https://{}","postData":{{"text":{}}}}},)"
             R"("response":{{"status":200,"content":{{"text":{}}}}}}}]}}}})",
             url, json_text(request), json_text(response))});
  };
  const auto deltas = [&](const char* name, const char* delta) {
    add(name, "chatgpt.com/backend-api/conversation", "{}", fmt::format("«data: {}\n\n»", delta));
  };
  deltas("deltas that append", R"({"o":"append","p":"/message/content/parts/0","v":"@"})");
  deltas("deltas that add members", R"({"o":"add","p":"/message/@","v":1})");
  deltas("deltas that insert at the front", R"({"o":"add","p":"/list/0","v":1})");
  add("deltas that inherit a long pointer", "chatgpt.com/backend-api/conversation", "{}",
      R"(data: {"o":"append","p":"/«aaaa»","v":""})"
      "\n\n«"
      R"(data: {"v":"a"})"
      "\n\n»");
  add("a request of many wrappers", "api.anthropic.com/v1/messages",
      R"({"messages":[{"role":"user","content":"«<skill>a</skill>»Hi"}]})", "{}");
  add("a response of many items", "api.openai.com/v1/responses", R"({"input":"Hi"})",
      R"({"output":[«{"id":"msg_0000000000000000#"},»{}]})");
  add("a guest's reply of many messages", "chatgpt.com/unauth-mweb/conversation/updates", "prompt=Hi",
      R"(«{"type":"content","messageId":"@","markdown":"a"}»)");
}

}  // namespace

std::string Shape::input(std::size_t repeats) const {
  constexpr std::string_view kOpen = "«";
  constexpr std::string_view kClose = "»";
  std::string text;
  std::string_view rest = pattern;
  for (std::size_t open = 0; (open = rest.find(kOpen)) != std::string_view::npos;) {
    text += rest.substr(0, open);
    rest.remove_prefix(open + kOpen.size());
    const std::string_view piece = rest.substr(0, rest.find(kClose));
    rest.remove_prefix(piece.size() + kClose.size());
    for (std::size_t number = 1; number <= repeats; ++number) {
      for (const char c : piece) text += filled_in(c, number);
    }
  }
  return text += rest;
}

std::vector<Shape> awkward_shapes() {
  std::vector<Shape> shapes;
  for (const auto add : {add_texts, add_records, add_requests, add_transcripts, add_exchanges}) add(shapes);
  return shapes;
}

}  // namespace om::test
