// Test helpers: a user with a language model configured, and scripted answers for that model.
#pragma once

#include <fmt/core.h>

#include "common/base/json/document.h"
#include "tests/support/scripted_server.h"
#include "tests/support/user.h"

namespace om::test {

using Reply = ScriptedServer::Reply;
using Request = ScriptedServer::Request;

// A proposal that the scripted model makes. It refers to the turn that contains `in` (by default `quote`),
// and to the memory that contains `of`.
struct Idea {
  std::string quote;
  std::string text;
  std::string action = "add";
  std::string of;
  std::string scope = "user";
  std::string category = "knowledge";
  double confidence = 0.8;
  std::string in;
};

inline std::string json_text(std::string_view text) { return json::Writer().value(text).take(); }

inline Reply completion(std::string_view content, std::string_view reason = "stop") {
  return {.body = fmt::format(
              R"({{"choices":[{{"finish_reason":"{}","message":{{"content":{},"refusal":null}}}}],)"
              R"("usage":{{"prompt_tokens":700,"completion_tokens":50}}}})",
              reason, json_text(content))};
}

inline std::string data_in(const Request& request) {
  return std::string(json::Document(request.body).root()["messages"][1]["content"].str());
}

inline std::string answer_to(const Request& request, const std::vector<Idea>& ideas) {
  const json::Document data(data_in(request));
  const auto label_of = [&](const char* list, const std::string& part) {
    for (const json::Value item : data.root()[list].items()) {
      if (!part.empty() && contains(item.dump(), part)) return item["label"].str();
    }
    return std::string_view();
  };
  json::Writer out;
  out.begin_object().key("proposals").begin_array();
  for (const Idea& idea : ideas) {
    const std::string_view turn = label_of("turns", idea.in.empty() ? idea.quote : idea.in);
    if (turn.empty()) continue;
    out.begin_object().field("turn", turn).field("quote", idea.quote).field("action", idea.action);
    out.field("memory", label_of("memories", idea.of))
        .field("text", idea.text)
        .field("category", idea.category);
    out.field("scope", idea.scope).field("confidence", idea.confidence).end_object();
  }
  return out.end_array().end_object().take();
}

// Keeps the notes that contain one of `kept`, and drops all others.
inline ScriptedServer::Script ruling(Texts kept, std::vector<Idea> ideas = {}) {
  return [kept = std::move(kept), ideas = std::move(ideas)](const Request& request) {
    const json::Document data(data_in(request));
    json::Writer rulings;
    rulings.begin_array();
    for (const json::Value turn : data.root()["turns"].items()) {
      for (const json::Value note : turn["notes"].items()) {
        const auto is_in_it = [&](const std::string& part) { return contains(note["text"].str(), part); };
        rulings.begin_object().field("note", note["label"].str());
        rulings.field("ruling", std::ranges::any_of(kept, is_in_it) ? "keep" : "drop").end_object();
      }
    }
    return completion(
        answer_to(request, ideas).insert(1, R"("rulings":)" + rulings.end_array().take() + ','));
  };
}

inline ScriptedServer::Script proposing(std::vector<Idea> ideas) {
  return [ideas = std::move(ideas)](const Request& request) { return completion(answer_to(request, ideas)); };
}

inline Turn said(std::string id, std::string words, int days = 1) {
  return {.id = std::move(id), .time = days_ago(days), .user = std::move(words)};
}

// The rules extract nothing from these two.
inline const Idea kBees{"The hives came through winter", "Keeps bees."};
inline const Idea kCello{"Cello practice ran late again", "Plays the cello."};

class ModelUser : public User {
 public:
  explicit ModelUser(const ScriptedServer& server, std::string_view more = "", std::string_view outer = "") {
    set(fmt::format(R"("url":"{}/v1","name":"tiny"{})", server.url(), more), outer);
  }
  ModelUser() = default;

  void set(std::string_view model, std::string_view outer = "") const {
    write(".onememory/config.json", fmt::format(R"({{"model":{{{}}}{}}})", model, outer));
  }

  // Runs om-dream, which must succeed, and returns its warnings.
  std::string dream() const {
    const Result result = run({"om-dream"});
    if (result.status != 0) throw Error(result.err);
    return result.err;
  }

  json::Document status() const { return json::Document(run({"om-status", "--json"}).out); }
  std::int64_t pending() const { return status().root()["model"]["pending"].integer().value(); }

  std::string all_in(const std::string& folder) const {
    std::string text;
    for (const auto& [name, contents] : files(folder)) text += contents;
    return text;
  }
};

}  // namespace om::test
