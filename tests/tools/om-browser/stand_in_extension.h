// Talks to the real om-browser as the extension does.
#pragma once

#include <cstring>
#include <deque>

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "tests/support/user.h"
#include "tests/wire/history.h"

namespace om::test {

inline std::string with_length(const std::string& text) {
  const auto size = static_cast<std::uint32_t>(text.size());
  return std::string(reinterpret_cast<const char*>(&size), sizeof size) + text;
}

// Returns the JSON of each event, with bodies cut into pieces of 200 bytes.
inline Texts events_of(const WireCase& given) {
  Texts events;
  for (auto [from, body] : {std::pair<const char*, std::string_view>{"page", given.request_body},
                            {"site", given.response_body}}) {
    while (!body.empty()) {
      const std::string_view piece = body.substr(0, given.status == 101 ? body.find('\n') : 200);
      body.remove_prefix(std::min(body.size(), piece.size() + (given.status == 101 ? 1 : 0)));
      events.push_back(json::Writer()
                           .begin_object()
                           .field("from", from)
                           .field("base64", base64_of(piece))
                           .end_object()
                           .take());
    }
  }
  return events;
}

// One message of a capture. By default it has the whole exchange, from a tab at the site's front page.
struct Part {
  std::size_t from = 0;
  std::size_t to = 1'000'000;
  bool is_last = true;
  bool is_paused = false;
  std::string page = "/";
  std::string origin;
  std::string exchange = "one";
  Time time = now();
};

inline std::string capture_request(const WireCase& given, const Part& part = {}) {
  std::string_view host = given.request.url.address.host;
  consume(host, "ws.");
  const std::string origin = part.origin.empty() ? "https://" + std::string(host) : part.origin;
  json::Writer out;
  out.begin_object()
      .field("id", 1)
      .field("type", "capture")
      .field("exchange", part.exchange)
      .field("offset", part.from);
  out.field("origin", origin).field("page", origin + part.page).field("method", given.request.method);
  out.field("url", given.url)
      .field("status", given.status)
      .field("time", part.time.time_since_epoch().count());
  out.field("end", part.is_last).field("paused", part.is_paused).key("events").begin_array();
  const Texts events = events_of(given);
  for (std::size_t at = part.from; at < std::min(part.to, events.size()); ++at) out.raw(events[at]);
  return out.end_array().end_object().take();
}

// Replies stay valid for as long as this does.
class StandInExtension {
 public:
  explicit StandInExtension(const Sandbox& box, const std::string& program = "om-browser")
      : host(box.start({program, "chrome-extension://id/"})) {}

  void send(const std::string& request) { host.write(with_length(request)); }
  json::Value next_reply() {
    std::uint32_t size = 0;
    std::memcpy(&size, host.read(sizeof size).data(), sizeof size);
    return replies_.emplace_back(host.read(size)).root();
  }
  json::Value ask(const std::string& request) {
    send(request);
    return next_reply();
  }
  json::Value ask(const std::string& type, const std::string& text, const std::string& page = "") {
    return ask(json::Writer()
                   .begin_object()
                   .field("id", 2)
                   .field("type", type)
                   .field("text", text)
                   .field("page", page)
                   .end_object()
                   .take());
  }
  json::Value capture(const WireCase& given, const Part& part = {}) {
    return ask(capture_request(given, part));
  }

  // Returns "kind: text" for each item.
  Texts recall(const std::string& text, const std::string& page = "") {
    Texts offers;
    for (const json::Value item : ask("recall", text, page)["items"].items())
      offers.push_back(std::string(item["kind"].str()).append(": ").append(item["text"].str()));
    return offers;
  }

  Process host;

 private:
  std::deque<json::Document> replies_;
};

inline std::vector<Turn> stored_turns(const User& user) {
  return turns_in(user.grep("--turns --json --limit 0"));
}

}  // namespace om::test
