#include "tests/fuzz/sample_store.h"

#include <array>
#include <cmath>
#include <filesystem>
#include <set>

#include "common/base/util/utf8.h"
#include "common/ingest/ingester.h"
#include "common/memory/dream/dream.h"
#include "common/search/query/briefing.h"
#include "common/search/query/snippet.h"
#include "tests/fuzz/target.h"

namespace om::fuzz {
namespace {

Path emptied_store(std::string_view folder) {
  std::filesystem::remove_all(scratch().home() / folder);
  return scratch().write(Path(folder) / "config.json", R"({"dream":{"on_demand":false}})").parent_path();
}

std::vector<Turn> sample_turns() {
  constexpr std::array kSaid{"We use pnpm here, never npm.",
                             "I live in Lisbon and I'm allergic to peanuts.",
                             "Why does getUserId in src/cart.ts give a CORS error?",
                             "I moved to Porto last week.",
                             "東京都で働いています。Zoë's café runs on C++ 3.11.",
                             "I prefer tabs to spaces."};
  std::vector<Turn> turns;
  turns.reserve(2 * kSaid.size());
  for (std::size_t n = 0; n < 2 * kSaid.size(); ++n) {
    turns.push_back({.id = std::to_string(n),
                     .source = n % 2 == 0 ? "claude_code" : "chatgpt",
                     .conversation = "chat" + std::to_string(n / 3),
                     .time = *parse_time("2026-03-01") + std::chrono::hours(5 * n),
                     .user = kSaid.at(n % kSaid.size()),
                     .assistant = "The painter painted it; shall I run the tests?",
                     .project = n % 2 == 0 ? "/work/shop" : "",
                     .commands = {{.run = "pnpm test --no_verify", .failed = n % 4 == 0}}});
  }
  return turns;
}

}  // namespace

SampleStore::SampleStore(std::string_view folder) : store(emptied_store(folder)), config(store.config()) {
  ingest::Ingester ingester(store, config, std::string(kDefaultProfile), diagnostics);
  std::vector<Turn> turns = sample_turns();
  for (Turn& turn : turns) require(ingester.prepare(turn), "the sample turns are accepted");
  ingester.store_turns(WriteAccess(store), turns);
  require(!memory::dream(store, config, {}, diagnostics).changes.empty(), "the sample store has memories");
}

void search_and_show(const search::SearchContext& context, const search::SearchRequest& request) {
  std::set<std::string> seen;
  search::Search(request).run(context, [&](search::Hit&& hit, const search::Query& query) {
    require(std::isfinite(hit.score), "a score is a number");
    require(seen.insert(hit.turn() != nullptr ? hit.turn()->id : hit.memory()->id).second,
            "no hit comes twice");
    search::TermFinder finder(query);
    require(is_valid_utf8(search::describe_for_model(hit, finder, 40)), "no character is cut in two");
    if (hit.turn() == nullptr) return;
    const std::string shown = search::snippet_of(*hit.turn(), finder, 20, {"[", "]"}).user;
    require(shown == printable_line(shown), "a snippet is one printable line");
  });
  require(seen.size() <= request.limit, "a search keeps to its limit");
}

}  // namespace om::fuzz
