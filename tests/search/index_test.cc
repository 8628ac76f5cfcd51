// Compares the index with a linear scan of the same documents.
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "common/search/index/table.h"
#include "common/search/query/bm25.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

using index::Doc;

struct PlainDoc {
  std::map<std::string, std::uint32_t> weights;
  std::uint32_t length = 0;
  bool hidden = false;
};

// Few words are common, and many are rare.
std::string some_word(std::mt19937& random) {
  return "w" + std::to_string(random() % (1 + random() % 40) * (random() % 50 == 0 ? 31 : 1));
}

void add_some_doc(index::Table& table, std::vector<PlainDoc>& docs, std::mt19937& random,
                  bool has_common_word = false) {
  PlainDoc& doc = docs.emplace_back();
  index::Builder& builder = table.add({.label = "file" + std::to_string(docs.size() / 7)});
  builder.add_key(docs.size() % 100 * 0x028F'5C28'F5C2'8F5CU);
  builder.add_facet(index::Facet::kProfile, kDefaultProfile);
  for (doc.length = 0; doc.length == 0 || random() % 8 != 0; ++doc.length) {
    const std::string word = has_common_word && doc.length == 0 ? "wall" : some_word(random);
    builder.add_text(word, index::kFullWeight);
    doc.weights[word] += index::kFullWeight;
  }
}

std::vector<search::Scored> best_by_scan(const std::vector<PlainDoc>& docs, const search::Bm25& bm25,
                                         const search::Query& query, std::size_t count) {
  std::vector<search::Scored> best;
  for (Doc doc = 0; doc < docs.size(); ++doc) {
    double score = 0;
    for (const search::QueryTerm& term : query.terms) {
      const auto found = docs[doc].weights.find(term.text);
      if (found != docs[doc].weights.end())
        score += term.rarity * bm25.saturation(found->second, docs[doc].length);
    }
    if (score > 0 && !docs[doc].hidden) best.push_back({doc, score});
  }
  search::sort_best_first(best);
  best.resize(std::min(best.size(), count));
  return best;
}

}  // namespace

TEST_CASE("the index agrees with a plain scan through adds and deletions and merges") {
  const Sandbox box;
  std::mt19937 random(7);
  std::vector<PlainDoc> docs;
  index::Table table(box.home() / "t");
  for (int round = 0; round < 40; ++round) {
    for (auto left = round % 8 == 0 ? 600 : 1 + random() % 20; left > 0; --left)
      add_some_doc(table, docs, random);
    for (int left = 5; left > 0; --left) {
      const auto doc = static_cast<Doc>(random() % docs.size());
      table.hide(doc);
      docs[doc].hidden = true;
    }
    table.commit("");
    if (round % 3 == 0) table = index::Table::open(box.home() / "t");

    search::Query query;
    for (const std::string& word :
         std::set{some_word(random), some_word(random), some_word(random), std::string("w0")}) {
      std::vector<Doc> expected;
      for (Doc doc = 0; doc < docs.size(); ++doc) {
        if (!docs[doc].hidden && docs[doc].weights.contains(word)) expected.push_back(doc);
      }
      REQUIRE(table.visible_with(word) == expected);
      query.terms.push_back(
          {.text = word, .rarity = 0.1 + 100.0 / static_cast<double>(expected.size() + 20)});
    }
    const auto wanted = best_by_scan(docs, search::Bm25(table), query, 10);
    const auto found =
        search::best_by_bm25(table, query, search::Selection(table, search::Selection::Of::kTurns, {}), 10);
    REQUIRE(found.size() == wanted.size());
    for (std::size_t at = 0; at < found.size(); ++at)
      CHECK(std::abs(found[at].score - wanted[at].score) < 1e-9);

    const std::size_t key = 1 + random() % 99;
    CHECK(table.find(key * 0x028F'5C28'F5C2'8F5CU).size() == (docs.size() + 100 - key) / 100);
    CHECK(table.entry(table.size() - 1).label == "file" + std::to_string(docs.size() / 7));
  }
  CHECK(list_directory(box.home() / "t").size() < 10);
}

TEST_CASE("erasing removes exactly the postings of the erased documents") {
  const Sandbox box;
  std::mt19937 random(11);
  std::vector<PlainDoc> docs;
  index::Table table(box.home() / "t");
  for (const int count : {1500, 200}) {
    for (int left = count; left > 0; --left) add_some_doc(table, docs, random, true);
    table.commit("");
  }
  // The first and last of each segment, and both sides of the end of a block of postings.
  std::vector<std::set<Doc>> rounds{{0}, {1499, 1500}, {64, 65}, {1699}, {}};
  while (rounds.back().size() < 700) rounds.back().insert(static_cast<Doc>(random() % docs.size()));
  for (const std::set<Doc>& erased : rounds) {
    table.erase({.docs = erased});
    table.commit("");
    table = index::Table::open(box.home() / "t");
    for (const Doc doc : erased) docs[doc].weights.clear();

    std::map<std::string, std::map<Doc, std::uint32_t>> expected, found;
    for (Doc doc = 0; doc < docs.size(); ++doc) {
      for (const auto& [word, weight] : docs[doc].weights) expected[word][doc] = weight;
    }
    table.for_each_term("w", [&](const std::string& word, std::uint32_t) {
      std::map<Doc, std::uint32_t>& weights = found[word];
      for (auto posting = table.postings(word); posting.doc() != index::kNoDoc; posting.next())
        weights[posting.doc()] = posting.weight();
    });
    CHECK(found == expected);
  }
}

TEST_CASE("terms that share more than their first eight bytes are distinguished") {
  const Sandbox box;
  index::Table table(box.home() / "t");
  const auto word = [](Doc doc) {
    return (doc % 3 == 0 ? "w" : "internationalisation") + std::to_string(doc);
  };
  std::vector<Doc> all(300);
  std::iota(all.begin(), all.end(), 0);
  for (const Doc doc : all) table.add({}).add_text(word(doc), index::kFullWeight);
  table.commit("");
  std::vector<Doc> found;
  found.reserve(all.size());
  for (const Doc doc : all) found.push_back(table.postings(word(doc)).doc());
  CHECK(found == all);
  CHECK(table.count("internationalisation") == 0);
}

TEST_CASE("truncation or damage at any byte of the index is detected") {
  const Sandbox box;
  std::mt19937 random(7);
  std::vector<PlainDoc> docs;
  index::Table table(box.home() / "t");
  for (int left = 3; left > 0; --left) add_some_doc(table, docs, random);
  table.commit("state");

  const auto names = list_directory(box.home() / "t");
  REQUIRE(names.size() == 2);
  for (const std::string& name : names) {
    const std::string intact = read_file(box.home() / "t" / name);
    for (std::size_t at = 0; at < intact.size(); ++at) {
      std::string damaged = intact;
      damaged[at] ^= 0x10;
      for (const std::string& bytes : {damaged, intact.substr(0, at)}) {
        box.write("t/" + name, bytes);
        CHECK_THROWS_AS(index::Table::open(box.home() / "t").visible_with("w0"), index::Unusable);
      }
    }
    box.write("t/" + name, intact);
  }
  CHECK(index::Table::open(box.home() / "t").state() == "state");
}

}  // namespace om::test
