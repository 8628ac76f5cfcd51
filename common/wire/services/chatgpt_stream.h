// One reply of ChatGPT's, as its stream builds it up.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/wire/finding.h"
#include "common/wire/tree.h"

namespace om::wire {

// A stream holds several documents, one a message, of which few are shown. In the v1 encoding events edit
// them; in the older one each event is a whole document. Every event is applied, and the text is chosen at
// the end. A value, so that a stream that is handed off can be put aside and go on elsewhere.
class ChatgptStream {
 public:
  void read_request(json::Value body, Time time);
  void read(std::string_view name, json::Value event);

  // Whether an item from the WebSocket is new: the catch-up and the live items overlap.
  bool is_new_item(std::string_view id) { return id.empty() || items_.emplace(id).second; }
  void resume();

  // The turn as far as it has come.
  Finding finding() const;
  const std::string& parent_id() const { return parent_id_; }
  const std::vector<std::string>& topics() const { return topics_; }
  bool handed_off() const { return handed_off_; }
  bool ended() const { return ended_; }
  // Roughly, in bytes.
  std::size_t size() const;

 private:
  struct Message {
    std::string id;
    Tree document;
  };

  void read_delta(json::Value delta);
  void read_prompt(json::Value message);
  std::size_t put_document(json::Value document);

  Finding finding_{.verdict = Verdict::kTurn, .turn = {.source = "chatgpt"}};
  std::string parent_id_;  // Of a request that brings no prompt of its own.
  std::vector<Message> messages_;
  std::map<std::int64_t, std::size_t> numbered_;  // Indexes into messages_.

  // What a delta leaves out, it inherits from the one before.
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
