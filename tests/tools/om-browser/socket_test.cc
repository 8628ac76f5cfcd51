// Grok's socket, which stays open across chats and pauses.
#include "tests/tools/om-browser/stand_in_extension.h"

namespace om::test {
namespace {

// The time of kGrokPrompt.
const Time kAsked = *parse_time("2026-10-01T10:00:00Z");

std::string socket_event(const char* from, const std::string& session, const std::string& event,
                         int seconds = 0) {
  const Time time = kAsked + std::chrono::seconds(seconds);
  json::Writer out;
  out.begin_object().field("from", from).field("time", time.time_since_epoch().count());
  return out.field("text", R"({"session_id":")" + session + R"(","event":)" + event + "}")
      .end_object()
      .take();
}

Texts opening(const std::string& chat, bool is_temporary = false) {
  const std::string flag = is_temporary ? "true" : "false";
  return {
      socket_event("page", "",
                   R"({"type":"session.create","session":{"x_grok":{"is_temporary":)" + flag + "}}}", -60),
      socket_event("site", chat, R"({"type":"conversation.attached","conversation":{"id":")" + chat + "\"}}",
                   -60)};
}

Texts turn_in(const std::string& chat, bool is_finished = true) {
  Texts events{
      socket_event("page", chat,
                   R"({"type":"conversation.item.create","item":{"x_grok":{"client_message_id":"client )" +
                       chat + R"(","input_chunks":[{"text":{"text":"İstanbul hangi kıtada?"}}]}}})",
                   -1),
      socket_event("site", chat, R"({"type":"response.chunk","chunk":{"text":{"text":"Hem"}}})")};
  if (is_finished)
    events.push_back(
        socket_event("site", chat,
                     R"({"type":"response.done","response":{"id":"3c5d59d2-01b6-4c7c-99cc-72977d8c9ee1"}})"));
  return events;
}

struct GrokTab {
  json::Value send(const Texts& events, const std::string& fields = "") {
    const std::size_t offset = std::exchange(sent, sent + events.size());
    return extension.ask(
        R"({"type":"capture","origin":"https://grok.com","exchange":"socket","method":"GET",)"
        R"("url":"wss://grok.com/ws/mgw/","status":101,)" +
        fields + R"("offset":)" + std::to_string(offset) + R"(,"events":[)" + join(events, ",") + "]}");
  }
  json::Value reopen() {
    return extension.capture(grok_page("load-responses", kGrokPrompt + ',' + kGrokReply));
  }

  const std::string chat = "a4201977-b736-4f8f-8f58-b275fa25d716";
  User user;
  StandInExtension extension{user};
  std::size_t sent = 0;
};

}  // namespace

TEST_CASE_METHOD(GrokTab, "a turn after a pause is stored, however late both are delivered") {
  send(opening(chat), R"("paused":true,)");
  CHECK(send(turn_in(chat))["turns"].integer() == 1);
}

TEST_CASE_METHOD(GrokTab, "a paused turn stays out even if the start of its socket was lost") {
  CHECK(send(turn_in(chat), R"("gap":true,"paused":true,)")["note"].str() == "paused");
  CHECK(reopen()["note"].str() == "paused");
}

TEST_CASE_METHOD(GrokTab, "a temporary chat does not bar a saved one on the same socket") {
  send(opening("private", true));
  CHECK(send(turn_in("private", false))["turns"].integer() == 0);
  send(opening(chat));
  CHECK(send(turn_in(chat))["turns"].integer() == 1);
  CHECK(send({}, R"("end":true,)")["note"].str() == "a temporary chat");
}

TEST_CASE_METHOD(GrokTab,
                 "a reply that was cut off before it got an id is the same turn when its chat is opened") {
  const bool is_paused = GENERATE(false, true);
  send(opening(chat));
  send(turn_in(chat, false), is_paused ? R"("end":true,"paused":true,)" : R"("end":true,)");
  reopen();
  CHECK(stored_turns(user).size() == (is_paused ? 0 : 1));
}

}  // namespace om::test
