// Semantic search with an in-process model, tested through the real tools.
#include <algorithm>

#include "tests/support/tiny_model.h"
#include "tests/support/user.h"

namespace om::test {
namespace {

Turn saying(const std::string& id, std::string text, int days = 3) {
  return {.id = id, .conversation = id, .time = days_ago(days), .user = std::move(text)};
}

Memory known(const std::string& id, std::string text, int days, Author by = Author::kRules) {
  return {.id = id, .text = std::move(text), .created = days_ago(days), .updated = days_ago(days), .by = by};
}

struct UserWithEmbeddings : User {
  UserWithEmbeddings() {
    write_topic_model(home() / "model");
    quietly("om-init --embeddings model");
  }

  void import_memories(const std::vector<Memory>& memories) const {
    std::string lines;
    for (const Memory& memory : memories) lines += to_json(memory) + '\n';
    quietly("om-score --quiet; om-dream", lines);
  }

  json::Document status() const { return json::Document(run({"om-status", "--json"}).out); }
  std::int64_t waiting() const { return status().root()["embeddings"]["waiting"].integer().value(); }

  Path turn_vectors() const {
    const Path folder = store() / "local/index/vectors";
    return folder / list_directory(folder).back();
  }
};

// Adds more turns than a search embeds on the fly.
std::vector<Turn> with_small_talk(std::vector<Turn> turns) {
  for (int n = 0; n < 300; ++n)
    turns.push_back(saying("talk" + std::to_string(n), "Tune the violin, please"));
  return turns;
}

}  // namespace

TEST_CASE("a query finds records that share no word with it only while embeddings are on") {
  const User user;
  const std::string config = "{\n  \"_note\": \"mine\"\n}\n";
  user.write(".onememory/config.json", config);
  user.learn({saying("diet", "I am vegetarian."), saying("dog", "I have a beagle.")});
  CHECK(user.grep("what should I cook").empty());

  write_topic_model(user.home() / "model");
  CHECK_THAT(user.quietly("om-init --embeddings model --dry-run"), has("Would turn"));
  CHECK(read_file(user.store() / "config.json") == config);
  CHECK_THAT(user.quietly("om-init --embeddings model"), has("Embeddings are on"));
  CHECK(user.memory_texts("what should I cook") == Texts{"Is vegetarian."});
  CHECK(user.turn_ids("what should I cook") == Texts{"diet"});
  CHECK(user.turn_ids("--since 1d what should I cook").empty());
  CHECK(user.grep("--profile other what should I cook").empty());
  CHECK(user.grep("which instrument").empty());
  CHECK_THAT(user.quietly("om-grep --hook", R"({"hook_event_name": "UserPromptSubmit", "session_id": "s",
                                               "prompt": "Suggest a dinner"})"),
             has("Is vegetarian.") && !has("beagle"));
  CHECK_THAT(user.quietly("om-mcp", R"({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": )"
                                    R"({"name": "search_memory", "arguments": {"query": "my pet"}}})"
                                    "\n"),
             has("beagle"));

  user.quietly("om-init --embeddings off");
  CHECK(user.grep("what should I cook").empty());
  CHECK(read_file(user.store() / "config.json") == config);
  CHECK_FALSE(stamp_of(user.store() / "local/index/vectors"));
  CHECK(user.files("local/models").empty());
}

TEST_CASE("an exact match of a one-word query ranks above similar turns") {
  const UserWithEmbeddings user;
  user.learn({saying("like", "The database schema of the database"),
              saying("exact", "My violin music stand and the dog are next to the postgres box")});
  CHECK(user.turn_ids("postgres") == Texts{"exact", "like"});
}

TEST_CASE("a search embeds the latest records and om-dream embeds the rest") {
  UserWithEmbeddings user;
  user.environment["ONEMEMORY_EMBEDDINGS_BACKGROUND"] = "false";
  user.store_turns(with_small_talk({saying("early", "Soak the lentils")}));
  user.store_turns({saying("late", "A recipe, please")});
  user.quietly("om-edit add 'Has a beagle.'");
  CHECK(user.memory_texts("my pet") == Texts{"Has a beagle."});
  CHECK(user.turn_ids("dinner") == Texts{"late"});
  CHECK(user.turn_ids("soak") == Texts{"early"});
  CHECK(user.waiting() == 303);
  user.quietly("om-dream");
  CHECK(user.waiting() == 0);
  CHECK(user.turn_ids("dinner").size() == 2);
}

TEST_CASE("a short answer is embedded together with the preceding question") {
  const UserWithEmbeddings user;
  user.learn(
      {{.id = "asks", .conversation = "c", .user = "Hello", .assistant = "I like music. Are you vegetarian?"},
       {.id = "answers", .conversation = "c", .user = "Yes, for years"}});
  CHECK(user.turn_ids("dinner") == Texts{"answers", "asks"});
  CHECK(user.turn_ids("violin") == Texts{"asks"});
}

TEST_CASE("damage to the vectors or the model is detected and om-dream repairs it") {
  const UserWithEmbeddings user;
  user.learn(with_small_talk({saying("food", "Soak the lentils")}));
  const auto flip = [&](const Path& file, std::size_t at) {
    std::string bytes = read_file(file);
    bytes[at] = static_cast<char>(~bytes[at]);
    replace_file(file, bytes);
  };
  const auto is_repaired = [&] {
    user.quietly("om-dream");
    return user.turn_ids("dinner") == Texts{"food"};
  };
  flip(user.turn_vectors(), 3);
  CHECK(user.turn_ids("dinner").empty());
  CHECK(is_repaired());
  replace_file(user.turn_vectors(), read_file(user.turn_vectors()).substr(0, 5000));
  CHECK(user.turn_ids("soak") == Texts{"food"});
  CHECK(is_repaired());

  flip(user.store() / "local/models" / list_directory(user.store() / "local/models").front(), 9);
  const Result search = user.run({"om-grep", "soak"});
  CHECK_THAT(search.out, has("lentils"));
  CHECK_THAT(search.err, has("the model is damaged; searching by words alone"));
  CHECK_THAT(user.run({"om-status"}).out, has("the model is damaged"));
  CHECK(is_repaired());
}

TEST_CASE("vectors of one model are not compared with those of another") {
  const UserWithEmbeddings user;
  user.learn(with_small_talk({saying("food", "Soak the lentils")}));
  write_topic_model(user.home() / "other", "other");
  const std::string other = "export ONEMEMORY_EMBEDDINGS_MODEL=$PWD/other; ";
  CHECK_THAT(user.shell(other + "om-grep dinner").err, has("searching by words alone"));
  CHECK_THAT(user.quietly(other + "om-dream; om-grep dinner"), has("lentils") && !has("violin"));
  const Result back = user.shell("om-grep dinner");
  CHECK(back.out.empty());
  CHECK_THAT(back.err, has("there are no vectors from this model yet"));
}

TEST_CASE("a model that cannot be installed leaves the config unchanged and word search working") {
  const User user;
  user.write("empty/README", "");
  CHECK_THAT(user.shell("om-init --embeddings empty").err, has("model.safetensors"));
  CHECK_THAT(user.shell("om-init --embeddings no-such-folder").err, has("neither a folder nor the name"));
  CHECK_FALSE(stamp_of(user.store() / "config.json"));

  user.write(".onememory/config.json", R"({"embeddings": {"model": "/no/such/folder"}})");
  user.store_turns({saying("diet", "I am vegetarian.")});
  const Result dream = user.run({"om-dream"});
  CHECK(dream.status == 0);
  CHECK_THAT(dream.err, has("found by their words alone"));
  CHECK_THAT(user.run({"om-grep", "vegetarian"}).out, has("Is vegetarian."));
}

TEST_CASE("om-dream resolves certain duplicates and conflicts and only reports doubtful ones") {
  const UserWithEmbeddings user;
  user.import_memories(
      {known("a1", "Has a dog named Rex.", 9), known("a2", "Their dog is called Rex.", 8),
       known("b1", "Rides a motorbike.", 9), known("b2", "No longer rides a motorcycle.", 8),
       known("c1", "Their mother lives in Cork.", 9), known("c2", "Their father lives in Cork.", 8),
       known("d1", "Is vegetarian.", 9, Author::kUser), known("d2", "Follows a vegetarian diet.", 8),
       known("e1", "Likes violin music.", 9, Author::kUser), known("e2", "Cannot stand violin music.", 8)});
  const Texts left{"Cannot stand violin music.",    "Is vegetarian.",           "Likes violin music.",
                   "No longer rides a motorcycle.", "Their dog is called Rex.", "Their father lives in Cork.",
                   "Their mother lives in Cork."};
  CHECK(user.memory_texts() == left);
  CHECK_THAT(user.quietly("om-dream --reflect"), has("may repeat \"Their mother lives in Cork.\"  [c2 c1]") &&
                                                     has("may contradict \"Likes violin music.\"") &&
                                                     !has("Rex"));

  const User other;
  other.copy(user.store() / "journal", ".onememory/journal");
  other.quietly("om-dream");
  CHECK(std::ranges::is_permutation(other.memories("--all"), user.memories("--all")));

  const auto journal = user.files("journal");
  user.quietly("om-dream --rebuild");
  CHECK(user.files("journal") == journal);
  user.quietly("om-edit restore a1; om-edit restore d2; om-dream --rebuild");
  CHECK(user.memory_texts().size() == left.size() + 2);
}

TEST_CASE("forgetting a memory also forgets its duplicate") {
  const UserWithEmbeddings user;
  user.import_memories({known("a1", "Commutes by bike.", 9), known("a2", "Commutes by bicycle.", 8)});
  CHECK(user.memory_texts("bike") == Texts{"Commutes by bicycle."});
  CHECK(user.shell("om-edit forget --yes a2").status == 0);
  CHECK(user.grep("--all bike").empty());
}

}  // namespace om::test
