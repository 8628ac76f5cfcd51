// What om-browser stores of the exchanges that the extension copies.
#include <csignal>

#include "common/store/records/future_dates.h"
#include "tests/support/assistant.h"
#include "tests/tools/om-browser/stand_in_extension.h"

namespace om::test {
namespace {

// Each live case, and the same conversation as it is opened again.
std::vector<std::pair<WireCase, WireCase>> live_and_reopened() {
  return {{wire_case("gemini-web"), gemini_page(kGeminiTurn)},
          {wire_case("perplexity-markdown"), perplexity_page()},
          {wire_case("grok-new"), grok_page("load-responses", kGrokPrompt + ',' + kGrokReply)},
          {wire_case("claude-ai-timeline"), timeline_replay()}};
}

void check_cases(const std::vector<WireCase>& cases) {
  const User user;
  StandInExtension extension(user);
  std::size_t accepted = 0;
  for (const WireCase& given : cases) {
    CAPTURE(given.name);
    const json::Value reply = extension.capture(given);
    const std::string source = given.expected ? given.expected->source : "";
    if (source.ends_with("_api") || source == "ollama") CHECK(reply["code"].str() == "forbidden");
    if (reply["code"].str() == "forbidden") continue;
    ++accepted;
    CHECK(reply["turns"].integer() == (given.expected ? 1 : 0));
    if (given.expected)
      CHECK(std::ranges::count(summaries(stored_turns(user)), summaries(given.expected).at(0)) >= 1);
  }
  CHECK(accepted >= 20);
}

}  // namespace

TEST_CASE("every case of a chat site is stored when it is acknowledged, and no API call is") {
  check_cases(wire_cases());
}

TEST_CASE("every sample of a chat site is stored", "[.samples]") {
  check_cases(wire_cases(samples_directory() / "wire"));
}

TEST_CASE("a fact told to ChatGPT comes out of om-mcp without its secret") {
  const User user;
  Assistant assistant(user);
  StandInExtension extension(user);
  extension.capture(
      with_text(wire_case("chatgpt-v1-basic"), "How do I", "My password is Xq7!mmP29zr. How do I"));
  CHECK_THAT(assistant.call("search_memory", R"({"query":"neighbours"})"), has("Zürich"));
  user.quietly("om-dream");
  CHECK_THAT(assistant.call("list_memories"), has("Zürich"));
  for (const auto& [name, text] : user.files()) CHECK_THAT(text, !has("Xq7!mmP29zr"));
}

TEST_CASE("a chat that is seen live and opened again is one turn with a real date, in either order") {
  for (const bool is_live_first : {true, false}) {
    const User user;
    StandInExtension extension(user);
    std::size_t count = 0;
    for (const auto& [live, reopened] : live_and_reopened()) {
      CHECK(extension.capture(is_live_first ? live : reopened)["turns"].integer() == 1);
      CHECK(extension.capture(is_live_first ? reopened : live)["turns"].integer() == 1);
      CHECK(stored_turns(user).size() == ++count);
    }
    if (is_live_first) CHECK(std::ranges::none_of(stored_turns(user), is_misdated));
  }
}

TEST_CASE("Gemini's history and a Takeout are one turn") {
  const User user;
  StandInExtension(user).capture(gemini_page(kGeminiTurn));
  user.write("activity.json", R"([{"header":"Gemini Apps","title":"Prompted Suggest a dessert & a drink.",
      "time":"2026-10-01T10:00:01.500Z","safeHtmlItem":[{"html":"<p>Crème brûlée 🍮</p><p>with \"café\".</p>"}]}])");
  CHECK(turns_in(user.quietly("om-parse activity.json | om-score")).size() == 1);
  CHECK(stored_turns(user).size() == 1);
}

TEST_CASE("a forgotten turn does not come back when its chat is opened") {
  const User user;
  StandInExtension extension(user);
  for (const auto& [live, reopened] : live_and_reopened()) {
    extension.capture(live);
    REQUIRE(user.run({"om-edit", "forget", "--yes", stored_turns(user).at(0).id}).status == 0);
    CHECK(extension.capture(reopened)["note"].str() == "forgotten");
    CHECK(stored_turns(user).empty());
  }
}

TEST_CASE("what is said in a paused tab is not stored, even when another browser opens the chat later") {
  const User user;
  StandInExtension extension(user);
  StandInExtension other(user);
  other.capture(wire_case("chatgpt-v1-basic"));
  for (const auto& [live, reopened] : live_and_reopened()) {
    CHECK(extension.capture(live, {.is_paused = true})["note"].str() == "paused");
    CHECK(other.capture(reopened)["note"].str() == "paused");
  }
  const WireCase resumed = wire_case("claude-ai-thinking-tool");
  extension.capture(resumed, {.to = 3, .is_last = false, .is_paused = true});
  CHECK(extension.capture(resumed, {.from = 3})["note"].str() == "paused");

  user.quietly("om-capture --pause");
  CHECK(extension.capture(wire_case("perplexity-workflow"))["note"].str() == "paused");
  CHECK(extension.ask("status", "")["paused"].is_true());
  CHECK(stored_turns(user).size() == 1);
}

TEST_CASE("a paused turn of which only the time is known stays out of its site's history and export") {
  const User user;
  StandInExtension extension(user);
  const auto report = [&](const std::string& times) {
    return extension.ask(R"({"id":1,"type":"capture","exchange":"lost","origin":"https://gemini.google.com",
        "method":"POST","url":")" +
                         wire_case("gemini-web").url +
                         R"(","status":200,"end":true,"paused":true,"paused_times":)" + times + "}");
  };
  CHECK(report(R"(["noon"])")["code"].str() == "invalid");
  CHECK(report("[1790848790000]")["ok"].is_true());  // Ten seconds before the site's own time for it.
  CHECK(extension.capture(gemini_page(kGeminiTurn))["note"].str() == "paused");
  user.write("activity.json", R"([
      {"header":"Gemini Apps","title":"Prompted Paused?","time":"2026-10-01T10:00:01Z","safeHtmlItem":[{"html":"Yes"}]},
      {"header":"Gemini Apps","title":"Prompted Later?","time":"2026-10-01T10:03:00Z","safeHtmlItem":[{"html":"Yes"}]}])");
  const std::vector<Turn> exported = turns_in(user.quietly("om-parse activity.json"));
  REQUIRE(exported.size() == 1);
  CHECK(exported[0].user == "Later?");
  CHECK(extension.capture(perplexity_page())["turns"].integer() == 1);  // From that minute too.
}

TEST_CASE("a paused turn of which only the time is known stays out of a timeline that dates nothing") {
  for (const bool is_that_chat : {true, false}) {
    const User user;
    StandInExtension extension(user);
    const WireCase replay = timeline_replay();
    std::string request = capture_request(
        replay, {.to = 0,
                 .is_paused = true,
                 .page = is_that_chat ? "/chat/10cb83a7-0625-47ae-90a3-84a7c1c06424" : "/chat/other"});
    extension.ask(request.insert(request.size() - 1, R"(,"paused_times":[1790848790000])"));
    CHECK(extension.capture(replay)["turns"].integer() == (is_that_chat ? 0 : 1));
  }
}

TEST_CASE("temporary chats are left alone") {
  const User user;
  StandInExtension extension(user);
  const auto note = [&](const WireCase& given, const Part& part = {}) {
    return extension.capture(given, part)["note"].str();
  };
  const std::string temporary = "a temporary chat";
  CHECK(note(with_text(wire_case("chatgpt-v1-basic"), R"("action")",
                       R"("history_and_training_disabled":true,"action")")) == temporary);
  CHECK(note(wire_case("chatgpt-stopped"), {.page = "/?temporary-chat=true"}) == temporary);
  CHECK(note(wire_case("claude-ai-thinking-tool"), {.page = "/new?incognito"}) == temporary);
  CHECK(note(with_text(wire_case("grok-new"), R"("temporary":false)", R"("temporary":true)")) == temporary);
  CHECK(note(grok_page("load-responses", kGrokPrompt + ',' + kGrokReply)) == temporary);
  CHECK(note(with_text(wire_case("grok-new"), "a4201977", "b4201977"), {.page = "/c#private"}) == temporary);
  CHECK(note(perplexity_page(R"("privacy_state":"INCOGNITO",)")) == temporary);

  // The timeline has no such flag, and the tab has left the chat when its last message is sent.
  const WireCase timeline = wire_case("claude-ai-timeline");
  extension.capture(timeline, {.to = 1, .is_last = false, .page = "/new?incognito="});
  CHECK(note(timeline, {.from = 1, .page = "/new"}) == temporary);
  CHECK(note(timeline_replay()) == temporary);
  CHECK(stored_turns(user).empty());
}

TEST_CASE("an exchange that is sent again after a kill is stored once") {
  const User user;
  const WireCase chat = wire_case("chatgpt-guest-ndjson");  // Its turn has no id of its own.
  const Time time = now();
  {
    StandInExtension killed(user);
    CHECK(killed.capture(chat, {.to = 2, .is_last = false, .time = time})["ok"].is_true());
    killed.host.signal(SIGKILL);
  }
  StandInExtension extension(user);
  CHECK(extension.capture(chat, {.from = 2})["code"].str() == "unknown_exchange");
  extension.capture(chat, {.to = 3, .is_last = false, .time = time});
  CHECK(extension.capture(chat, {.from = 4})["code"].str() == "unknown_exchange");
  for (int sent = 0; sent < 2; ++sent) CHECK(extension.capture(chat, {.time = time})["turns"].integer() == 1);
  CHECK(summaries(stored_turns(user)) == summaries(chat.expected));
}

TEST_CASE("a socket or a timeline that is open when the browser quits keeps what was seen") {
  const User user;
  StandInExtension extension(user);
  const WireCase socket = wire_case("ws-grok-gateway");
  extension.capture(socket, {.to = events_of(socket).size() - 2, .is_last = false});
  WireCase timeline = wire_case("claude-ai-timeline");
  timeline.response_body.resize(timeline.response_body.size() - 20);
  extension.capture(timeline, {.is_last = false});
  CHECK(stored_turns(user).empty());
  CHECK(extension.host.finish().status == 0);
  CHECK_THAT(join(summaries(stored_turns(user)), "\n") + '\n',
             has("Phở là gì? => Một món\n") && has("sisu? => Se on sitkey"));
}

TEST_CASE("turns wait while the settings are broken, and new patterns apply to them") {
  const User user;
  StandInExtension extension(user);
  extension.capture(wire_case("grok-new"));
  user.write(".onememory/config.json", "{");
  const json::Value refused = extension.capture(wire_case("chatgpt-v1-basic"));
  CHECK(refused["code"].str() == "failed");
  CHECK_THAT(std::string(refused["error"].str()), has("config.json"));
  user.write(".onememory/config.json", R"({"redact":{"patterns":["Zürich"]}})");
  extension.host.finish();
  CHECK_THAT(user.grep("neighbours"), has("I moved to [REDACTED]"));
}

TEST_CASE("the status tells each site's last capture, and when its format is not understood") {
  const User user;
  StandInExtension extension(user);
  const auto grok = [&] { return extension.ask("status", "")["sites"][4]; };
  CHECK((grok()["source"].str() == "grok" && !grok()["last_capture"] && grok()["understood"].is_true()));
  WireCase changed = wire_case("grok-new");
  changed.response_body = "";
  extension.capture(changed);  // Stopped before any answer.
  CHECK(grok()["understood"].is_true());
  changed.response_body = R"({"v2":"Hello"})";
  extension.capture(changed);
  CHECK_THAT(std::string(grok()["problem"].str()), has("Grok was not understood"));
  extension.capture(wire_case("grok-new"));
  CHECK((grok()["last_capture"] && grok()["understood"].is_true()));

  extension.capture(wire_case("claude-ai-retry-unknown-parent"));
  CHECK(extension.ask("status", "")["sites"][1]["understood"].is_true());
}

}  // namespace om::test
