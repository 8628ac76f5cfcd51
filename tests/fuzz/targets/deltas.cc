// The deltas (JSON edits) in which ChatGPT and Perplexity stream a reply. The input has one event on each
// line.
#include "common/base/util/strings.h"
#include "common/wire/services/chatgpt_stream.h"
#include "tests/fuzz/target.h"
#include "tests/wire/cases.h"

namespace om::fuzz {
namespace {

void apply_deltas(std::string_view input) {
  wire::ChatgptStream stream;
  wire::Tree tree;
  json::Document document;
  for (const std::string_view line : split(input, '\n')) {
    const json::Value delta = document.parse(line);
    stream.read(delta.is_string() ? "delta_encoding" : "", delta);
    if (stream.handed_off()) stream.resume();
    tree.apply(delta["o"].str(), delta["p"].str(), delta["v"]);

    wire::Tree copy;
    copy.apply("replace", "", delta);
    require(copy.to_document().root().dump() == delta.dump(), "a tree gives back what it was given");
  }
  const json::Document edited = tree.to_document();
  require(edited.ok() || contains(edited.problem().cause, "nested"), "an edited tree is still JSON");
  if (const Turn turn = stream.result().turn; !trim(turn.assistant).empty()) require_record(to_json(turn));
}

void run_deltas(std::string_view input) {
  try {
    apply_deltas(input);
  } catch (const Error& error) {
    require(contains(error.what(), "the reply"), "only a reply that is too large is refused");
  }
}

Texts delta_seeds() {
  Texts seeds;
  for (const test::WireCase& given : test::wire_cases()) {
    if (!given.name.starts_with("chatgpt")) continue;
    std::string& seed = seeds.emplace_back();
    for (std::string_view line : split(given.response_body, '\n')) {
      if (consume(line, "data:")) seed.append(trim(line)) += '\n';
    }
  }
  return seeds;
}

}  // namespace

extern constexpr Target kDeltas{"deltas", run_deltas, delta_seeds};

}  // namespace om::fuzz
