// gemini.google.com sends positional arrays, nested as JSON strings inside other arrays. Only the positions
// named here are read; others hold the user's location and a session token.
#include <algorithm>
#include <array>

#include "common/base/util/strings.h"
#include "common/wire/aliases.h"
#include "common/wire/decoder.h"

namespace om::wire {
namespace {

// "http://googleusercontent.com/<word>/<number>" is a placeholder for a picture or a card.
constexpr std::string_view kPlaceholder = "http://googleusercontent.com/";

std::string without_placeholders(std::string_view text) {
  const auto skip = [](std::string_view& rest, auto is_wanted) {
    const auto count = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_wanted) - rest.begin());
    rest.remove_prefix(count);
    return count > 0;
  };
  std::string kept;
  for (std::size_t at = text.find(kPlaceholder); at != std::string_view::npos; at = text.find(kPlaceholder)) {
    kept += text.substr(0, at);
    text.remove_prefix(at + kPlaceholder.size());
    std::string_view rest = text;
    if (skip(rest, [](char c) { return is_alnum(c) || c == '_'; }) && consume(rest, "/") &&
        skip(rest, is_digit)) {
      text = rest;
    } else {
      kept += kPlaceholder;
    }
  }
  return kept += text;
}

// Returns the text of one draft of a reply.
std::string_view candidate_text(json::Value candidate) {
  constexpr std::size_t kText = 1, kCardText = 22;
  const std::string_view text = candidate[kText][0].str();
  const std::string_view card = candidate[kCardText][0].str();
  return !card.empty() && text.starts_with(std::string(kPlaceholder) + "card_content/") ? card : text;
}

class GeminiWeb final : public Decoder {
 public:
  using Decoder::Decoder;

  void read_request(std::string_view form) override {
    constexpr std::size_t kPrompt = 0, kThread = 2, kTemporary = 45;
    const json::Value body = inner_.parse(parse(form_field(form, "f.req"))[1].str());
    result_.turn.user = body[kPrompt][0].str();
    update(result_.turn.conversation, body[kThread][0]);
    if (body[kTemporary].integer() == 1 || body[kTemporary].is_true()) result_.temporary = true;
  }

 private:
  void on_event(std::string_view /*name*/, json::Value entry) override {
    constexpr std::size_t kIds = 1, kCandidates = 4, kModel = 42;
    if (entry[0].str() != "wrb.fr") return;
    if (const json::Value error_code = entry[5][2][0][1][0]; error_code.is_number()) mark_failed(result_);
    const json::Value frame = inner_.parse(entry[2].str());
    Turn& turn = result_.turn;
    update(turn.conversation, frame[kIds][0]);
    update(turn.id, frame[kIds][1]);
    update(turn.model, frame[kModel]);
    // Each frame has all the text so far, and may have revised it.
    if (const std::string_view text = candidate_text(frame[kCandidates][0]); !text.empty())
      turn.assistant = text;
  }

  void on_end() override {
    result_.turn.assistant = without_placeholders(result_.turn.assistant);
    result_.turn.time = started();
    result_.turn.aliases = nearby_wording_aliases(result_.turn);
    report(std::move(result_));
  }

  DecodeResult result_ = turn_of("gemini_web");
  json::Document inner_;
};

// One page of a conversation that is being opened. Other calls may share the response.
class GeminiHistory final : public Decoder {
 public:
  using Decoder::Decoder;

  void read_request(std::string_view /*form*/) override {}

 private:
  void on_event(std::string_view /*name*/, json::Value entry) override {
    if (entry[0].str() != "wrb.fr" || entry[1].str() != "hNvQHb" || !entry[2].is_string()) return;
    const json::Value page = inner_.parse(entry[2].str());
    if (!page.is_array() || (page[0] && !page[0].is_array())) return report_unreadable_history();
    const std::vector<json::Value> newest_first(page[0].items().begin(), page[0].items().end());
    std::for_each(newest_first.rbegin(), newest_first.rend(), [this](json::Value turn) { read_turn(turn); });
  }

  void read_turn(json::Value given) const {
    constexpr std::size_t kIds = 0, kPrompt = 2, kReplies = 3, kTime = 4;
    Turn turn{.id = std::string(given[kIds][1].str()),
              .source = "gemini_web",
              .conversation = std::string(given[kIds][0].str()),
              .user = std::string(given[kPrompt][0][0].str()),
              .assistant = without_placeholders(candidate_text(given[kReplies][0][0]))};
    if (turn.id.empty()) return report_unreadable_history();
    if (trim(turn.user).empty() || trim(turn.assistant).empty()) return;  // One of them is only a picture.
    if (const auto seconds = given[kTime][0].number()) turn.time = from_unix_time(*seconds);
    if (turn.time) turn.aliases = nearby_wording_aliases(turn);
    report({.kind = ResultKind::kHistory, .turn = std::move(turn)});
  }

  json::Document inner_;
};

}  // namespace

Endpoints gemini_web() {
  // For additional accounts the path starts with /u/1, /u/2 and so on.
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", "gemini.google.com", "**/_/BardChatUi/data/assistant.lamda.BardFrontendService/StreamGenerate",
       make<GeminiWeb>},
      {"POST", "gemini.google.com", "**/_/BardChatUi/data/batchexecute", make<GeminiHistory>,
       "rpcids=hNvQHb"},
  });
  return kEndpoints;
}

}  // namespace om::wire
