// Assembles one ChatGPT reply from the events of its stream.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/wire/decode_result.h"
#include "common/wire/tree.h"

namespace om::wire {

// A stream holds a JSON document for each message, and most messages are hidden. In the v1 encoding events
// edit the documents; in the older one each event is a whole document. Every event is applied, and the text
// is extracted at the end. The class is copyable, so that another exchange can continue a handed-off stream.
class ChatgptStream {
 public:
  void read_request(json::Value body, Time time);
  void read(std::string_view name, json::Value event);

  // Whether an item from the WebSocket is new. The catch-up items and the live items overlap.
  bool is_new_item(std::string_view id) { return id.empty() || items_.emplace(id).second; }
  void resume();

  // Returns the turn as decoded so far.
  DecodeResult result() const;
  const std::string& parent_id() const { return parent_id_; }
  const std::vector<std::string>& topics() const { return topics_; }
  bool handed_off() const { return handed_off_; }
  bool ended() const { return ended_; }
  // Returns the approximate size in bytes.
  std::size_t size() const;

 private:
  struct Message {
    std::string id;
    Tree document;
  };

  void read_delta(json::Value delta);
  void read_prompt(json::Value message);
  std::size_t put_document(json::Value document);

  DecodeResult result_{.kind = ResultKind::kTurn, .turn = {.source = "chatgpt"}};
  std::string parent_id_;  // Set if the request has no prompt of its own.
  std::vector<Message> messages_;
  std::map<std::int64_t, std::size_t> numbered_;  // Indexes into messages_.

  // A delta inherits the fields that it omits from the previous delta.
  struct Inherited {
    std::int64_t number = 0;
    std::string pointer;
    std::string operation = "add";
  } last_;
  bool may_restart_ = false;

  std::vector<std::string> topics_;
  std::set<std::string> items_;
  bool handed_off_ = false;
  bool resumed_ = false;
  bool ended_ = false;
};

}  // namespace om::wire
