// claude.ai's Connect interface. One long-lived response of protobuf frames carries both sides of every turn,
// as upserts of messages, which contain groups, which contain blocks of text. The response closes every half
// minute, even during a reply, and the next one starts with a replay, so the state is kept across exchanges.
#include <algorithm>
#include <array>
#include <deque>
#include <set>
#include <utility>

#include "common/base/compression/decompressor.h"
#include "common/wire/decoder.h"
#include "common/wire/encoding.h"
#include "common/wire/protobuf.h"
#include "common/wire/recent.h"
#include "common/wire/reply.h"

namespace om::wire {
namespace {

// Field numbers and values. There is no published schema, so the names are ours.
namespace timeline {
constexpr int kFrameEvent = 1;
constexpr int kEventUpdate = 1, kEventAppend = 2;
constexpr int kUpdateConversation = 2, kUpdateMessage = 3, kUpdateGroup = 4, kUpdateBlock = 5;
// A message's owner is its conversation. A group's owner is its message.
constexpr int kId = 1, kOwner = 2;
constexpr int kConversationSettings = 6, kSettingsModel = 2;
constexpr int kMessageRole = 3, kMessageComplete = 6, kMessageStopReason = 7, kMessageParent = 11;
constexpr int kGroupStyle = 4;
constexpr int kBlockText = 9, kBlockFormat = 10, kFormatKind = 1;
constexpr int kAppendText = 2;
constexpr int kRoleAssistant = 2, kStyleReply = 1, kKindThinking = 1;
constexpr int kFlagGzip = 1, kFlagTrailer = 2;
}  // namespace timeline

// A message, a group or a block.
struct TimelineNode {
  std::vector<std::string> children;
  std::set<std::string> child_set;  // The same ids as `children`, for fast lookup.
  bool visible = true;

  std::string text;
  // Only this stream's appends are applied, since each open tab receives them all.
  std::weak_ptr<void> writer;

  std::string conversation;
  std::string parent;
  std::optional<Time> asked;    // Set while a prompt has no reply.
  std::optional<Time> started;  // Set while a reply is being written: when its turn began.
};

struct TimelineNodes : Recent<TimelineNode> {
  TimelineNodes() : Recent(4 * kMiB) {}
};

class ClaudeAiTimeline final : public Decoder {
 public:
  using Decoder::Decoder;

  void read_response(std::string_view bytes) override {
    constexpr std::size_t kHeader = 5;
    std::string_view rest = pending_.append(bytes);
    while (rest.size() >= kHeader) {
      const std::uint64_t size = big_endian(rest.substr(1, 4));
      check_body_size(size);
      if (rest.size() < kHeader + size) break;
      const std::string_view payload = rest.substr(kHeader, size);
      if ((rest[0] & timeline::kFlagTrailer) == 0) {
        read_frame((rest[0] & timeline::kFlagGzip) != 0 ? decompress(Compression::kGzip, payload) : payload);
      }
      rest.remove_prefix(kHeader + size);
    }
    pending_.erase(0, pending_.size() - rest.size());
  }

 private:
  void read_frame(std::string_view frame) {
    const Protobuf event = Protobuf(frame).message(timeline::kFrameEvent);
    read_update(event.message(timeline::kEventUpdate));
    const Protobuf append = event.message(timeline::kEventAppend);
    TimelineNode* block = nodes_.find(append.text(timeline::kId));
    if (block == nullptr) return;
    if (block->writer.expired()) block->writer = token_;
    if (block->writer.lock() == token_) block->text += append.text(timeline::kAppendText);
  }

  void read_update(const Protobuf& update) {
    using namespace timeline;
    const auto model =
        update.message(kUpdateConversation).message(kConversationSettings).bytes(kSettingsModel);
    if (model) model_ = *model;
    for (const Protobuf& group : update.messages(kUpdateGroup)) {
      add_to_owner(group);
      if (const auto style = group.integer(kGroupStyle))
        touch(group.text(kId)).visible = style == kStyleReply;
    }
    for (const Protobuf& block : update.messages(kUpdateBlock)) {
      add_to_owner(block);
      TimelineNode& node = touch(block.text(kId), block.text(kBlockText).size());
      if (const auto text = block.bytes(kBlockText)) node.text = *text;
      if (block.message(kBlockFormat).integer(kFormatKind) == kKindThinking) node.visible = false;
      node.writer = token_;
    }
    for (const Protobuf& message : update.messages(kUpdateMessage)) read_message_update(message);
    report_replayed();
  }

  void read_message_update(const Protobuf& message) {
    using namespace timeline;
    const std::string id(message.text(kId));
    TimelineNode& node = touch(id);
    if (const auto conversation = message.bytes(kOwner)) node.conversation = *conversation;
    if (const auto parent = message.bytes(kMessageParent)) node.parent = *parent;
    const bool is_reply = message.integer(kMessageRole) == kRoleAssistant;
    if (!is_reply && !node.asked) node.asked = request().time;
    TimelineNode* prompt = is_reply ? nodes_.find(node.parent) : nullptr;
    const std::optional<Time> asked = prompt != nullptr ? std::exchange(prompt->asked, {}) : std::nullopt;
    if (message.integer(kMessageComplete) == 0 && message.integer(kMessageStopReason) == 0) {
      if (is_reply && !node.started) node.started = asked.value_or(request().time);
      if (is_reply) unfinished_.insert(id);
      return;
    }
    const bool is_new = completed_.insert(id).second;
    unfinished_.erase(id);
    if (node.started) {
      report(result_of(id, ResultKind::kTurn));
      node.started.reset();
    } else if (is_reply && is_new) {
      replayed_.push_back(id);  // It was complete when first seen.
    }
  }

  // The texts of a replayed turn may come after its reply's message, and so may its prompt.
  void report_replayed() {
    constexpr std::size_t kMostWaiting = 256;
    for (std::string& id : std::exchange(replayed_, {})) {
      DecodeResult result = result_of(id, ResultKind::kHistory);
      if (result.turn.user.empty() || result.turn.assistant.empty()) {
        replayed_.push_back(std::move(id));
        if (replayed_.size() > kMostWaiting) replayed_.pop_front();
      } else {
        report(std::move(result));
      }
    }
  }

  void on_end() override {
    for (const std::string& id : unfinished_) {
      DecodeResult result = result_of(id, ResultKind::kTurn);
      mark_step(result);
      report(std::move(result));
    }
  }

  DecodeResult result_of(const std::string& reply_id, ResultKind kind) {
    const TimelineNode& reply = node_at(reply_id);
    Turn turn{.id = reply.parent,
              .source = "claude_ai",
              .conversation = reply.conversation,
              .time = reply.started,
              .user = text_of(reply.parent, "\n"),
              .assistant = text_of(reply_id, ""),
              .model = model_,
              .origin = "https://claude.ai/chat/" + reply.conversation};
    add_alias(turn, reply_id);
    return {.kind = kind, .turn = std::move(turn), .may_be_temporary = true};
  }

  const TimelineNode& node_at(std::string_view id) {
    static const TimelineNode kUnknown{.visible = false};
    const TimelineNode* found = nodes_.find(id);
    return found != nullptr ? *found : kUnknown;
  }

  // Finds or creates a node, and makes it the last to be evicted.
  TimelineNode& touch(std::string_view id, std::size_t bytes = 0) {
    TimelineNode* known = nodes_.find(id);
    TimelineNode node = known != nullptr ? std::move(*known) : TimelineNode();
    bytes = std::max(bytes, node.text.size());
    return nodes_.put(std::string(id), std::move(node), bytes);
  }

  void add_to_owner(const Protobuf& child) {
    const std::string_view id = child.text(timeline::kId);
    TimelineNode& owner = touch(child.text(timeline::kOwner));
    if (owner.child_set.emplace(id).second) owner.children.emplace_back(id);
  }

  std::string text_of(std::string_view message_id, std::string_view between_blocks) {
    Reply reply;
    for (const std::string& group : node_at(message_id).children) {
      if (!node_at(group).visible) reply.separate();
      for (const std::string& block : node_at(group).children) {
        if (node_at(group).visible && node_at(block).visible && !node_at(block).text.empty()) {
          reply.append(node_at(block).text);
          reply.append(between_blocks);
        } else {
          reply.separate();
        }
      }
    }
    return reply.text();
  }

  TimelineNodes& nodes_ = shared<TimelineNodes>();
  std::shared_ptr<void> token_ = std::make_shared<char>();
  std::string pending_;
  std::string model_;
  // Ids of the replies in this response.
  std::set<std::string> unfinished_;
  std::set<std::string> completed_;
  std::deque<std::string> replayed_;  // Those that are not reported yet.
};

}  // namespace

Endpoints claude_ai_timeline() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", "claude.ai", "/claudeai-rpc/anthropic.bard.api.*.ConversationService/StreamTimeline",
       make<ClaudeAiTimeline>},
  });
  return kEndpoints;
}

}  // namespace om::wire
