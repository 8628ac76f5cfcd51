// What om-browser refuses, since a page can forge what the extension hears.
#include <set>

#include "tests/tools/om-browser/stand_in_extension.h"

namespace om::test {

TEST_CASE("a site can send only its own chat requests") {
  const User user;
  StandInExtension extension(user);
  const WireCase chat = wire_case("chatgpt-v1-basic");
  for (const char* origin :
       {"https://claude.ai", "http://chatgpt.com", "https://chatgpt.com.example.org", "null"})
    CHECK(extension.capture(chat, {.origin = origin})["code"].str() == "forbidden");
  CHECK(
      extension.capture(wire_case("codex-responses-sse"), {.origin = "https://chatgpt.com"})["code"].str() ==
      "forbidden");
  extension.capture(chat, {.to = 2, .is_last = false});
  CHECK(extension.capture(chat, {.from = 2, .origin = "https://grok.com"})["code"].str() ==
        "unknown_exchange");
  CHECK(stored_turns(user).empty());
}

TEST_CASE("a site cannot replace the turn of another source by naming its reply") {
  const User user;
  user.store_turns({{.id = "1",
                     .source = "claude_code",
                     .user = "Mine",
                     .assistant = "Ok",
                     .aliases = {"3c5d59d2-01b6-4c7c-99cc-72977d8c9ee1"}}});
  StandInExtension(user).capture(wire_case("grok-new"));
  const Texts turns = summaries(stored_turns(user));
  CHECK(turns.size() == 2);
  CHECK(std::ranges::count(turns, "claude_code: Mine => Ok") == 1);
}

TEST_CASE("a bad or oversized message gets a reason, and the exchange around it loses nothing") {
  const User user;
  StandInExtension extension(user);
  const WireCase chat = wire_case("chatgpt-v1-basic");
  extension.capture(chat, {.to = 4, .is_last = false});
  const std::string start = R"({"id":7,"type":"capture","origin":"https://chatgpt.com","exchange":"one",)";
  for (const std::string& bad :
       Texts{"", "{", "[]", "\xFF", R"({"id":7,"type":"delete"})", start + R"("offset":-1})",
             start + R"("offset":0})",
             start + R"("offset":4,"events":[{"from":"site","text":"a"},{"from":"site","base64":"?"}]})",
             R"({"type":"frame"})"}) {
    CAPTURE(bad);
    const json::Value reply = extension.ask(bad);
    CHECK((reply["code"].str() == "invalid" && !reply["error"].str().empty()));
  }
  const json::Value large = extension.ask(start + R"("padding":")" + std::string(9 << 20, 'a') + "\"}");
  CHECK((large["code"].str() == "too_large" && large["id"].integer() == 7));
  CHECK(extension.ask(R"({"type":"frame","items":[{"text":")" + std::string(2 << 20, 'a') + "\"}]}")["code"]
            .str() == "too_large");

  extension.capture(chat, {.from = 4, .to = events_of(chat).size() - 1, .is_last = false});
  extension.host.write(with_length("{}").substr(0, 5));
  const Result end = extension.host.finish();
  CHECK(end.status == 2);
  CHECK_THAT(end.err, has("ended within a message"));
  CHECK(stored_turns(user).at(0).user == chat.expected->user);
}

TEST_CASE("a site that floods the host is told to wait, and other sites are not") {
  const User user;
  StandInExtension extension(user);
  const std::string noise =
      with_length(R"({"type":"capture","origin":"https://grok.com","exchange":"x","offset":1})");
  std::string flood;
  for (int count = 0; count < 1000; ++count) flood += noise;
  std::int64_t retry = 0;
  for (int round = 0; round < 20 && retry == 0; ++round) {
    extension.host.write(flood);
    for (int count = 0; count < 1000; ++count)
      retry = extension.next_reply()["retry_ms"].integer().value_or(retry);
  }
  CHECK(retry > 0);
  CHECK(extension.capture(wire_case("chatgpt-v1-basic"))["turns"].integer() == 1);
}

TEST_CASE("exchanges that never end are ended, oldest first, and keep their turns") {
  const User user;
  StandInExtension extension(user);
  const WireCase chat = wire_case("grok-new");  // Its stream has no last event.
  extension.capture(chat, {.is_last = false});
  CHECK(stored_turns(user).empty());
  for (int count = 0; count < 64; ++count)
    extension.send(
        capture_request(chat, {.to = 0, .is_last = false, .exchange = "x" + std::to_string(count)}));
  for (int count = 0; count < 64; ++count) extension.next_reply();
  CHECK(summaries(stored_turns(user)) == summaries(chat.expected));
}

TEST_CASE("the extension copies exactly the paths that the host decodes") {
  const std::string script = read_file(source_directory() / "tools/om-browser/extension/page/tap.js");
  std::set<std::string_view> copied;
  for (const std::string_view text : split(script, '"')) {
    if (text.starts_with("GET ") || text.starts_with("POST ")) copied.insert(text);
  }
  const std::string printed = User().quietly("om-browser --paths");
  const std::vector<std::string_view> decoded = split(trim(printed), '\n');
  CHECK(join(copied, "\n") == join(std::set(decoded.begin(), decoded.end()), "\n"));
}

}  // namespace om::test
