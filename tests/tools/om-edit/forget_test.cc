#include <csignal>
#include <thread>

#include "common/base/os/lock.h"
#include "tests/support/owner.h"

namespace om::test {
namespace {

// The index stores only the part of a word that differs from the previous word, so the first letter may be
// missing.
constexpr std::string_view kTrace = "zxvik";

std::vector<Turn> life_in_qzxvik() {
  std::vector<Turn> turns{told(9, "I live in Qzxvik and I'm allergic to sesame.", "a"),
                          told(8, "I am vegan.", "a"), told(7, "where can I buy skis?", "b")};
  turns[0].aliases = {"reply-9"};
  turns[2].assistant = "As you live in Qzxvik, try the harbour.";
  return turns;
}

}  // namespace

TEST_CASE("a forgotten fact is in no byte of the store or its exports") {
  const Owner owner;
  std::vector<Turn> turns = life_in_qzxvik();
  owner.learn(turns);
  turns[0].assistant = "Qzxvik is lovely.";
  owner.learn({turns[0]});
  const std::string id = owner.memory("Qzxvik").id;
  const std::string line = to_json(turns_in(owner.grep("--turns --json lovely")).at(0));
  owner.edit("pin " + id + " " + owner.memory("sesame").id);
  owner.edit("set " + id + " 'Lives in Qzxvik, by the sea.'");
  owner.quietly(
      "om-dream; om-export; om-export --format json -q; om-export --format instructions -q;"
      "om-export -o notes; om-export --into AGENTS.md");
  const Path day = owner.store() / "hippocampus" / format_date(days_ago(9));
  const std::string spooled = line + "\n{\"user\":\"stays\"}\n";
  const Path spool = owner.write(".onememory/local/spool/1.ndjson", spooled);
  owner.write(day / "other.ndjson.torn", line.substr(0, line.find("allergic")) + '\n');
  owner.write(day / ".other.ndjson.12-0.tmp", line);
  owner.write(owner.file_of(owner.memory("Qzxvik")).string() + "~", "Lives in Qzxvik");
  owner.write(".onememory/export/old/identity.md", read_file(owner.store() / "export/identity.md"));
  CHECK_THAT(owner.files_containing(kTrace), has("index/turns") && has("index/claims") &&
                                                 has("index/memories") && has("journal") &&
                                                 has("working-memory") && has("notes/") && has("AGENTS.md"));

  CHECK_THAT(owner.edit("forget --yes " + id),
             has("turn-9") && has("turn-7") && has("Forgot 1 memory and 2 turns"));
  CHECK(owner.files_containing(kTrace).empty());
  CHECK(owner.turn_ids("") == Texts{"turn-8"});
  CHECK(owner.memory_texts("--all") == Texts{"Is allergic to sesame.", "Is vegan."});
  CHECK_THAT(owner.files_containing("sesame"),
             has("notes/identity.md") && has("AGENTS.md") && has("memories.ndjson"));
  CHECK((read_file(spool).size() == spooled.size() && trim(read_file(spool)) == R"({"user":"stays"})"));
}

TEST_CASE("other memories from a forgotten turn lose only their quote") {
  const Owner owner;
  owner.learn({told(20, "I use Vim."), told(9,
                                            "btw I live in Qzxvik and I'm allergic to sesame. also I stopped "
                                            "using Vim, and I'm vegan. any dinner ideas?")});
  owner.edit("archive " + owner.memory("vegan").id);
  const Memory before = owner.memory("sesame");
  owner.edit("forget --yes " + owner.memory("Qzxvik").id);
  owner.quietly("rm -r .onememory/cortex .onememory/local; om-dream --rebuild");
  Memory expected = before;
  expected.evidence = {{.source = "pipe", .time = days_ago(9)}};
  CHECK(owner.memories() == std::vector{expected});
  CHECK(owner.memory_texts("--all") == Texts{"Is allergic to sesame.", "Is vegan.", "Uses Vim."});
  CHECK(owner.files_containing(kTrace).empty());
}

TEST_CASE("reading the same turns and export again brings nothing back") {
  const Owner owner;
  std::vector<Turn> turns = life_in_qzxvik();
  owner.learn(turns);
  const std::string exported = owner.quietly("om-export --format json");
  const std::string id = owner.memory("Qzxvik").id;
  owner.edit("forget --yes " + id);

  turns.push_back({.id = "copy", .source = "wire", .user = turns[0].user, .aliases = {"reply-9"}});
  owner.learn(turns);
  CHECK_THAT(owner.quietly("om-score; om-dream --rebuild", exported), has("sesame") && !has("Qzxvik"));
  owner.quietly("om-score -q",
                R"({"kind":"memory","id":"m7","text":"User lives in Qzxvik","updated":"2999-01-01"})");
  CHECK(owner.files_containing(kTrace).empty());
  CHECK(owner.memory("sesame").evidence.size() == 1);
  CHECK(owner.run({"om-edit", "forget", id, "--yes"}).status == 0);

  // Saying it again in a new turn does store it.
  if (GENERATE(true, false)) {
    owner.learn({{.user = "I live in Qzxvik."}});
  } else {
    owner.edit("add Lives in Qzxvik.");
  }
  CHECK(owner.memory_texts("qzxvik") == Texts{"Lives in Qzxvik."});
}

TEST_CASE("a transcript that is read again stays forgotten") {
  const Owner owner;
  const std::string read =
      "om-parse '" + (source_directory() / "examples/home").string() + "' | om-score -q; om-dream";
  owner.quietly(read);
  const std::size_t turns = owner.turn_ids("--limit 0").size();
  owner.edit("forget --yes " + owner.memory("short answers").id);
  owner.quietly("rm -r .onememory/local; " + read);
  CHECK(owner.files_containing("summaries").empty());
  CHECK(owner.turn_ids("--limit 0").size() == turns - 1);
}

TEST_CASE("a tombstone reaches another device and also covers lines synced back from there") {
  const Owner here;
  const Owner there;
  here.learn(life_in_qzxvik());
  there.pull(here);
  there.learn({told(5, "I prefer window seats.")});
  const std::string id = here.memory("Qzxvik").id;
  here.edit("forget --yes " + id);
  there.edit("set " + id + " 'Lives in Qzxvik, by the sea.'");
  there.quietly("om-export");

  here.pull(there);
  there.pull(here);
  for (const Owner* device : {&here, &there}) {
    CHECK_FALSE(device->files_containing(kTrace).empty());
    CHECK_THAT(device->grep("--all --json --limit 0"), has("sesame") && !has("Qzxvik"));
    device->quietly("om-dream");
    CHECK(device->files_containing(kTrace).empty());
  }
  CHECK(here.files("cortex") == there.files("cortex"));
  CHECK(here.memory_texts() == Texts{"Is allergic to sesame.", "Is vegan.", "Prefers window seats."});
}

TEST_CASE("an interrupted forget takes effect once its tombstone is written and the next dream finishes it") {
  const Owner owner;
  owner.learn(life_in_qzxvik());
  owner.quietly("om-export");
  const std::string id = owner.memory("Qzxvik").id;
  {
    const Lock no_dream = Lock::acquire(owner.store() / "local/locks/dream");
    Process forgetting = owner.start({"om-edit", "forget", "--yes", id});
    for (int tries = 0; tries < 6000 && owner.files_containing("\"tombstone\"").empty(); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    forgetting.signal(SIGKILL);
    REQUIRE(forgetting.finish().status == 128 + SIGKILL);
  }
  CHECK_THAT(owner.files_containing(kTrace), has("hippocampus") && has("cortex"));
  CHECK_THAT(owner.grep("--all --json --limit 0") + owner.grep("--context"), has("sesame") && !has("Qzxvik"));
  owner.quietly("om-dream");
  CHECK(owner.files_containing(kTrace).empty());
  CHECK(owner.memory_texts("--all") == Texts{"Is allergic to sesame.", "Is vegan."});
}

TEST_CASE("forget shows what will be deleted and asks and offers the mentions") {
  const Owner owner;
  owner.learn(life_in_qzxvik());
  owner.store_turns({told(3, "write a poem on Qzxvik"), told(2, "how long do bees live?")});
  const std::string id = owner.memory("Qzxvik").id;
  const auto before = owner.files();
  CHECK_THAT(owner.edit("forget --dry-run " + id), has("Lives in Qzxvik.") && has("turn-9") &&
                                                       has("turn-7") && has("turn-3") &&
                                                       has("without their quotes") && !has("turn-2"));
  CHECK(owner.run({"om-edit", "forget", id}, "n\n").status == 1);
  CHECK(owner.files() == before);

  const auto [answers, left] =
      GENERATE(table<std::string, Texts>({{"y\n", {"turn-2", "turn-3", "turn-8"}},
                                          {"k\ny\n", {"turn-2", "turn-3", "turn-7", "turn-8"}},
                                          {"a\ny\n", {"turn-2", "turn-8"}}}));
  CHECK(owner.run({"om-edit", "forget", id}, answers).status == 0);
  CHECK(owner.turn_ids("") == left);
}

TEST_CASE("forgetting a memory deletes every turn that stated it") {
  const Owner owner;
  owner.learn({told(9, "I live in Qzxvik.", "a"), told(8, "I live in Qzxvik.", "a"),
               told(5, "I moved to Bergen."), told(4, "I am vegan.")});
  owner.edit("forget --yes --mentions none " + owner.memory("Qzxvik").id);
  CHECK(owner.memory_texts("--all") == Texts{"Is vegan.", "Lives in Bergen."});
  CHECK(owner.files_containing(kTrace).empty());
}

TEST_CASE("forgetting a fix that the user confirmed deletes the reply that contained it") {
  const Owner owner;
  std::vector<Turn> turns{told(8, "uploads fail with 413", "a"), told(7, "that fixed it", "a")};
  turns[0].assistant = "The cause is the qzxvik proxy, which caps bodies. Raise the cap to 20 MB.";
  owner.learn(turns);
  owner.edit("forget --yes --mentions none " + owner.memory("caps bodies").id);
  CHECK(owner.files_containing(kTrace).empty());
}

TEST_CASE("the turn after a forgotten turn does not use the one before it as context") {
  const Owner owner;
  owner.learn({told(9, "I am vegan.", "a"), told(8, "I live in Qzxvik.", "a"),
               told(7, "Actually, forget that.", "a")});
  owner.edit("forget --yes turn-8");
  CHECK(owner.memory_texts() == Texts{"Is vegan."});
  CHECK(owner.files_containing(kTrace).empty());
}

TEST_CASE("forgetting a conversation deletes memories with no other evidence and rejects its earlier turns") {
  const Owner owner;
  owner.learn({told(9, "I live in Qzxvik.", "chat-a"), told(8, "I am vegan.", "chat-a"),
               told(5, "I am vegan!", "chat-b")});
  owner.edit(GENERATE("forget --yes --conversation chat-a", "forget --yes --conversation turn-8"));
  owner.learn(
      {told(10, "hello from Qzxvik", "chat-a"), {.id = "later", .conversation = "chat-a", .user = "thanks"}});
  CHECK(owner.files_containing(kTrace).empty());
  CHECK(owner.turn_ids("") == Texts{"later", "turn-5"});
  CHECK(owner.memory("vegan").evidence.size() == 1);
}

TEST_CASE("forgetting a project covers all its paths but not another project with the same name") {
  const Owner owner;
  const auto in = [](Turn turn, const char* project, const char* repo) {
    turn.project = project;
    turn.repo = repo;
    if (turn.project == "/b/store") turn.profile = "work";
    return turn;
  };
  owner.learn({in(told(9, "We use qzxvik here, never npm."), "/a/shop", "example.org/shop"),
               in(told(8, "fix the qzxvik build"), "/b/store", "example.org/shop"),
               in(told(7, "We use pnpm here, never npm."), "/c/shop", "")});
  owner.quietly("om-score -q", R"({"kind":"memory","text":"Qzxvik needs a key.","project":"/a/shop"})");
  CHECK_THAT(owner.shell("om-edit forget --yes --project shop").err, has("2 projects") && has("/c/shop"));
  owner.edit("forget --yes --project /a/shop/");
  CHECK(owner.files_containing(kTrace).empty());
  CHECK(owner.turn_ids("") == Texts{"turn-7"});
  CHECK(owner.memories("--all").size() == 1);
}

TEST_CASE("all that a search finds can be piped into forget") {
  const Owner owner;
  owner.learn(life_in_qzxvik());
  CHECK_THAT(owner.shell("om-grep --json qzxvik | om-edit forget -").err, has("--yes"));
  owner.quietly("om-grep --json qzxvik | om-edit forget --yes -");
  CHECK(owner.memory_texts() == Texts{"Is allergic to sesame.", "Is vegan."});
  CHECK(owner.files_containing(kTrace).empty());
}

TEST_CASE("only statements about the user count as restating a fact and other mentions are offered") {
  const Owner owner;
  const auto replied = [](int days, const std::string& reply) {
    Turn turn = told(days, "any tips?");
    turn.assistant = reply;
    return turn;
  };
  const std::vector<Turn> others{told(29, "My sister lives in Lisbon. She is a vet."),
                                 told(28, "Write a story about a cat that lives in Lisbon"),
                                 told(27, "Fix the tabs and spaces in this Makefile"),
                                 told(26, "Fix my tabs and spaces"),
                                 told(25, "Pretend that you live in Lisbon"),
                                 told(24, "What do I cook for my vegan friend?"),
                                 replied(23, "Your sister lives in Lisbon, so ask her."),
                                 replied(22, "If you live in Lisbon, take the tram."),
                                 replied(21, "That is up to you. Living in Lisbon is dear.")};
  owner.store_turns(others);
  owner.store_turns({told(9, "what to wear, given that I still live in rainy Lisbon?"),
                     replied(8, "You prefer tabs over spaces, so I kept them."),
                     replied(7, "As you're vegan, try tofu.")});
  std::string ids;
  for (const std::string text : {"Lives in Lisbon.", "Prefers tabs over spaces.", "Is vegan."})
    ids += " " + memories_in(owner.edit("add --json " + text)).at(0).id;
  CHECK(turns_in(owner.edit("forget --dry-run --json" + ids + " | grep '\"kind\":\"turn\".*\"mention\"'"))
            .size() == others.size());
  owner.edit("forget --yes" + ids);
  CHECK(owner.turn_ids("--limit 0") == Texts{"turn-21", "turn-22", "turn-23", "turn-24", "turn-25", "turn-26",
                                             "turn-27", "turn-28", "turn-29"});
}

TEST_CASE("earlier wordings and unknown fields and other profiles are offered") {
  const Owner owner;
  owner.edit("add Carries an EpiPen, being allergic to qzxvik.");
  owner.edit("set " + owner.memory("EpiPen").id + " Carries an EpiPen.");
  owner.edit("add Is allergic to qzxvik.");
  owner.edit("add Is allergic to qzxvik. --profile work");
  owner.quietly("om-score -q", R"({"id":"noted","user":"hello","notes":[{"on":"food:\nqzxvik"}]})");
  const std::string id = owner.memory("qzxvik").id;
  const std::string shown = owner.edit("forget --dry-run " + id);
  CHECK_THAT(shown.substr(shown.find("These may mention")),
             has("[once: ") && has("noted") && has("[profile work]"));
  CHECK_THAT(owner.edit("forget --dry-run --profile default_user " + id), has("noted") && !has("[profile"));
  owner.edit("forget --yes --mentions all " + id);
  CHECK(owner.files_containing(kTrace).empty());
}

TEST_CASE("copies of the memories' files are cleaned under any name and in any folder") {
  const Owner owner;
  owner.learn({told(9, "I live in Qzxvik and I'm allergic to sesame.")});
  const Memory memory = owner.memory("Qzxvik");
  const Path cortex = owner.store() / "cortex";
  const std::string text = read_file(owner.file_of(memory));
  for (const std::string& name : Texts{"identity/" + memory.id + " copy.json", "old/" + memory.id + ".json",
                                       "identity/home.json", "old/older/home.txt"})
    owner.write(cortex / name, text);
  const Path other = owner.write(cortex / "old/food.json", read_file(owner.file_of(owner.memory("sesame"))));
  const Path own = owner.write(cortex / "old/notes.txt", "mine");
  CHECK(owner.run({"om-edit", "forget", "--yes", memory.id}).status == 0);
  CHECK(owner.files_containing(kTrace).empty());
  CHECK_THAT(read_file(other), has("sesame"));
  CHECK(read_file(own) == "mine");
}

}  // namespace om::test
