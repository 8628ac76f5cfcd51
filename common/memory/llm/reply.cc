#include "common/memory/llm/reply.h"

#include <algorithm>
#include <array>
#include <utility>

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/util/strings.h"

namespace om::llm {
namespace {

constexpr std::array<std::string_view, 3> kActions{"add", "update", "retract"};
constexpr std::array<std::string_view, 2> kRulings{"drop", "keep"};
constexpr std::array<std::string_view, 2> kScopes{"user", "project"};

template <typename Enum, typename Names>
std::optional<Enum> one_of(const Names& names, json::Value name) {
  const auto found = std::ranges::find(names, name.str());
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

std::optional<Proposal> read_proposal(json::Value object) {
  const auto action = one_of<Proposal::Action>(kActions, object["action"]);
  const auto category = one_of<Category>(kCategoryNames, object["category"]);
  const double confidence = object["confidence"].number().value_or(-1);
  const bool has_texts =
      object["turn"].is_string() && object["quote"].is_string() && object["text"].is_string();
  if (!action || !category || !has_texts || !(confidence >= 0 && confidence <= 1)) return std::nullopt;
  return Proposal{.turn = std::string(object["turn"].str()),
                  .quote = std::string(object["quote"].str()),
                  .action = *action,
                  .memory = std::string(object["memory"].str()),
                  .text = std::string(object["text"].str()),
                  .category = *category,
                  .about_project = object["scope"].str() == kScopes[1],
                  .confidence = confidence};
}

}  // namespace

std::string reply_schema(const std::vector<std::string>& turns, const std::vector<std::string>& memories,
                         const std::vector<std::string>& notes, std::optional<std::size_t> most) {
  json::Writer out;
  const auto begin_object_of = [&](std::initializer_list<std::string_view> names) {
    out.begin_object()
        .field("type", "object")
        .field("additionalProperties", false)
        .key("required")
        .list(names);
    out.key("properties").begin_object();
  };
  const auto property = [&](std::string_view name, const char* type) -> json::Writer& {
    return out.key(name).begin_object().field("type", type);
  };
  const auto choice = [&](std::string_view name, const auto& values) {
    property(name, "string").key("enum").list(values).end_object();
  };
  std::vector<std::string> memory_or_none = memories;
  memory_or_none.insert(memory_or_none.end(), notes.begin(), notes.end());
  memory_or_none.emplace_back();

  if (notes.empty()) {
    begin_object_of({"proposals"});
  } else {
    begin_object_of({"rulings", "proposals"});
    property("rulings", "array");
    if (most) out.field("maxItems", notes.size());
    out.key("items");
    begin_object_of({"note", "ruling"});
    choice("note", notes);
    choice("ruling", kRulings);
    out.end_object().end_object().end_object();
  }
  property("proposals", "array");
  if (most) out.field("maxItems", *most);
  out.key("items");
  // The quote comes first, so that the model picks its evidence before it writes the memory.
  begin_object_of({"turn", "quote", "action", "memory", "text", "category", "scope", "confidence"});
  choice("turn", turns);
  property("quote", "string").end_object();
  choice("action", kActions);
  choice("memory", memory_or_none);
  property("text", "string").end_object();
  choice("category", kCategoryNames);
  choice("scope", kScopes);
  property("confidence", "number").end_object();
  return out.end_object().end_object().end_object().end_object().end_object().take();
}

Reply read_reply(Answer& answer) {
  const auto fail = [&](Fault fault) {
    answer.fault = std::move(fault);
    return Reply();
  };
  if (answer.fault) return {};
  std::string_view text = trim(answer.text);
  if (consume(text, "<think>")) {
    const std::size_t end = text.find("</think>");
    if (end == std::string_view::npos) return fail(truncation_fault());
    text.remove_prefix(end);
  }
  text.remove_prefix(std::min(text.find('{'), text.size()));
  const json::Document document(text.substr(0, text.rfind('}') + 1));
  const json::Value list = document.root()["proposals"];
  if (!list.is_array()) return fail(malformed_answer_fault());

  Reply reply;
  for (const json::Value item : document.root()["rulings"].items()) {
    const auto keeps = one_of<bool>(kRulings, item["ruling"]);
    if (!keeps) return fail(malformed_answer_fault());
    reply.rulings.push_back({std::string(item["note"].str()), *keeps});
  }
  for (const json::Value item : list.items()) {
    auto proposal = read_proposal(item);
    if (!proposal) return fail(malformed_answer_fault());
    reply.proposals.push_back(std::move(*proposal));
  }
  return reply;
}

std::optional<std::uint64_t> token_count(json::Value count) {
  constexpr std::int64_t kMostTokens = 100'000'000;
  const std::int64_t tokens = count.integer().value_or(0);
  return tokens > 0 && tokens <= kMostTokens ? std::optional(static_cast<std::uint64_t>(tokens))
                                             : std::nullopt;
}

Fault truncation_fault() {
  return {"cut",
          Fault::Blame::kTurns,
          {.cause = "the model's answer was cut short",
           .remedy = R"(raise "model.context", a quarter of which is for the answer)"}};
}

Fault malformed_answer_fault() {
  return {
      "malformed",
      Fault::Blame::kTurns,
      {.cause = "the model's answer is not the JSON that was asked for", .remedy = "try a stronger model"}};
}

Fault timeout_fault(std::string cause) {
  return {"timeout",
          Fault::Blame::kEither,
          {.cause = std::move(cause), .remedy = R"(raise "model.timeout", or lower "model.context")"}};
}

}  // namespace om::llm
