// Perplexity: events that replace or patch a set of blocks, of which one holds the answer.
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
    Turn& turn = answer_.result.turn;
    update(turn.id, event["backend_uuid"]);
    update(turn.conversation, event["context_uuid"]);
    update(turn.model, event["display_model"]);
    if (turn.user.empty()) update(turn.user, event["query_str"]);
    if (name == "error" || event["error_code"] || equals_ignoring_case(event["status"].str(), "failed")) {
      mark_failed(answer_.result);
    }
    for (const json::Value block : event["blocks"].items()) read_block(block);
    ended_ = name == "end_of_stream" || event["final_sse_message"].is_true();
    if (ended_) finish();
  }

  void read_block(json::Value block) {
    const std::string usage(block["intended_usage"].str());
    if (!usage.starts_with("ask_text") && usage != "workflow_root") return;
    Tree& tree = answer_.blocks[usage];
    for (const std::string_view kind : {"markdown_block", "workflow_block"}) {
      if (block[kind]) tree.apply("replace", "", block[kind]);
    }
    for (const json::Value patch : block["diff_block"]["patches"].items()) {
      tree.apply(patch["op"].str(), patch["path"].str(), patch["value"]);
    }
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

}  // namespace

Endpoints perplexity() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", "www.perplexity.ai", "/rest/sse/perplexity_ask", make<Perplexity>},
      {"POST", "www.perplexity.ai", "/rest/sse/perplexity_ask/reconnect/*", make<Perplexity>},
      {"GET", "www.perplexity.ai", "/rest/sse/perplexity_ask/reconnect/*", make<Perplexity>},
  });
  return kEndpoints;
}

}  // namespace om::wire
