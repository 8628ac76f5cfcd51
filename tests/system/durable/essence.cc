#include "tests/system/durable/essence.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <iterator>

#include "common/base/util/strings.h"
#include "tests/system/durable/tree.h"

namespace om::test {
namespace {

bool is_essential(std::string_view name) {
  static const RE2 dispensable(R"(system/.*|\.onememory/local/.*|.*\.torn|.*/)");
  static const RE2 lasting(
      R"(\.onememory/local/(init\.json|reviewed\.ndjson|exports/.*[.].*|capture/withheld))");
  const re2::StringPiece text(name.data(), name.size());
  return !RE2::FullMatch(text, dispensable) || (RE2::FullMatch(text, lasting) && !name.ends_with('/'));
}

// Nothing for a line that tells only how the work went.
std::string gist_of(std::string_view name, std::string_view line) {
  const json::Document document(line);
  const json::Value record = document.root();
  if (contains(name, "/dreamlog/")) {
    return record["memory"] ? fmt::format("{} {}", record["memory"].str(), record["action"].str()) : "";
  }
  // These follow the whole memory, which says the same.
  const bool is_echo = record["kind"].str() == "edit" && (record["text"] || record["pinned"].is_true());
  return is_echo ? "" : std::string(line);
}

}  // namespace

Essence essence_of(const Sandbox& box, Time began) {
  const RE2 accident(fmt::format(R"(({}|{})(T[\d:.]+Z)?|\b[0-9a-f]{{12}}\.(ndjson|json 600: {{"v":1,"uses"))",
                                 format_date(began), format_date(began + std::chrono::days(1))));
  Essence essence;
  const auto add = [&](std::string entry, bool counts) {
    RE2::GlobalReplace(&entry, accident, "*");
    if (counts || !essence.contains(entry)) essence.insert(std::move(entry));
  };
  for (const auto& [name, node] : read_tree(box.home())) {
    if (!is_essential(name)) continue;
    const std::string lead = fmt::format("{} {:o}: ", name, static_cast<unsigned>(node.mode));
    // Working memory lists the latest chats in their order, and a chat that is had again comes later.
    if (!name.ends_with(".ndjson") && !contains(name, "/working-memory/")) {
      add(name.ends_with(".tar.gz") ? lead : lead + node.bytes, false);
      continue;
    }
    for (const std::string_view line : split(node.bytes, '\n')) {
      if (const std::string gist = gist_of(name, line); !gist.empty())
        add(lead + gist, contains(name, "/hippocampus/"));
    }
  }
  const Result listed = box.run({"om-grep", "--all", "--json", "--limit", "0"});
  const std::string lines = listed.out + listed.err;
  for (const std::string_view line : split(lines, '\n')) add(fmt::format("om-grep: {}", line), true);
  return essence;
}

std::string differences(const Essence& expected, const Essence& found) {
  std::string text;
  const auto add = [&](const char* verdict, const Essence& these, const Essence& not_these) {
    std::vector<std::string> entries;
    std::ranges::set_difference(these, not_these, std::back_inserter(entries));
    for (const std::string& entry : entries)
      text += fmt::format("\n  {} {}", verdict, squeeze(entry).substr(0, 600));
  };
  add("lacks", expected, found);
  add("has", found, expected);
  return text;
}

}  // namespace om::test
