#include "tests/system/durable/snapshot.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <iterator>

#include "common/base/util/strings.h"
#include "tests/system/durable/tree.h"

namespace om::test {
namespace {

bool is_compared(std::string_view name) {
  static const RE2 dispensable(R"(system/.*|\.onememory/local/.*|.*\.torn|.*/)");
  static const RE2 lasting(
      R"(\.onememory/local/(init\.json|reviewed\.ndjson|exports/.*[.].*|capture/withheld))");
  const re2::StringPiece text(name.data(), name.size());
  return !RE2::FullMatch(text, dispensable) || (RE2::FullMatch(text, lasting) && !name.ends_with('/'));
}

// Returns "" for a line that may differ after an interrupted run, such as a dream's statistics.
std::string comparable_part(std::string_view name, std::string_view line) {
  const json::Document document(line);
  const json::Value record = document.root();
  if (contains(name, "/dreamlog/")) {
    return record["memory"] ? fmt::format("{} {}", record["memory"].str(), record["action"].str()) : "";
  }
  // These edits accompany a full copy of the memory, which has the same information.
  const bool is_redundant = record["kind"].str() == "edit" && (record["text"] || record["pinned"].is_true());
  return is_redundant ? "" : std::string(line);
}

}  // namespace

Snapshot snapshot_of(const Sandbox& box, Time began) {
  const RE2 varying(fmt::format(R"(({}|{})(T[\d:.]+Z)?|\b[0-9a-f]{{12}}\.(ndjson|json 600: {{"v":1,"uses"))",
                                format_date(began), format_date(began + std::chrono::days(1))));
  Snapshot snapshot;
  const auto add = [&](std::string entry, bool counts) {
    RE2::GlobalReplace(&entry, varying, "*");
    if (counts || !snapshot.contains(entry)) snapshot.insert(std::move(entry));
  };
  for (const auto& [name, node] : read_tree(box.home())) {
    if (!is_compared(name)) continue;
    const std::string lead = fmt::format("{} {:o}: ", name, static_cast<unsigned>(node.mode));
    // Working memory is compared as a set of lines, because a repeated chat moves in its list of recent
    // chats.
    if (!name.ends_with(".ndjson") && !contains(name, "/working-memory/")) {
      add(name.ends_with(".tar.gz") ? lead : lead + node.bytes, false);
      continue;
    }
    for (const std::string_view line : split(node.bytes, '\n')) {
      if (const std::string gist = comparable_part(name, line); !gist.empty())
        add(lead + gist, contains(name, "/hippocampus/"));
    }
  }
  const Result listed = box.run({"om-grep", "--all", "--json", "--limit", "0"});
  const std::string lines = listed.out + listed.err;
  for (const std::string_view line : split(lines, '\n')) add(fmt::format("om-grep: {}", line), true);
  return snapshot;
}

std::string differences(const Snapshot& expected, const Snapshot& found) {
  std::string text;
  const auto add = [&](const char* verdict, const Snapshot& these, const Snapshot& not_these) {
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
