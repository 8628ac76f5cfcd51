#include "tools/om-edit/review.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/cli/question.h"
#include "common/memory/edit/editor.h"
#include "common/memory/edit/quote_in_prompt.h"
#include "common/search/query/briefing.h"
#include "common/search/query/recall.h"
#include "common/search/query/snippet.h"
#include "common/store/records/assistant_written.h"
#include "tools/om-edit/operands.h"

namespace om {
namespace {

constexpr std::size_t kLongestExcerpt = 800;

// Returns the suggestions, most confident first. An empty `profile` means all profiles.
std::vector<Memory> suggestions_in(const search::SearchContext& context, const std::string& profile) {
  const std::set<std::string> profiles =
      profile.empty() ? search::facet_values(context.memories.table(), index::Facet::kProfile)
                      : std::set{profile};
  std::vector<Memory> found;
  for (const std::string& each : profiles) {
    const search::Filter filter{.turns = false, .profile = each, .suggestions = search::Suggestions::kOnly};
    for (const search::Hit& hit : search::search(context, {.filter = filter, .limit = 0}))
      found.push_back(*hit.memory());
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const Memory& memory) { return std::tie(memory.confidence, memory.updated); });
  return found;
}

// Returns the quote with the user's surrounding text, or the quote alone if its turn is missing.
std::string words_around(const Evidence& said, const search::SearchContext& context) {
  for (const index::Doc doc : context.turns.with_id(said.turn)) {
    const Turn turn = context.turns.load(doc);
    if (turn.source != said.source) continue;
    const auto [before, quote, after] = memory::find_quote(said.quote, turn.user);
    return fmt::format("{}{}{}", before, quote, after);
  }
  return said.quote;
}

// Returns the lines that describe a suggestion, or none if it is no longer a suggestion.
std::vector<std::string> lines_about(const std::string& id, const search::SearchContext& context) {
  const auto memory = context.memory(id);
  if (!memory || memory->status != Status::kSuggested) return {};
  std::vector<std::string> facts{
      std::string(name_of(memory->category)),
      memory->project.empty() ? "everywhere" : "in " + std::string(search::project_name(memory->project)),
      format_day(memory->updated.value_or(Time()), Zone::kLocal), search::sources_of(*memory), memory->id};
  if (memory->profile != kDefaultProfile) facts.push_back("profile " + memory->profile);
  std::vector<std::string> lines{printable_line(memory->text).append(assistant_note(*memory)),
                                 printable_line(join(facts, " · "))};
  if (memory->evidence.empty() || is_by_assistant(*memory)) return lines;
  const std::string around =
      search::one_line(words_around(memory->evidence.back(), context), kLongestExcerpt);
  if (!contains(memory->text, around)) lines.push_back("You wrote: " + around);
  return lines;
}

class Review {
 public:
  explicit Review(cli::Tool& tool)
      : tool_(tool),
        recall_(tool.store(), tool.config(), tool.diagnostics()),
        editor_(tool.store(), tool.config(), Author::kUser, tool.diagnostics()) {}

  void run(const std::string& profile) {
    const std::vector<Memory> waiting =
        recall_.read([&](const search::SearchContext& context) { return suggestions_in(context, profile); });
    cli::Output& out = tool_.output();
    if (waiting.empty()) return out.line("There is nothing to review.");

    std::size_t already_decided = 0;
    for (std::size_t at = 0; at < waiting.size(); ++at) {
      const std::string& id = waiting[at].id;
      const auto lines =
          recall_.read([&](const search::SearchContext& context) { return lines_about(id, context); });
      if (lines.empty()) {
        ++already_decided;
        continue;
      }
      out.line(fmt::format("Suggestion {} of {}", at + 1, waiting.size()));
      for (const std::string& line : lines) out.line("  " + line);
      const bool should_continue = decide(id);
      out.line("");
      if (!should_continue) break;
    }
    out.line(fmt::format("Kept {}, dismissed {}, left {}.", kept_, dismissed_,
                         waiting.size() - kept_ - dismissed_ - already_decided));
  }

 private:
  // Asks until it gets a valid answer. Returns whether to continue the review.
  bool decide(const std::string& id) {
    while (true) {
      tool_.output().flush();
      const auto answer = questions_.ask("[k]eep, [d]ismiss, [r]eword, [S]kip, [q]uit: ");
      const auto is = [&](std::string_view word) { return *answer == word || *answer == word.substr(0, 1); };
      if (!answer || is("quit")) return false;
      if (answer->empty() || is("skip")) return true;
      if (is("keep") || is("dismiss")) {
        if (save(id, {.status = is("keep") ? Status::kActive : Status::kArchived})) return true;
      } else if (is("reword")) {
        const auto text = questions_.ask_for_text("In your words (nothing to go back): ");
        if (!text) return false;
        if (!text->empty() && save(id, {.text = text, .status = Status::kActive})) return true;
      } else {
        tool_.diagnostics().note("answer k, d, r, s or q");
      }
    }
  }

  // Reports a failure and returns false, so that the question is asked again.
  bool save(const std::string& id, const memory::Amendment& amendment) {
    Memory memory;
    try {
      memory = editor_.amend(id, amendment);
    } catch (const Error& error) {
      tool_.diagnostics().error(error.problem());
      return false;
    }
    ++(amendment.status == Status::kActive ? kept_ : dismissed_);
    tool_.output().line(line_for(memory));
    return true;
  }

  cli::Tool& tool_;
  search::Recall recall_;
  memory::Editor editor_;
  cli::Questions questions_{File::standard_input(), STDERR_FILENO};
  std::size_t kept_ = 0;
  std::size_t dismissed_ = 0;
};

}  // namespace

void run_review(cli::Tool& tool, const EditOptions& options, std::span<const std::string> words) {
  if (!words.empty()) throw Error("review takes no operand", "to keep a suggestion by its id, use keep");
  if (options.json) throw Error("--json does not go with review", "use om-grep --suggested --json");
  Review(tool).run(options.profile);
}

}  // namespace om
