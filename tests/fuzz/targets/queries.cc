// Search queries, from parsing to the display of the hits.
#include "common/base/text/frame.h"
#include "common/base/text/words.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/recall.h"
#include "tests/fuzz/sample_store.h"
#include "tests/fuzz/target.h"

namespace om::fuzz {
namespace {

void run_queries(std::string_view input) {
  static SampleStore sample("queries");
  static search::Recall recall(sample.store, sample.config, sample.diagnostics);
  recall.read([&](const search::SearchContext& context) {
    search_and_show(context, {.words = std::string(input), .limit = 3});
  });

  for_each_word(input, [&](const Word& word) {
    require(word.begin < word.end && word.end <= input.size(), "a word lies within its text");
    require(word.text.size() <= kLongestWord && is_valid_utf8(word.text), "a word is short and whole");
  });

  std::string echo = "said " + frame(input);
  strip_frames(echo);
  require(trim(echo) == "said", "no text can close the frame that it is recalled in");
}

}  // namespace

extern constexpr Target kQueries{"queries", run_queries};

}  // namespace om::fuzz
