// Facts that were forgotten, archived or retracted are not given to assistants automatically.
#include "tests/support/owner.h"

namespace om::test {
namespace {

std::string opening_of_session(const Owner& owner) {
  return owner.quietly("om-grep --hook", R"({"hook_event_name":"SessionStart","session_id":"s","cwd":"/"})");
}

void import(const Owner& owner, const std::string& text) {
  owner.quietly("om-score -q; om-dream", to_json(Memory{.text = text, .updated = now()}));
}

}  // namespace

TEST_CASE("a hidden fact does not return in other words") {
  const auto [fact, reworded] = GENERATE(
      table<std::string, std::string>({{"Lives in Lisbon.", "Is based in Lisbon, Portugal."},
                                       {"Is allergic to peanuts.", "Has a severe peanut allergy."},
                                       {"Has type 1 diabetes.", "Is diabetic."},
                                       {"Lives in New York.", "Is based in New York City, USA."},
                                       {"Is vegan.", "Is a strict vegan."},
                                       {"Works at Acme.", "Is employed by Acme Corp."},
                                       {"Prefers tabs over spaces.", "Likes tabs."},
                                       {"Has a daughter named Noor.", "Their daughter Noor is six."}}));
  const std::string command = GENERATE("archive ", "forget --yes ");
  const Owner owner;
  import(owner, fact);
  owner.edit(command + owner.memory(fact).id);
  import(owner, reworded);
  import(owner, fact);
  CHECK(owner.memory_texts().empty());
  owner.quietly("om-dream --rebuild");
  CHECK(owner.memory_texts().empty());
}

TEST_CASE("another fact with the same words is not hidden") {
  const auto [fact, other] =
      GENERATE(table<std::string, std::string>({{"Lives in Lisbon.", "Has a sister who lives in Lisbon."},
                                                {"Lives in Lisbon.", "Works in Lisbon."},
                                                {"Is allergic to peanuts.", "Is allergic to sesame."},
                                                {"Prefers tabs over spaces.", "Prefers spaces over tabs."},
                                                {"Uses Vim.", "Never uses Vim."},
                                                {"Uses Docker Compose.", "Uses Docker."},
                                                {"Lives in York.", "Lives in New York."},
                                                {"Lives in New York.", "Lives in York."},
                                                {"Uses React.", "Uses React Native."},
                                                {"Works at Apple.", "Works at Apple Bank."},
                                                {"Is an engineer.", "Is a data engineer."}}));
  const Owner owner;
  import(owner, fact);
  owner.edit(GENERATE("archive ", "forget --yes ") + owner.memory(fact).id);
  import(owner, other);
  CHECK(owner.memory_texts() == Texts{other});
}

TEST_CASE("an archiving suppresses other wordings in chats of any date until it is undone") {
  const Owner owner;
  owner.learn({told(9, "I live in Lisbon.")});
  const std::string id = owner.memory("Lisbon").id;
  owner.edit("archive " + id);
  owner.learn({told(GENERATE(20, 0), "I live in Lisbon, Portugal.")});
  CHECK(owner.memory_texts().empty());
  owner.edit("restore " + id);
  CHECK_THAT(join(owner.memory_texts(), " "), has("Lisbon"));
  const auto files = owner.files("cortex");
  owner.quietly("om-dream --rebuild");
  CHECK(owner.files("cortex") == files);
}

TEST_CASE("archiving one of two memories that say the same leaves the other") {
  const Owner owner;
  import(owner, "Is allergic to peanuts.");
  import(owner, "Has a peanut allergy.");
  owner.edit("archive " + owner.memory("allergic").id);
  owner.quietly("om-dream --rebuild");
  CHECK(owner.memory_texts() == Texts{"Has a peanut allergy."});
}

TEST_CASE("forgetting also deletes duplicate memories unless the user keeps them") {
  const bool keeps = GENERATE(false, true);
  const Owner owner;
  import(owner, "Is allergic to peanuts.");
  import(owner, "Has a peanut allergy.");
  owner.edit((keeps ? "forget --yes --mentions none " : "forget --yes ") + owner.memory("allergic").id);
  CHECK(owner.memories("--all").size() == (keeps ? 1 : 0));
  owner.quietly("om-dream --rebuild");
  CHECK(owner.memories("--all").size() == (keeps ? 1 : 0));
}

TEST_CASE("a correction to a longer name survives the removal of the wrong memory") {
  const Owner owner;
  owner.learn({told(9, "I live in York.")});
  const std::string wrong = owner.memory("York").id;
  owner.learn({told(8, "I live in New York.")});
  owner.edit(GENERATE("archive ", "forget --yes ") + wrong);
  owner.quietly("om-dream --rebuild");
  CHECK(owner.memory_texts() == Texts{"Lives in New York."});
  CHECK_THAT(join(owner.turn_ids(""), " "), has("turn-8"));
}

TEST_CASE("a fact that was deleted with its turn does not return from another source") {
  const Owner owner;
  Turn turn = told(9, "I have type 1 diabetes.", "a");
  turn.project = "/work/shop";
  owner.learn({turn, told(30, "How do I sharpen a chisel?", "tools")});
  owner.edit(std::string("forget --yes ") + GENERATE("turn-9", "--conversation a", "--project shop"));
  owner.learn({told(12, turn.user, "copy"), told(14, "I'm diabetic.", "older")});
  CHECK(owner.memory_texts().empty());
  CHECK_THAT(opening_of_session(owner), has("chisel") && !has("diabet"));
  owner.learn({{.user = turn.user}});
  CHECK(owner.memories().size() == 1);
}

TEST_CASE("retracting a memory restores the one that it had superseded") {
  const Owner owner;
  owner.learn({told(12, "I live in Rome."), told(9, "I live in Lisbon.", "a")});
  owner.learn({told(8, "I moved to Oslo.", "a")});
  owner.learn({told(7, GENERATE("Forget that.", "Forget that I live in Oslo."), "a")});
  CHECK(owner.memory_texts() == Texts{"Lives in Lisbon."});
  CHECK(owner.memory("Oslo").status == Status::kArchived);
  CHECK(owner.quietly("om-dream --rebuild --json").empty());
}

TEST_CASE("a dismissed suggestion does not return in other words") {
  const Owner owner;
  owner.quietly("om-score -q; om-dream",
                R"({"kind":"memory","text":"“I keep bees on the roof”","status":"suggested","by":"rules"})");
  owner.edit("archive " + owner.memory("bees").id);
  import(owner, "Has bees on their roof.");
  CHECK((owner.memories().empty() && owner.memories("--suggested").empty()));
}

TEST_CASE("a session's opening context omits prompts that state a hidden fact") {
  const Owner owner;
  owner.learn({told(30, "How do I sharpen a chisel?", "tools"), told(9, "I have type 1 diabetes.", "a"),
               told(7, "Plan a dinner, and keep in mind my diabetes.", "b")});
  REQUIRE_THAT(opening_of_session(owner), has("keep in mind my diabetes"));
  const std::string way = GENERATE("archive ", "forget --yes ", "forget --yes --mentions none ", "");
  if (way.empty()) {
    owner.learn({told(8, "Forget that.", "a")});
  } else {
    owner.edit(way + owner.memory("type 1").id);
  }
  owner.learn({told(12, "Is rice fine for a diabetic?", "imported later")});
  CHECK_THAT(opening_of_session(owner) + owner.grep("--context dinner"), has("chisel") && !has("diabet"));
}

TEST_CASE("a retracted statement is not quoted even if it made no memory") {
  const Owner owner;
  owner.learn({told(30, "How do I sharpen a chisel?", "tools"), told(9, "Qzxvik clinic called back", "a"),
               told(8, "Oh, forget that.", "a"), told(7, "Please forget my Zvolna trip.", "b")});
  CHECK_THAT(opening_of_session(owner), has("chisel") && !has("Qzxvik") && !has("Zvolna"));
}

TEST_CASE("an archived memory is removed from exported blocks") {
  const Owner owner;
  owner.quietly("om-edit add Keeps bees.; om-edit add Plays chess.; om-export --into AGENTS.md");
  owner.edit("archive " + owner.memory("bees").id);
  CHECK_THAT(read_file(owner.home() / "AGENTS.md"), has("chess") && !has("bees"));
}

TEST_CASE("chats that Codex imported from another agent are skipped") {
  const Owner owner;
  std::string rollout = R"({"type":"session_meta","payload":{"id":"a"}})";
  const auto add_turn = [&](const std::string& task, const std::string& prompt, const std::string& reply) {
    for (const std::string& event :
         {R"("task_started","turn_id":")" + task, R"("user_message","message":")" + prompt,
          R"("agent_message","message":")" + reply})
      rollout +=
          "\n"
          R"({"timestamp":"2026-03-02T08:00:00Z","type":"event_msg","payload":{"type":)" +
          event + "\"}}";
  };
  add_turn("external-import-turn-1", "I live in Qzxvik.", "<EXTERNAL SESSION IMPORTED>");
  owner.write(".codex/sessions/a.jsonl", rollout + '\n');
  owner.quietly("om-parse | om-score -q");
  add_turn("01a2acfe-3f14-70a0-b47a-35f24656e764", "Sort it by date.", "Sorted.");
  owner.write(".codex/sessions/a.jsonl", rollout + '\n');
  owner.quietly("om-parse | om-score -q");
  const std::vector<Turn> turns = turns_in(owner.grep("--turns --json"));
  REQUIRE(turns.size() == 1);
  CHECK((turns[0].user == "Sort it by date." && turns[0].assistant == "Sorted."));
}

TEST_CASE("forgetting a wrong memory brings back the one that it superseded") {
  const Owner owner;
  owner.learn({told(9, "I live in Rome."), told(8, "I moved to Oslo."), told(5, "I moved to Qzxvik.")});
  CHECK_THAT(owner.edit("forget --yes " + owner.memory("Qzxvik").id),
             has("become active again") && has("Oslo"));
  CHECK(owner.memory_texts() == Texts{"Lives in Oslo."});
  CHECK(owner.turn_ids("") == Texts{"turn-8", "turn-9"});
  CHECK(owner.memory("Rome").status == Status::kSuperseded);
  CHECK(owner.files_containing("zxvik").empty());
}

}  // namespace om::test
