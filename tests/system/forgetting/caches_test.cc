// Forgetting updates the caches in place, with the same result as a rebuild.
#include "tests/support/owner.h"

namespace om::test {
namespace {

// The names of an index's files start with a random number that changes with each rebuild.
std::string epoch_of(const Owner& owner, const std::string& table) {
  return list_directory(owner.store() / "local/index" / table).front().substr(0, 16);
}

}  // namespace

TEST_CASE("forgetting keeps the indexes and gives the same result as a rebuild") {
  const Owner owner;
  std::vector<Turn> turns;
  for (const char* text :
       {"I live in Oslo.", "I am vegan.", "I moved to Qzxvik and I'm allergic to sesame.", "I use Vim.",
        "I play the zvolna.", "Actually, forget that.", "I have a dog named Wrexy."}) {
    const Time time = days_ago(9) + std::chrono::minutes(turns.size());
    turns.push_back(
        {.id = "t" + std::to_string(turns.size()), .conversation = "a", .time = time, .user = text});
  }
  owner.learn(turns);
  owner.edit("pin " + owner.memory("sesame").id + " " + owner.memory("Wrexy").id);
  const Texts epochs{epoch_of(owner, "turns"), epoch_of(owner, "claims"), epoch_of(owner, "memories")};
  for (const std::string& id : {owner.memory("Qzxvik").id, std::string("t4"), owner.memory("Wrexy").id})
    owner.edit("forget --yes " + id);
  CHECK(Texts{epoch_of(owner, "turns"), epoch_of(owner, "claims"), epoch_of(owner, "memories")} == epochs);
  CHECK(owner.files_containing("zxvik") + owner.files_containing("volna") + owner.files_containing("rexy") ==
        "");
  CHECK(owner.turn_ids("") == Texts{"t5", "t3", "t1", "t0"});
  CHECK(owner.memory_texts() == Texts{"Is allergic to sesame.", "Is vegan.", "Lives in Oslo.", "Uses Vim."});
  const auto files = owner.files("cortex");
  owner.quietly("om-status --verify; om-dream --rebuild");
  CHECK(owner.files("cortex") == files);
}

TEST_CASE("forgetting a conversation also deletes the turns that it gained after the preview") {
  const Owner owner;
  owner.learn({told(9, "Plan the qzxvik party.", "party"), told(8, "Fix the roof.", "roof")});
  const std::string epoch = epoch_of(owner, "turns");
  Process forget = owner.start({"om-edit", "forget", "--conversation", "party"});
  forget.read_line();
  owner.store_turns({told(5, "Invite zvolna.", "party"), told(4, "Buy tiles.", "roof")});
  forget.write("y\n");
  CHECK(forget.finish().status == 0);
  CHECK(owner.files_containing("zxvik") + owner.files_containing("volna") == "");
  CHECK(owner.turn_ids("") == Texts{"turn-4", "turn-8"});
  CHECK(epoch_of(owner, "turns") == epoch);
}

TEST_CASE("the fullest version of a turn is shown however its versions are linked") {
  const Owner owner;
  std::vector<Turn> turns;
  for (const int at : {3, 7, 1, 8, 5, 0, 4, 2, 6}) {
    turns.push_back({.id = std::to_string(at),
                     .time = days_ago(1),
                     .user = "hello",
                     .assistant = std::string(at == 5 ? 20 : 1 + static_cast<std::size_t>(at), 'a'),
                     .aliases = {"link" + std::to_string(at), "link" + std::to_string(at + 1)}});
  }
  if (GENERATE(true, false)) {
    for (const Turn& turn : turns) owner.store_turns({turn});
  }
  owner.store_turns(turns);
  const auto files = owner.files("hippocampus");
  owner.store_turns(turns);
  CHECK(owner.files("hippocampus") == files);
  CHECK(owner.turn_ids("") == Texts{"5"});
  owner.edit("forget --yes 5");
  CHECK(owner.files_containing("hello").empty());
}

TEST_CASE("a turn that is lost when Syncthing replaces its file is recovered by the next dream") {
  const Owner owner;
  owner.write(".onememory/.stfolder/marker", "");
  owner.learn({{.id = "old", .time = days_ago(1), .user = "I live in Qzxvik."}});
  owner.store_turns({{.id = "new", .time = days_ago(1), .user = "I am vegan."}});
  // The other machine has forgotten the first turn, and has not seen the second.
  const Owner other;
  other.learn({{.id = "old", .time = days_ago(1), .user = "I live in Qzxvik."}});
  other.edit("forget --yes old");
  for (const auto& [name, text] : other.files("journal")) owner.write(owner.store() / name, text);
  replace_file(owner.store() / owner.files("hippocampus").begin()->first, "");
  owner.quietly("om-dream");
  CHECK(owner.turn_ids("") == Texts{"new"});
  CHECK(owner.files_containing("zxvik").empty());
}

TEST_CASE("a project that is typed into a memory's file is found however it is written") {
  const Owner owner;
  owner.write("code/shop/.git/HEAD", "");
  const std::string root = std::filesystem::canonical(owner.home() / "code/shop").string();
  owner.learn({told(9, "I prefer tea to coffee."), {.user = "fix the cart", .project = root}});
  const std::string typed = GENERATE("~/code/shop/", "$HOME/code/shop", "shop", "code/shop", "nowhere");
  const Path file = owner.file_of(owner.memory("tea"));
  std::string text = read_file(file);
  owner.write(file, text.insert(text.find("\"pinned\""), R"("project": ")" + typed + "\", "));
  const Result result = owner.run({"om-dream"});
  CHECK(contains(result.err, "does not match exactly one project") == (typed == "nowhere"));
  CHECK(owner.memory("tea").project == (typed == "nowhere" ? typed : root));
}

TEST_CASE("forget warns when the search piped into it stopped at its limit") {
  const Owner owner;
  std::vector<Turn> turns;
  for (int day = 1; day <= 15; ++day) turns.push_back(told(day, "a gift for Noor"));
  owner.learn(turns);
  const std::string pipe = "om-grep --json Noor | om-edit forget --yes -";
  CHECK_THAT(owner.shell(pipe).err, has("--limit 0"));
  owner.quietly(pipe);
  CHECK(owner.turn_ids("").empty());
}

}  // namespace om::test
