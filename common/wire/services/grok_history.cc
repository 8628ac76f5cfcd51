// A conversation that is being opened on grok.com. One response has the tree of its messages, and others have
// their texts, in batches. They arrive in any order, and a batch may end between a prompt and its reply.
#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "common/base/util/strings.h"
#include "common/wire/decoder.h"
#include "common/wire/recent.h"
#include "common/wire/services/grok.h"

namespace om::wire {
namespace {

struct GrokMessage {
  std::string id;
  std::string parent;
  std::string sender;
  std::string text;
  std::string model;
  std::optional<Time> time;
  bool is_control = false;
};

// The messages of one conversation, by id.
using GrokMessages = std::map<std::string, GrokMessage>;

struct GrokConversations : Recent<GrokMessages> {
  GrokConversations() : Recent(4 * kMiB) {}
};

const GrokMessage* parent_of(const GrokMessage& message, const GrokMessages& all) {
  const auto found = all.find(message.parent);
  return found == all.end() ? nullptr : &found->second;
}

// Returns the messages with a text, oldest first, without the branches that edits and retries abandoned.
std::vector<const GrokMessage*> grok_branch(const GrokMessages& all) {
  std::vector<const GrokMessage*> branch;
  for (const auto& [id, message] : all) {
    if (!message.text.empty() || message.time) branch.push_back(&message);
  }
  // A prompt and its reply may have the same time.
  std::ranges::stable_sort(
      branch, {}, [](const GrokMessage* each) { return std::pair(each->time, each->sender != "human"); });
  if (branch.empty() || !branch.back()->time) return branch;

  std::set<const GrokMessage*> current;
  for (const GrokMessage* at = branch.back(); at != nullptr && current.insert(at).second;)
    at = parent_of(*at, all);
  // A message that is not known to fork from the current branch may be an older part of it.
  std::set<const GrokMessage*> abandoned;
  for (const GrokMessage* message : branch) {
    const GrokMessage* parent = parent_of(*message, all);
    const bool forks = current.contains(parent) && parent != branch.back();
    if (!current.contains(message) && (forks || abandoned.contains(parent))) abandoned.insert(message);
  }
  std::erase_if(branch, [&](const GrokMessage* each) { return abandoned.contains(each); });
  return branch;
}

class GrokHistory final : public Decoder {
 public:
  using Decoder::Decoder;

 private:
  void on_event(std::string_view /*name*/, json::Value body) override {
    const json::Value list = body["responses"] ? body["responses"] : body["responseNodes"];
    // The server leaves out an empty list.
    if (!list.is_array() && body.size() > 0 && !body["inflightResponses"]) return report_unreadable_history();
    GrokMessages* known = shared<GrokConversations>().find(conversation_);
    GrokMessages all = known != nullptr ? std::move(*known) : GrokMessages();
    std::set<std::string> listed;
    for (const json::Value given : list.items()) {
      const std::string id(given["responseId"].str());
      if (id.empty()) continue;
      listed.insert(id);
      read_grok_message(given, all[id]);
    }
    report_turns(all, listed);

    std::size_t bytes = 0;
    for (const auto& [id, message] : all) bytes += 2 * sizeof(message) + message.text.size();
    shared<GrokConversations>().erase(conversation_);
    if (bytes < 16 * kMiB) shared<GrokConversations>().put(conversation_, std::move(all), bytes);
  }

  static void read_grok_message(json::Value given, GrokMessage& message) {
    update(message.id, given["responseId"]);
    update(message.parent, given["parentResponseId"]);
    update(message.text, given["message"]);
    update(message.model, given["model"]);
    if (given["sender"].is_string()) message.sender = to_lower(given["sender"].str());
    if (const auto time = parse_time(given["createTime"].str())) message.time = time;
    message.is_control |= given["isControl"].is_true();
  }

  // Reports the turns that have one of the `listed` messages.
  void report_turns(const GrokMessages& all, const std::set<std::string>& listed) const {
    for (const GrokMessage* reply : grok_branch(all)) {
      const GrokMessage* prompt = parent_of(*reply, all);
      if (prompt != nullptr && prompt->is_control) prompt = parent_of(*prompt, all);
      if (reply->sender != "assistant" || reply->is_control || prompt == nullptr || prompt->sender != "human")
        continue;
      if (!listed.contains(reply->id) && !listed.contains(prompt->id)) continue;
      Turn turn{.id = prompt->id,
                .source = "grok",
                .conversation = conversation_,
                .time = prompt->time,
                .user = prompt->text,
                .assistant = without_render_elements(reply->text),
                .model = reply->model};
      if (trim(turn.user).empty() || trim(turn.assistant).empty()) continue;
      add_alias(turn, reply->id);
      if (turn.time) turn.aliases.push_back(grok_prompt_alias(turn, *turn.time));
      report({.kind = ResultKind::kHistory, .turn = std::move(turn)});
    }
  }

  // /rest/app-chat/conversations/CONVERSATION/...
  std::string conversation_{split(request().url.path(), '/').at(4)};
};

}  // namespace

Endpoints grok_history() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"GET", "grok.com", "/rest/app-chat/conversations/*/response-node", make<GrokHistory>},
      {"POST", "grok.com", "/rest/app-chat/conversations/*/load-responses", make<GrokHistory>},
  });
  return kEndpoints;
}

}  // namespace om::wire
