// Turns and requests that the tests of the REST API share.
#pragma once

#include "tests/support/served.h"

namespace om::test {

inline Turn chat(std::string id, int days, const std::string& source, std::string said,
                 std::string project = "") {
  return {.id = std::move(id),
          .source = source,
          .conversation = source,
          .time = days_ago(days),
          .user = std::move(said),
          .assistant = "Noted.",
          .project = std::move(project)};
}

// Returns the id of the one memory, of any status, whose text has `part`.
inline std::string id_with(const Served& user, std::string_view part) {
  const Answer all = user.ask("GET /api/memories?status=all&limit=1000");
  Texts ids;
  for (const json::Value memory : all["memories"].items()) {
    if (contains(memory["text"].str(), part)) ids.emplace_back(memory["id"].str());
  }
  CAPTURE(part, all.body);
  REQUIRE(ids.size() == 1);
  return ids.front();
}

// `fields` is the rest of the body, such as R"("action":"keep")".
inline Answer edit(const Served& user, const Texts& ids, const std::string& fields) {
  return user.ask("POST /api/edits",
                  R"({"memories":)" + json::Writer().list(ids).take() + ',' + fields + '}');
}

inline Answer undo(const Served& user, const Answer& step) {
  return user.ask("POST /api/undo", step["undo"].dump());
}

}  // namespace om::test
