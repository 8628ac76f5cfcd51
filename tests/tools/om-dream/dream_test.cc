#include <random>

#include "tests/support/user.h"

namespace om::test {
namespace {

Turn said(int days, const std::string& text, const std::string& conversation = "") {
  return {
      .id = "t" + std::to_string(days), .conversation = conversation, .time = days_ago(days), .user = text};
}

void edit_file(const User& user, const Memory& memory, const std::string& from, const std::string& to) {
  std::string text = read_file(user.file_of(memory));
  user.write(user.file_of(memory), text.replace(text.find(from), from.size(), to));
}

}  // namespace

TEST_CASE("a dream makes memories with their evidence and a second changes nothing") {
  const User user;
  user.learn({said(3, "Quick one. I live in Oslo, where can I buy skis?"), said(2, "what is 2+2")});
  const Memory memory = user.memories().at(0);
  CHECK(memory.text == "Lives in Oslo.");
  CHECK((memory.category == Category::kIdentity && memory.by == Author::kRules &&
         memory.entities == Texts{"Oslo"}));
  CHECK((memory.evidence.at(0).turn == "t3" && memory.evidence.at(0).quote == "I live in Oslo"));
  CHECK(memory.id == "588b8205a7e8");  // Journals refer to ids, so they may never change.
  CHECK_THAT(read_file(user.store() / "working-memory/default_user.md"), has("Lives in Oslo."));
  CHECK_THAT(user.files("dreamlog").begin()->second,
             has(memory.id) && has("matched turn t3") && !has("Oslo"));

  auto before = user.files();
  CHECK(user.quietly("om-dream").empty());
  auto after = user.files();
  CHECK(before.erase("local/log/om-dream.success") == after.erase("local/log/om-dream.success"));
  CHECK(after == before);
}

TEST_CASE("a dry run shows the changes and writes nothing") {
  const User user;
  user.store_turns({said(1, "I live in Oslo.")});
  const auto before = user.files();
  CHECK_THAT(user.quietly("om-dream --dry-run"), has("added") && has("Lives in Oslo."));
  CHECK(user.files() == before);
}

TEST_CASE("a restated fact gains evidence and a resent prompt does not") {
  const User user;
  user.learn({said(9, "I live in Oslo.", "a"), said(8, "I live in Oslo.", "a")});
  const Memory once = user.memories().at(0);
  CHECK(once.evidence.size() == 1);
  user.learn({said(5, "im based in Oslo btw", "b")});
  const auto twice = user.memories();
  REQUIRE(twice.size() == 1);
  CHECK((twice[0].evidence.size() == 2 && twice[0].confidence > once.confidence));
}

TEST_CASE("a changed fact supersedes the old one by the turns' own times") {
  const User user;
  user.learn({said(10, "I moved to Bergen."), said(9, "I'm allergic to sesame.")});
  user.learn({said(90, "I live in Oslo."), said(80, "I'm allergic to penicillin.")});
  CHECK(user.memory_texts() ==
        Texts{"Is allergic to penicillin.", "Is allergic to sesame.", "Lives in Bergen."});
  const Memory old = user.memories("--all oslo").back();
  CHECK((old.status == Status::kSuperseded && old.superseded_by == user.memories("bergen").at(0).id));

  user.quietly("om-score -q", R"({"kind":"memory","text":"Lives in Tromsø.","category":"identity"})");
  user.learn({said(2, "I live in Oslo.")});
  CHECK(user.memory_texts("lives") == Texts{"Lives in Oslo."});
  CHECK(user.memory_texts("lives --as-of 5d") == Texts{"Lives in Bergen."});
}

TEST_CASE("saying forget that archives the previous statement") {
  const User user;
  user.learn({said(3, "I live in Oslo.", "a"), said(2, "I'm allergic to sesame.", "a")});
  user.learn({said(1, "Actually, forget that.", "a")});
  CHECK(user.memory_texts() == Texts{"Lives in Oslo."});
  CHECK(user.memories("--all sesame").at(0).status == Status::kArchived);
}

TEST_CASE("any order of arrival gives the same result as a rebuild") {
  std::vector<Turn> turns{said(20, "I live in Oslo.", "a"),   said(19, "I'm allergic to sesame.", "a"),
                          said(18, "forget that", "a"),       said(15, "I moved to Bergen.", "b"),
                          said(12, "I use Vim.", "c"),        said(11, "I stopped using Vim.", "c"),
                          said(9, "I'm based in Oslo.", "d"), said(8, "requests fail with 401", "e"),
                          said(7, "that fixed it", "e")};
  Turn fuller = turns[7];
  fuller.assistant = "Tokens last 15 minutes by default. Pass a refresh token too.";
  turns.push_back(fuller);
  turns.push_back(
      {.id = "copy", .source = "wire", .time = days_ago(9), .user = "I'm based in Oslo.", .aliases = {"m"}});
  turns[6].aliases = {"m"};

  const User all_at_once;
  all_at_once.learn(turns);
  CHECK_THAT(join(all_at_once.memory_texts(), "|"),
             has("15 minutes") && has("Oslo") && !has("Vim") && !has("sesame"));
  std::mt19937 random(GENERATE(1U, 2U));
  std::ranges::shuffle(turns, random);
  const User user;
  for (std::size_t at = 0; at + 1 < turns.size(); at += 2) user.learn({turns[at], turns[at + 1]});
  user.learn({turns.back()});
  CHECK(user.files("cortex") == all_at_once.files("cortex"));
  CHECK(user.quietly("om-dream --rebuild --json").empty());
}

TEST_CASE("deleting cortex and the index costs only time") {
  const User user;
  user.learn({said(3, "I live in Oslo."), said(2, "I'm allergic to sesame.")});
  user.quietly("om-score -q", R"({"kind":"memory","text":"Keeps bees.","by":"assistant"})");
  const auto before = user.files("cortex");
  for (const std::string gone : {"cortex local/index", "cortex", "cortex/*", "local"}) {
    user.quietly("cd .onememory; rm -r " + gone + "; om-dream");
    CHECK(user.files("cortex") == before);
  }
  // A new memory recreates one folder before the next dream.
  user.quietly("rm -r .onememory/cortex; om-score -q; om-dream",
               R"({"kind":"memory","text":"Is tall.","category":"identity"})");
  CHECK(user.memories().size() == 4);
}

TEST_CASE("hand edits to a memory's file survive a rebuild") {
  const User user;
  user.learn({said(30, "I live in Oslo."), said(29, "I'm allergic to sesame."), said(28, "I am vegan.")});
  edit_file(user, user.memories("oslo").at(0), "Lives in Oslo.", "Lives in Oslo, by the fjord.");
  edit_file(user, user.memories("vegan").at(0), R"("pinned": false)", R"("pinned": true)");
  remove_file(user.file_of(user.memories("sesame").at(0)));
  CHECK(user.memory_texts("oslo") == Texts{"Lives in Oslo, by the fjord."});

  user.quietly("om-dream");
  user.learn(
      {{.user = "I moved to Bergen."}, {.user = "I am pescatarian."}, {.user = "I'm allergic to sesame!"}});
  user.quietly("rm -r .onememory/cortex; om-dream --rebuild");
  CHECK(user.memory_texts() ==
        Texts{"Is pescatarian.", "Is vegan.", "Lives in Bergen.", "Lives in Oslo, by the fjord."});
  CHECK(user.memories("fjord").at(0).by == Author::kUser);
  CHECK(user.memories("--all sesame").at(0).status == Status::kArchived);
}

TEST_CASE("a broken memory file is reported and never overwritten") {
  const User user;
  user.learn({said(9, "I live in Oslo.")});
  const Path file = user.file_of(user.memories().at(0));
  const std::string sound = read_file(file);
  const std::string broken = sound.substr(0, 60) + " and an edit";
  user.write(file, broken);
  const Path earlier_version =
      user.write(user.store() / "cortex/knowledge/ab.json", R"({"id":"ab","content":"x"})");
  user.store_turns({said(5, "im based in Oslo"), said(4, "I am vegan.")});
  const Result result = user.run({"om-dream", "--rebuild"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, has(file.string() + ":") && has("fix the file") && !has("ab.json"));
  CHECK((read_file(file) == broken && stamp_of(earlier_version)));
  CHECK(user.memory_texts() == Texts{"Is vegan."});

  user.write(file, sound);
  user.quietly("om-dream");
  CHECK(user.memories("oslo").at(0).evidence.size() == 2);
}

TEST_CASE("lines added by a sync or removed by hand take effect at the next dream") {
  const User user;
  const User other;
  user.learn({said(9, "I live in Oslo.")});
  other.learn({said(9, "I live in Oslo."), said(8, "I am vegan.")});
  user.copy(other.store() / "hippocampus", ".onememory/hippocampus");
  user.quietly("om-dream");
  CHECK(user.files("cortex") == other.files("cortex"));
  user.quietly("for f in .onememory/hippocampus/*/*; do grep -v Oslo $f >kept; mv kept $f; done; om-dream");
  CHECK(user.memory_texts("--all") == Texts{"Is vegan."});
}

TEST_CASE("memories that are printed and imported into another store are unchanged") {
  const User user;
  const User other;
  user.learn({said(90, "I live in Oslo."), said(9, "I moved to Bergen."), said(8, "im based in Bergen")});
  const std::string exported = user.grep("--memories --all --json");
  other.quietly("om-score -q; om-dream", exported);
  const auto journal = other.files("journal");
  other.quietly("om-score -q; om-dream", exported);
  CHECK(other.files("cortex") == user.files("cortex"));
  CHECK(other.files("journal") == journal);
}

TEST_CASE("an unused memory fades and recall keeps it") {
  const User user;
  user.learn({said(2000, "I live in Oslo."), said(1999, "I prefer window seats."),
              said(400, "I'm learning Welsh."), said(401, "I'm learning SQL.")});
  CHECK(user.memory_texts() == Texts{"Is learning SQL.", "Is learning Welsh.", "Lives in Oslo."});
  CHECK(user.memories("--all window").at(0).status == Status::kArchived);
  CHECK(user.turn_ids("window") == Texts{"t1999"});

  user.grep("welsh");
  user.quietly("om-dream; rm -r .onememory/local");
  user.write(".onememory/config.json", R"({"fade_days":{"learning":100}})");
  CHECK(user.memory_texts() == Texts{"Is learning Welsh.", "Lives in Oslo."});
}

TEST_CASE("reflection counts what recurs and names its turns") {
  const User user;
  CHECK(user.quietly("om-dream --reflect --json").empty());
  Turn failed = said(1, "ship the invoices page", "d");
  failed.commands = {{"make deploy", true}};
  user.store_turns({said(9, "ECONNREFUSED when the invoices load", "a"),
                    said(8, "no, use pnpm, not npm", "a"), said(5, "invoices give ECONNREFUSED again", "b"),
                    said(4, "use pnpm instead of yarn", "c"), failed});
  CHECK_THAT(user.quietly("om-dream --reflect"),
             !has("topic") && !has("was used") &&
                 has("ECONNREFUSED came up in 2 turns of 2 conversations: “invoices give ECONNREFUSED again” "
                     " [t5 t9]") &&
                 has("Corrected in 2 turns of 2 conversations: “use pnpm instead of yarn”") &&
                 has("on a failed command: make deploy") && has("Pick up: make deploy"));
}

}  // namespace om::test
