// Tests the ids and aliases that om-parse derives from the text of a prompt.
#include <fmt/core.h>

#include "tests/support/owner.h"

namespace om::test {
namespace {

constexpr const char* kImport = "om-parse chat.jsonl | om-score --quiet";

// Codex gives its prompts no ids.
void write_chat(const Owner& owner, std::string_view prompt, std::string_view reply = "That worked.") {
  const auto event = [](int second, std::string_view type, std::string_view text) {
    return fmt::format(
        R"({{"timestamp":"2026-02-21T07:37:{}Z","type":"event_msg","payload":{{"type":"{}","message":"{}"}}}})"
        "\n",
        second, type, text);
  };
  owner.write(
      "chat.jsonl",
      R"({"timestamp":"2026-02-21T07:37:10Z","type":"session_meta","payload":{"id":"01a2acfe-3db0-7af0-9774-939ac9b8b5d3"}})"
      "\n" +
          event(20, "user_message", "Deploy it.") + event(21, "agent_message", "What is the password?") +
          event(40, "user_message", prompt) + event(41, "agent_message", reply));
}

Texts ids_and_aliases_in(const Owner& owner) {
  Texts names;
  for (const Turn& turn : turns_in(owner.grep("--turns --json --limit 0"))) {
    names.push_back(turn.id);
    names.insert(names.end(), turn.aliases.begin(), turn.aliases.end());
  }
  return names;
}

}  // namespace

TEST_CASE("no id or alias depends on a password") {
  const std::string lead = GENERATE("", "log in as bob, password ", "my badge is ACME-");
  const auto names_with = [&](const std::string& password) {
    const Owner owner;
    owner.write(".onememory/config.json", R"({"redact":{"patterns":["ACME-\\w+"]}})");
    write_chat(owner, lead + password);
    owner.quietly(kImport);
    write_chat(owner, lead + password, "That worked. It is deployed.");
    owner.quietly(kImport);
    CHECK(owner.turn_ids("--limit 0").size() == 2);
    return ids_and_aliases_in(owner);
  };
  CHECK(names_with("heron42") == names_with("crane77"));
}

TEST_CASE("a turn stored or forgotten under an id derived from a password is still recognised") {
  const Owner owner;
  write_chat(owner, "heron42");
  // Store the turns unredacted, as a version that missed this password did.
  owner.quietly(
      "mkdir -p .onememory/hippocampus/2026-02-21 && om-parse chat.jsonl "
      ">.onememory/hippocampus/2026-02-21/0123456789ab.ndjson && om-dream");
  const Texts names = ids_and_aliases_in(owner);
  owner.quietly(kImport);
  CHECK(ids_and_aliases_in(owner) == names);
  CHECK_THAT(owner.files_containing("heron42"), !has("onememory"));

  owner.edit("forget --yes " + owner.turn_ids("worked").at(0));
  owner.quietly(kImport);
  CHECK(owner.turn_ids("--limit 0").size() == 1);
}

}  // namespace om::test
