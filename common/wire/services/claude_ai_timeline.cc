// claude.ai's Connect interface. One long-lived response of protobuf frames carries both sides of every turn,
// as upserts of messages, which contain groups, which contain blocks of text. The response closes every half
// minute, even during a reply, and the next one starts with a replay, so the state is kept across exchanges.
#include <algorithm>
#include <array>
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
  std::optional<Time> started;  // Set while a reply is being written.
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
  }

  void read_message_update(const Protobuf& message) {
    using namespace timeline;
    const std::string id(message.text(kId));
    TimelineNode& node = touch(id);
    if (const auto conversation = message.bytes(kOwner)) node.conversation = *conversation;
    if (const auto parent = message.bytes(kMessageParent)) node.parent = *parent;
    if (message.integer(kMessageComplete) == 0 && message.integer(kMessageStopReason) == 0) {
      if (message.integer(kMessageRole) == kRoleAssistant && !node.started) node.started = request().time;
      return;
    }
    // A reply that was complete when first seen is a replay.
    if (!node.started) return;
    DecodeResult result = turn_of("claude_ai");
    result.may_be_temporary = true;
    Turn& turn = result.turn;
    turn.id = node.parent;
    turn.conversation = node.conversation;
    turn.time = std::exchange(node.started, std::nullopt);
    turn.model = model_;
    turn.origin = "https://claude.ai/chat/" + turn.conversation;
    turn.user = text_of(node.parent, "\n");
    turn.assistant = text_of(id, "");
    add_alias(turn, id);
    report(std::move(result));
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
    static const TimelineNode kUnknown{.visible = false};
    const auto node = [this](std::string_view id) {
      return nodes_.find(id) != nullptr ? nodes_.find(id) : &kUnknown;
    };
    Reply reply;
    for (const std::string& group : node(message_id)->children) {
      if (!node(group)->visible) reply.separate();
      for (const std::string& block : node(group)->children) {
        if (node(group)->visible && node(block)->visible && !node(block)->text.empty()) {
          reply.append(node(block)->text);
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
