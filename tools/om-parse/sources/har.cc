// A browser's HAR file: the exchanges of a tab, which go through the same decoders as om-capture's traffic.
#include <set>
#include <utility>

#include "common/wire/base64.h"
#include "common/wire/exchange.h"
#include "common/wire/services.h"
#include "tools/om-parse/entries.h"
#include "tools/om-parse/reading.h"
#include "tools/om-parse/text.h"

namespace om::parse::har {
namespace {

bool recognises(std::string_view head) {
  std::string bare(head);
  std::erase_if(bare, is_space);
  return bare.substr(0, 11).find(R"({"log":{)") != std::string::npos &&
         (contains(bare, R"("entries":[)") || contains(bare, R"("creator":{)"));
}

// Returns the next character that is not white space, without taking it; 0 at the end.
char skip_space(Input& input) {
  while (!input.peek(1).empty() && is_space(input.window().front())) input.skip(1);
  return input.window().empty() ? '\0' : input.window().front();
}

// The file is one object of any size, so it is not parsed as a whole. This skips to its array of entries.
bool seek_entries(Input& input) {
  constexpr std::string_view kName = R"("entries")";
  while (input.peek(kName.size()).size() == kName.size()) {
    const bool is_name = input.window().starts_with(kName);
    input.skip(is_name ? kName.size() : 1);
    if (!is_name || skip_space(input) != ':') continue;
    input.skip(1);
    if (skip_space(input) == '[') return true;
  }
  return false;
}

std::string body_of(json::Value content) {
  const std::string_view text = content["text"].str();
  return content["encoding"].str() == "base64" ? wire::decode_base64(text).value_or("") : std::string(text);
}

// Some tools keep only the fields of a form, and not its text.
std::string request_body_of(json::Value post) {
  std::string body = body_of(post);
  if (!body.empty()) return body;
  for (const json::Value field : post["params"].items())
    body.append(field["name"].str()).append("=").append(field["value"].str()).append("&");
  return body;
}

// The browser has already undone the Content-Encoding.
Headers headers_of(json::Value message) {
  Headers headers;
  for (const json::Value header : message["headers"].items())
    headers.add(header["name"].str(), header["value"].str());
  headers.remove("content-encoding");
  return headers;
}

class Reader {
 public:
  explicit Reader(Reading& reading) : reading_(reading), outbox_(reading, "", true) {}

  void read(json::Value entry) {
    const json::Value sent = entry["request"];
    const json::Value response = entry["response"];
    const std::optional<Url> url = Url::parse(sent["url"].str());
    if (!url) return;
    const wire::Request request{std::string(sent["method"].str()), *url, headers_of(sent),
                                time_of(entry["startedDateTime"]).value_or(reading_.modified())};
    if (url->address.host == wire::kUnreadHost && !std::exchange(saw_unread_, true))
      reading_.warn(wire::unread_host_problem());
    const wire::Endpoint* endpoint = wire::find_endpoint(request);
    if (endpoint == nullptr || wire::is_from_foreign_page(request)) return;
    saw_chat_ = true;

    const std::string body = body_of(response["content"]);
    const std::string place = url->authority().append(url->path());
    wire::Exchange exchange(*endpoint, request, shared_, [&](wire::DecodeResult decoded) {
      if (decoded.kind == wire::ResultKind::kFailed) {
        reading_.warn({.cause = place + ": no turn: " + decoded.reason});
      } else if (decoded.kind == wire::ResultKind::kUnreadable) {
        reading_.warn({.cause = place + ": no turn: " +
                                (body.empty() ? "the browser did not save the response" : decoded.reason)});
      }
      take(std::move(decoded));
    });
    exchange.request_data(request_body_of(sent["postData"]));
    exchange.request_end();
    exchange.response_head(static_cast<int>(response["status"].integer().value_or(0)), headers_of(response));
    exchange.response_data(body);
    for (const json::Value message : entry["_webSocketMessages"].items()) {
      exchange.set_time(time_of(message["time"]).value_or(request.time));
      (exchange.*(message["type"].str() == "send" ? &wire::Exchange::client_message
                                                  : &wire::Exchange::server_message))(message["data"].str());
    }
    exchange.finish();
  }

  // A socket's entry comes where it opened, before the requests that tell which of its chats are temporary.
  void finish() {
    if (!saw_chat_) {
      reading_.warn(
          {.cause = "holds no request to a known chat service",
           .remedy =
               "open the developer tools' Network tab before you load the chat; see onememory-wire(7)"});
    }
    for (Turn& turn : turns_) {
      if (!temporary_.contains(turn.conversation)) outbox_.add(std::move(turn), "");
    }
    outbox_.finish();
  }

 private:
  void take(wire::DecodeResult decoded) {
    if (decoded.temporary == true && !reading_.run().settings.temporary_chats) {
      if (!decoded.turn.conversation.empty()) temporary_.insert(decoded.turn.conversation);
    } else if (decoded.may_be_temporary && !reading_.run().settings.temporary_chats) {
      if (!std::exchange(saw_doubtful_, true)) reading_.warn(wire::unmarked_incognito_problem());
    } else if (decoded.is_turn()) {
      turns_.push_back(std::move(decoded.turn));
    }
  }

  Reading& reading_;
  Outbox outbox_;
  wire::SharedState shared_;
  std::vector<Turn> turns_;
  std::set<std::string> temporary_;
  bool saw_chat_ = false;
  bool saw_unread_ = false;
  bool saw_doubtful_ = false;
};

// Returns whether the array was complete.
bool read_entries(Input& input, Reading& reading, Reader& reader) {
  struct LastWasDamaged {};
  if (trim(input.peek(64).substr(1)).starts_with(']')) return true;
  Entries entries(input, [&](Damage damage, const Problem& problem) {
    if (damage == Damage::kCutShort) return;
    // Omit the line number: it counts from the start of the array, not of the file.
    reading.warn({.cause = problem.cause});
    if (skip_space(input) == ']') throw LastWasDamaged();
  });
  try {
    while (const json::Value entry = entries.next()) {
      reader.read(entry);
      if (skip_space(input) == ']') return true;
    }
    return false;
  } catch (const LastWasDamaged&) {
    return true;
  }
}

void read(Input& input, Reading& reading) {
  reading.understood();
  Reader reader(reading);
  const bool is_whole = seek_entries(input) && read_entries(input, reading, reader);
  reader.finish();
  if (!is_whole) throw Error("the file ends before its entries do; those before were read", "save it again");
}

}  // namespace

extern constexpr Source kSource{.name = "har", .text = {recognises, read}};

}  // namespace om::parse::har
