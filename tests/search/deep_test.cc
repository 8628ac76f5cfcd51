// Deep search, tested through the real tools with toy models.
#include <algorithm>
#include <set>

#include "common/base/util/utf8.h"
#include "common/search/vectors/passages.h"
#include "common/search/vectors/vector_search.h"
#include "tests/support/served.h"
#include "tests/support/tiny_model.h"

namespace om::test {
namespace {

// Writes a reranker whose logit is about 5 for a text with the word "solved", and -11 for any other. Its
// attention is uniform, and carries that word's third dimension to the classifier.
void write_reranker_of_solutions(const Path& folder) {
  constexpr std::size_t kWidth = 32;
  constexpr std::size_t kSignal = 2;
  Arrays arrays =
      write_cross_encoder(folder, {"solved"}, {.width = kWidth, .wide = 64, .heads = 2, .layers = 1});
  for (auto& [name, array] : arrays)
    std::ranges::fill(array.values, name.ends_with("LayerNorm.weight") ? 1.0F : 0.0F);
  Numbers& words = arrays["bert.embeddings.word_embeddings.weight"].values;
  for (std::size_t token = 0; token <= kFirstPiece; ++token) {
    const std::size_t at = token * kWidth + (token == kFirstPiece ? kSignal : 0);
    words[at] = 1;
    words[at + 1] = -1;
  }
  const auto pass_signal = [&](const std::string& layer, float gain) {
    arrays[layer + ".weight"].values[kSignal * kWidth + kSignal] = gain;
  };
  pass_signal("bert.encoder.layer.0.attention.self.value", 1000);
  pass_signal("bert.encoder.layer.0.attention.output.dense", 1);
  pass_signal("bert.pooler.dense", 1);
  arrays["classifier.weight"].values[kSignal] = 16;
  arrays["classifier.bias"].values[0] = -11;
  replace_file(folder / "model.safetensors", safetensors_file(arrays));
}

struct UserWithReranker : Served {
  UserWithReranker() {
    write_topic_model(home() / "model");
    write_reranker_of_solutions(home() / "reranker");
    quietly("om-init --embeddings model --reranker reranker");
  }

  std::string ask_mcp(const std::string& arguments) const {
    return quietly("om-mcp", R"({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": )"
                             R"({"name": "search_memory", "arguments": )" +
                                 arguments + "}}\n");
  }
};

Turn chat(const std::string& id, std::string user, std::string assistant = "", int days = 30) {
  return {.id = id,
          .conversation = id,
          .time = days_ago(days),
          .user = std::move(user),
          .assistant = std::move(assistant)};
}

std::vector<Turn> mention_and_solution() {
  return {chat("mention", "The printer jams, that printer jams all day"),
          chat("solution", "It jams on thick paper, the printer", "That is solved by the rear tray")};
}

std::string steps(int sentences) {
  std::string text;
  for (int n = 0; n < sentences; ++n)
    text += "Step " + std::to_string(n) + " went much like the others did. ";
  return text;
}

}  // namespace

TEST_CASE("the reranker orders the hits of --deep and search_memory, and no others") {
  const UserWithReranker user;
  user.learn(mention_and_solution());
  CHECK(user.turn_ids("jams printer") == Texts{"mention", "solution"});
  CHECK(user.turn_ids("--deep jams printer") == Texts{"solution", "mention"});
  CHECK(user.turn_ids("--deep --limit 1 jams printer") == Texts{"solution"});
  CHECK_THAT(user.ask_mcp(R"({"query": "jams printer", "limit": 1})"), has("rear tray"));
  CHECK_THAT(user.quietly("ONEMEMORY_SEARCH_DEEP=true om-grep --limit 1 jams printer"), has("rear tray"));
  const std::string context = user.grep("--context jams printer");
  CHECK(context.find("all day") < context.find("rear tray"));
  CHECK_THAT(user.run({"om-grep", "--deep", "--handoff"}).err, has("--deep applies only to a search"));
}

TEST_CASE("the REST search is deep unless it is told not to be") {
  UserWithReranker user;
  user.learn(mention_and_solution());
  user.serve();
  const auto ids = [&](const std::string& more) {
    return user.ask("GET /api/search?q=jams+printer&kind=turn" + more).each("results", "id");
  };
  CHECK(ids("") == Texts{"solution", "mention"});
  CHECK(ids("&offset=1") == Texts{"mention"});
  CHECK(ids("&deep=false") == Texts{"mention", "solution"});
  user.quietly("om-init --embeddings model --reranker off");
  CHECK(ids("") == Texts{"mention", "solution"});
}

TEST_CASE("a long turn is found and shown by its best passage") {
  const UserWithReranker user;
  user.learn({chat("long", "Plan my week",
                   "Tune the violin. " + steps(200) + "Soak the lentils overnight. " + steps(200)),
              chat("pasted", steps(100) + "Our beagle ran off. " + steps(100), "Noted")});
  CHECK(user.turn_ids("--deep dinner") == Texts{"long"});
  CHECK_THAT(user.grep("--deep dinner"), has("Plan my week") && has("Soak the lentils overnight."));
  CHECK_THAT(user.ask_mcp(R"({"query": "pet"})"), has("Our beagle ran off."));
}

TEST_CASE("the reranker reads more of a long turn than its start") {
  const UserWithReranker user;
  user.learn(
      {mention_and_solution().front(),
       chat("long", "The printer jams", steps(60) + "The printer is solved by the rear tray. " + steps(60))});
  CHECK(user.turn_ids("--deep jams printer") == Texts{"long", "mention"});
  CHECK_THAT(user.grep("--deep jams printer"), has("rear tray"));
}

TEST_CASE("an identifier or an error message beats what the reranker prefers") {
  const UserWithReranker user;
  user.learn({chat("name", "Rename max_pool_size"), chat("error", "It says: pool is at max size"),
              chat("vague", "Max size of the pool", "Solved")});
  CHECK(user.turn_ids("--deep size max pool").front() == "vague");
  CHECK(user.turn_ids("--deep max_pool_size").front() == "name");
  CHECK(user.turn_ids("--deep where is max_pool_size set").front() == "name");
  CHECK(user.turn_ids("--deep pool is at max size").front() == "error");
}

TEST_CASE("an earlier prompt that asks the same does not beat the answer") {
  const UserWithReranker user;
  user.learn({chat("asked", "remind me of the printer tray"),
              chat("answer", "The printer tray, to remind you", "Solved")});
  CHECK(user.turn_ids("--deep remind me of the printer tray").front() == "answer");
}

TEST_CASE("a dream that a hook waits for leaves a long turn to a later run") {
  const User user;
  write_bert(user.home() / "model", {"printer"}, {.width = 32, .wide = 64, .heads = 2, .layers = 1});
  user.write(".onememory/config.json", R"({"embeddings": {"background": false}})");
  user.quietly("om-init --embeddings model --reranker off");
  user.quietly("om-score --quiet", to_json(chat("long", "The printer jams", steps(500))) + '\n');
  const auto waiting = [&] {
    return json::Document(user.run({"om-status", "--json"}).out).root()["embeddings"]["waiting"].integer();
  };
  user.quietly("om-dream --no-model");
  CHECK(waiting() == 1);
  user.quietly("om-dream");
  CHECK(waiting() == 0);
}

TEST_CASE("a query counts as English if most of its characters are") {
  CHECK(vectors::is_in_latin_script("the café in 東京"));
  CHECK_FALSE(vectors::is_in_latin_script("билет на поезд"));
}

TEST_CASE("a deep search obeys filters, phrases, dates and forgetting") {
  const UserWithReranker user;
  std::vector<Turn> turns{chat("new", "The printer jams, solved", "", 1),
                          chat("other", "The printer jams badly, solved")};
  turns.back().project = "/work/shop";
  for (int n = 0; n < 150; ++n)
    turns.push_back(
        chat("t" + std::to_string(n), "Printer, printer jams, jams, solved " + std::to_string(n)));
  user.learn(turns);
  CHECK(user.turn_ids("--deep --project shop printer") == Texts{"other"});
  CHECK(user.turn_ids("--deep --since 3d printer") == Texts{"new"});
  CHECK(user.turn_ids("--deep -e badly printer") == Texts{"other"});
  CHECK(user.turn_ids("--deep '\"jams badly\" printer'") == Texts{"other"});
  CHECK(user.turn_ids("--deep printer in the last 3 days").front() == "new");
  CHECK(user.grep("--deep --profile work printer").empty());
  CHECK(user.grep("--deep which instrument").empty());
  user.quietly("om-edit forget --yes other");
  CHECK(user.grep("--deep badly").empty());
}

TEST_CASE("a deep search gives every hit once, in an order that no limit changes") {
  const UserWithReranker user;
  std::vector<Turn> turns;
  turns.reserve(150);
  for (int n = 0; n < 150; ++n)
    turns.push_back(
        chat("t" + std::to_string(n), "The printer jams. " + steps(n % 5), n % 7 == 0 ? "Solved" : "", n));
  user.learn(turns);
  const Texts all = user.turn_ids("--deep --limit 0 printer");
  REQUIRE(all.size() == turns.size());
  CHECK(std::set(all.begin(), all.end()).size() == all.size());
  for (const int limit : {3, 60, 120})
    CHECK(user.turn_ids("--deep printer --limit " + std::to_string(limit)) ==
          Texts(all.begin(), all.begin() + limit));
  CHECK_THAT(user.ask_mcp(R"({"query": "printer", "limit": 1, "offset": 55})"),
             has("(conversation " + all[55] + ")"));
}

TEST_CASE("a deep search answers without a model, and says what to do") {
  const User user;
  user.learn(mention_and_solution());
  const auto warning = [&] {
    const Result result = user.run({"om-grep", "--deep", "jams", "printer"});
    CHECK(result.status == 0);
    CHECK_THAT(result.out, has("rear tray"));
    return result.err;
  };
  CHECK_THAT(warning(), has("embeddings are off") && has("om-init --embeddings"));

  write_topic_model(user.home() / "model");
  user.quietly("om-init --embeddings model --reranker off");
  CHECK_THAT(warning(), has("there is no reranker"));

  write_reranker_of_solutions(user.home() / "reranker");
  user.quietly("om-init --embeddings model --reranker reranker");
  CHECK(warning().empty());
  const Path model = user.store() / "local/reranker/model";
  replace_file(model, read_file(model).substr(0, 1000));
  CHECK_THAT(warning(), has("the model is damaged; searching without the reranker"));
}

TEST_CASE("a deep search answers while vectors are missing, and says so") {
  const UserWithReranker user;
  user.quietly("ONEMEMORY_EMBEDDINGS_BACKGROUND=false om-score --quiet",
               to_json(chat("huge", "The printer jams", steps(2000))) + '\n');
  const Result result = user.shell("ONEMEMORY_EMBEDDINGS_BACKGROUND=false om-grep --deep printer");
  CHECK_THAT(result.out, has("The printer jams"));
  CHECK_THAT(result.err, has("1 record could be searched by words only") && has("om-dream --embed"));
}

TEST_CASE("plain om-grep opens no transformer") {
  const User user;
  write_bert(user.home() / "model", {"printer"}, {.width = 32, .wide = 64, .heads = 2, .layers = 1});
  user.quietly("om-init --embeddings model --reranker off");
  user.learn(mention_and_solution());
  std::filesystem::remove_all(user.store() / "local/models");
  CHECK(user.turn_ids("printer").size() == 2);
  CHECK_THAT(user.shell("ONEMEMORY_EMBEDDINGS_BACKGROUND=false om-grep --deep printer").err,
             has("searching by words alone"));
}

TEST_CASE("passages cover all of a turn, and split no character") {
  std::string chinese;
  for (int n = 0; n < 700; ++n) chinese += "東京";
  for (const std::string& text :
       {steps(90), chinese, std::string(3000, '{'), "a" + std::string(2000, ' ') + "b"}) {
    const Turn turn{.assistant = text};
    std::string all;
    for (const vectors::Passage& passage : vectors::passages_of(turn)) {
      CHECK((is_valid_utf8(passage.text) && !passage.text.empty() && passage.text.size() <= 600));
      all += passage.text;
    }
    std::string expected = text;
    std::erase(expected, ' ');
    std::erase(all, ' ');
    CHECK(all == expected);
  }
  CHECK(vectors::embedded_among(3) == std::vector<std::size_t>{0, 1, 2});
  CHECK(vectors::embedded_among(1000).back() == 999);
}

}  // namespace om::test
