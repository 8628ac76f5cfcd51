// Perplexity: events that replace or patch a set of blocks, of which one holds the answer; and history.
#include <array>
#include <map>

#include "common/base/util/strings.h"
#include "common/wire/decoder.h"
#include "common/wire/recent.h"
#include "common/wire/reply.h"
#include "common/wire/tree.h"

namespace om::wire {
namespace {

struct PerplexityAnswer {
  DecodeResult result = turn_of("perplexity");
  std::map<std::string, Tree> blocks;  // Keyed by "intended_usage".
};

// Answers whose stream was interrupted, keyed by each id that a reconnect may use.
struct DroppedAnswers : Recent<PerplexityAnswer> {};

std::string whole_or_chunks(json::Value block, std::string_view whole) {
  std::string text(block[whole].str());
  if (!text.empty()) return text;
  for (const json::Value chunk : block["chunks"].items()) text += chunk.str();
  return text;
}

std::string perplexity_text(const std::map<std::string, Tree>& blocks) {
  Reply workflow;
  Reply numbered;  // "ask_text_0_markdown" and so on, which repeat "ask_text".
  std::string plain;
  for (const auto& [usage, tree] : blocks) {
    const json::Document block = tree.to_document();
    if (usage == "ask_text") {
      plain = trim(whole_or_chunks(block.root(), "answer"));
    } else if (usage.starts_with("ask_text")) {
      numbered.add(whole_or_chunks(block.root(), "answer"));
    }
    for (const json::Value step : block.root()["steps"].items()) {
      for (const json::Value item : step["items"].items()) {
        const json::Value payload = item["payload"]["text_payload"];
        if (payload["variant"].str(item["variant"].str()) == "answer")
          workflow.add(whole_or_chunks(payload, "text"));
      }
    }
  }
  if (!workflow.text().empty()) return workflow.text();
  return plain.empty() ? numbered.text() : plain;
}

void read_perplexity_block(json::Value block, PerplexityAnswer& answer) {
  const std::string usage(block["intended_usage"].str());
  if (!usage.starts_with("ask_text") && usage != "workflow_root") return;
  Tree& tree = answer.blocks[usage];
  for (const std::string_view kind : {"markdown_block", "workflow_block"}) {
    if (block[kind]) tree.apply("replace", "", block[kind]);
  }
  for (const json::Value patch : block["diff_block"]["patches"].items()) {
    tree.apply(patch["op"].str(), patch["path"].str(), patch["value"]);
  }
}

// An event of a stream and an entry of a saved thread have the same fields.
void read_perplexity_entry(json::Value entry, PerplexityAnswer& answer) {
  Turn& turn = answer.result.turn;
  update(turn.id, entry["backend_uuid"]);
  update(turn.conversation, entry["context_uuid"]);
  update(turn.model, entry["display_model"]);
  if (turn.user.empty()) update(turn.user, entry["query_str"]);
  if (entry["privacy_state"].str() == "INCOGNITO") answer.result.temporary = true;
  if (entry["error_code"] || equals_ignoring_case(entry["status"].str(), "failed"))
    mark_failed(answer.result);
  for (const json::Value block : entry["blocks"].items()) read_perplexity_block(block, answer);
}

class Perplexity final : public Decoder {
 public:
  explicit Perplexity(Context context) : Decoder(context) {
    const std::string_view last_segment = split(request().url.path(), '/').back();
    if (const PerplexityAnswer* dropped = shared<DroppedAnswers>().find(last_segment)) answer_ = *dropped;
  }

 private:
  void on_request(json::Value body) override {
    update(answer_.result.turn.user, body["query_str"]);
    update(frontend_id_, body["params"]["frontend_uuid"]);
    if (body["params"]["is_incognito"].is_true()) answer_.result.temporary = true;
  }

  void on_event(std::string_view name, json::Value event) override {
    read_perplexity_entry(event, answer_);
    if (name == "error") mark_failed(answer_.result);
    ended_ = name == "end_of_stream" || event["final_sse_message"].is_true();
    if (ended_) finish();
  }

  void on_end() override {
    Turn& turn = answer_.result.turn;
    turn.assistant = perplexity_text(answer_.blocks);
    if (!turn.time) turn.time = started();
    for (const std::string& key : {turn.id, frontend_id_}) {
      if (!ended_) shared<DroppedAnswers>().put(key, answer_, turn.user.size() + 4 * turn.assistant.size());
    }
    report(std::move(answer_.result));
  }

  PerplexityAnswer answer_;
  std::string frontend_id_;
  bool ended_ = false;
};

// One page of a thread that is being opened.
class PerplexityHistory final : public Decoder {
 public:
  using Decoder::Decoder;

 private:
  void on_event(std::string_view /*name*/, json::Value page) override {
    // A thread's name has hyphens. Side requests on the same path, such as "list_recent", have none.
    const std::string_view name = split(request().url.path(), '/').back();
    if (contains(name, "-") && !page["entries"]) report_unreadable_history();
    for (const json::Value entry : page["entries"].items()) {
      PerplexityAnswer answer;
      read_perplexity_entry(entry, answer);
      Turn& turn = answer.result.turn;
      turn.assistant = perplexity_text(answer.blocks);
      const bool is_unanswered = turn.assistant.empty() && entry["blocks"].is_array();
      if (!answer.result.is_turn() || is_unanswered) continue;
      answer.result.kind = ResultKind::kHistory;
      if (turn.id.empty()) update(turn.id, entry["uuid"]);
      if (turn.conversation.empty()) turn.conversation = name;
      turn.time = parse_time(entry["entry_created_datetime"].str(entry["updated_datetime"].str()));
      report(std::move(answer.result));
    }
  }
};

}  // namespace

Endpoints perplexity() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", "www.perplexity.ai", "/rest/sse/perplexity_ask", make<Perplexity>},
      {"POST", "www.perplexity.ai", "/rest/sse/perplexity_ask/reconnect/*", make<Perplexity>},
      {"GET", "www.perplexity.ai", "/rest/sse/perplexity_ask/reconnect/*", make<Perplexity>},
      {"GET", "www.perplexity.ai", "/rest/thread/*", make<PerplexityHistory>},
  });
  return kEndpoints;
}

}  // namespace om::wire
