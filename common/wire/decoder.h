// The base class of every service's decoder. To add a service, write a file in services/ with a Decoder and a
// list of its endpoints, and add that list to services.cc.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <typeindex>

#include "common/base/json/document.h"
#include "common/wire/decode_result.h"
#include "common/wire/events.h"
#include "common/wire/request.h"

namespace om::wire {

// State that decoders keep between exchanges and across connections. Not thread-safe.
class SharedState {
 public:
  // Constructs the State on first use.
  template <typename State>
  State& get() {
    std::shared_ptr<void>& state = states_[typeid(State)];
    if (!state) state = std::make_shared<State>();
    return *static_cast<State*>(state.get());
  }

 private:
  std::map<std::type_index, std::shared_ptr<void>> states_;
};

// All three must outlive the decoder.
struct Context {
  const Request& request;
  SharedState& shared;
  const ResultSink& sink;
};

// Decodes one successful exchange. Bodies arrive with their Content-Encoding already removed. Any call may
// throw Error, which ends the decoding.
class Decoder {
 public:
  explicit Decoder(Context context) : context_(context), started_(context.request.time) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  // Takes the whole request body, or one WebSocket message from the client.
  virtual void read_request(std::string_view body) { on_request(parse(body)); }
  // Takes a piece of the response body.
  virtual void read_response(std::string_view bytes);
  // Takes one WebSocket message from the server.
  void read_message(std::string_view text) { on_event("", parse(text)); }
  // Calls on_end(), only once. A decoder calls this itself at the last event of its stream, because the
  // server may keep the connection open.
  void finish();

 protected:
  // The Value is absent if the text was not JSON. It is valid only during the call.
  virtual void on_request(json::Value /*body*/) {}
  virtual void on_event(std::string_view /*name*/, json::Value /*data*/) {}
  virtual void on_end() {}

  const Request& request() const { return context_.request; }
  Time started() const { return started_; }
  template <typename State>
  State& shared() const {
    return context_.shared.get<State>();
  }
  json::Value parse(std::string_view text);

  // Trims the texts, fills in time and origin, and passes the result to the sink. A turn without a prompt or
  // a reply becomes kUnreadable. An old turn without a time is marked, so that it does not count as news.
  void report(DecodeResult result) const;
  // For a response that should list the messages of a conversation, but has another shape.
  void report_unreadable_history() const;

 private:
  Context context_;
  Time started_;
  EventReader events_;
  json::Document document_;
  std::string unparsed_;  // The last JSON parse error.
  bool finished_ = false;
};

// The name that read_response() gives to the event "[DONE]", which is not JSON.
constexpr std::string_view kDoneEvent = "[DONE]";

// A result starts as a turn. The mark_ functions change that if it turns out to be something else.
inline DecodeResult turn_of(std::string source) {
  return {.kind = ResultKind::kTurn, .turn = {.source = std::move(source)}};
}
void mark_failed(DecodeResult& result);
void mark_step(DecodeResult& result);
void mark_background(DecodeResult& result);

// Sets `field` to `value` if that is a non-empty string.
void update(std::string& field, json::Value value);

// Does nothing if the id is too short to be unique, or the turn already has it or has kMostAliases.
void add_alias(Turn& turn, std::string_view reply_id);

struct Endpoint {
  std::string_view method;
  std::string_view host;  // kCompatibleHost matches any server that the user configured.
  std::string_view path;  // * matches any text within a path segment, and ** any text.
  std::unique_ptr<Decoder> (*make)(Context);
  std::string_view
      query;  // If set, as "name=item", that parameter's comma-separated list must have the item.
};
using Endpoints = std::span<const Endpoint>;
constexpr std::string_view kCompatibleHost = "*";

template <typename Kind>
std::unique_ptr<Decoder> make(Context context) {
  return std::make_unique<Kind>(context);
}

}  // namespace om::wire
