// The summary that om-init prints last: counts, and the best memories.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/recall.h"
#include "common/search/query/search.h"
#include "common/setup/health/health.h"
#include "common/store/records/assistant_written.h"
#include "tools/om-init/plan.h"

namespace om::init {
namespace {

// Ranks by confidence, then by how often a memory was said. Takes the best of each category before the second
// best of any, so that a few lines show a variety.
std::vector<Memory> best_memories(cli::Tool& tool) {
  constexpr std::size_t kMost = 10;
  std::vector<search::Hit> hits =
      search::Recall(tool.store(), tool.config(), tool.diagnostics())
          .read([&](const search::SearchContext& context) {
            return search::search(context,
                                  {.filter = {.turns = false, .profile = tool.profile()}, .limit = 0});
          });
  std::erase_if(hits, [](const search::Hit& hit) { return hit.memory()->status != Status::kActive; });
  std::ranges::stable_sort(hits, std::greater(), [](const search::Hit& hit) {
    return std::pair(hit.memory()->confidence, hit.memory()->evidence.size());
  });

  std::map<Category, std::size_t> seen;
  std::vector<std::pair<std::size_t, std::size_t>> places;  // The rank in its category, and overall.
  places.reserve(hits.size());
  for (std::size_t place = 0; place < hits.size(); ++place)
    places.emplace_back(seen[hits[place].memory()->category]++, place);
  std::ranges::sort(places);
  places.resize(std::min(places.size(), kMost));
  std::ranges::sort(places, {}, [](const auto& both) { return both.second; });

  std::vector<Memory> best;
  best.reserve(places.size());
  for (const auto& [in_category, place] : places) best.push_back(*hits[place].memory());
  return best;
}

}  // namespace

void print_summary(cli::Tool& tool, const setup::Installation& installation) {
  cli::Output& out = tool.output();
  health::Report report = health::count(installation);
  const std::uint64_t memories = health::total(report.memories_by_category);
  if (report.turns == 0 && memories == 0) {
    out.line(
        "\nNo history was found, so the memory starts with your next chat. An export of a chat site is read "
        "by");
    return out.line(printable_line(fmt::format("  {} | {}", installation.advice("om-parse", {"EXPORT.zip"}),
                                               installation.advice("om-score", {"--quiet"}))));
  }
  std::vector<std::string> sources;
  for (const auto& [name, source] : report.sources) {
    if (source.turns > 0) sources.push_back(fmt::format("{} {}", name, source.turns));
  }
  const std::vector<Memory> best = best_memories(tool);
  out.line("\n" + printable_line(fmt::format("Learnt {} from {}{}{}", counted(memories, "memory", "memories"),
                                             counted(report.turns, "turn"),
                                             sources.empty() ? "" : " (" + join(sources, ", ") + ")",
                                             best.empty() ? "." : ":")));
  for (const Memory& memory : best)
    out.line(fmt::format("  {:15}  {}{}", name_of(memory.category), printable_line(memory.text),
                         assistant_note(memory)));
  if (memories > best.size()) {
    out.line(printable_line("  ... and the rest: " +
                            installation.advice("om-grep", {"--memories", "--limit", "0"})));
  }
  if (const std::uint64_t suggested = report.memories_by_status[std::string(name_of(Status::kSuggested))]) {
    out.line(printable_line(fmt::format("{} for your review: {}",
                                        counted(suggested, "suggestion waits", "suggestions wait"),
                                        installation.advice("om-edit", {"review"}))));
  }
}

}  // namespace om::init
