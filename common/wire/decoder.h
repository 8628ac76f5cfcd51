// What every service's decoder is built on. To add a service, write a file in services/ with a Decoder and
// a list of its endpoints, and name that list in services.cc.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <typeindex>

#include "common/base/json/document.h"
#include "common/wire/events.h"
#include "common/wire/finding.h"
#include "common/wire/request.h"

namespace om::wire {

// What decoders keep from one exchange to the next, across connections. For one thread.
class Shared {
 public:
  // Makes the State at its first use.
  template <typename State>
  State& get() {
    std::shared_ptr<void>& state = states_[typeid(State)];
    if (!state) state = std::make_shared<State>();
    return *static_cast<State*>(state.get());
  }

 private:
  std::map<std::type_index, std::shared_ptr<void>> states_;
};

// All three outlive the decoder.
struct Context {
  const Request& request;
  Shared& shared;
  const FindingSink& sink;
};

// Reads one successful exchange, whose bodies are already free of any Content-Encoding. Any call may throw
// Error, which ends the decoding.
class Decoder {
 public:
  explicit Decoder(Context context) : context_(context), started_(context.request.time) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  // The whole request, or one WebSocket message from the client.
  virtual void read_request(std::string_view body) { on_request(parse(body)); }
  // A piece of the response.
  virtual void read_response(std::string_view bytes);
  // One WebSocket message from the server.
  void read_message(std::string_view text) { on_event("", parse(text)); }
  // Calls on_end() once. A decoder calls it itself at its stream's last event, since a server may linger.
  void finish();

 protected:
  // A Value is absent where the text was not JSON, and valid only during the call.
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

  // Trims the texts and fills in time and origin. A turn that lacks either text becomes kNothing.
  void report(Finding finding) const;

 private:
  Context context_;
  Time started_;
  EventReader events_;
  json::Document document_;
  std::string unparsed_;  // Why the last text that was not JSON was not.
  bool finished_ = false;
};

// The name that read_response() gives to the event "[DONE]", which is not JSON.
constexpr std::string_view kDoneEvent = "[DONE]";

// A finding starts as a turn, and is marked when it turns out to be none.
inline Finding turn_of(std::string source) {
  return {.verdict = Verdict::kTurn, .turn = {.source = std::move(source)}};
}
void mark_failed(Finding& finding);
void mark_step(Finding& finding);
void mark_side(Finding& finding);

// Keeps what `field` holds unless `value` is a string that is not empty.
void update(std::string& field, json::Value value);

// Unless the turn has it or has enough, or it is too short to be unique.
void add_alias(Turn& turn, std::string_view reply_id);

struct Endpoint {
  std::string_view method;
  std::string_view host;  // kCompatibleHost for any server that the user named.
  std::string_view path;  // A * stands for any text within a segment, and ** for any at all.
  std::unique_ptr<Decoder> (*make)(Context);
};
using Endpoints = std::span<const Endpoint>;
constexpr std::string_view kCompatibleHost = "*";

template <typename Kind>
std::unique_ptr<Decoder> make(Context context) {
  return std::make_unique<Kind>(context);
}

}  // namespace om::wire
