// Builds the briefing: the text that tells an assistant about the user at the start of a session, within a
// budget of tokens.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/search/query/search.h"

namespace om::search {

constexpr std::size_t kDefaultBudget = 1000;

// Where a line of a briefing comes from.
struct LineSource {
  enum class Kind { kBlank, kHeading, kMemory, kWork, kCommands, kRecent };

  Kind kind = Kind::kBlank;
  std::string memory;
  std::vector<std::uint64_t> turns;  // The identity_key() of each turn that it quotes.
};

struct Briefing {
  std::string text;           // Wrapped in <onememory> tags. Empty if nothing is known or nothing fits.
  std::vector<Hit> recalled;  // The hits for the request's words.
  std::vector<std::string> memories;  // The ids of all memories in the text.
  std::vector<LineSource> lines;      // For each line after the frame's opening words.
};

// What a session has already been told, so that a briefing does not repeat it.
struct Told {
  std::set<std::string> memories;
  bool history = false;      // Whether it was told of the user's recent conversations.
  std::string conversation;  // The session's own conversation, which is never listed.
  bool has_task = false;     // Whether the user has given it one, so that "continue" means its own work.
};

struct Paragraph {
  std::string text;  // Each line ends in a line break.
  std::vector<LineSource> lines;
};

// Paragraphs about the project that come from its turns; see work/opening.h. Either may be empty.
struct ProjectWork {
  Paragraph handoff;
  Paragraph commands;
};

// In order of worth, the briefing has the hits for the request's words, the rules of the project
// `request.here`, who the user is and how they like things, `work`, gotchas, and what else is known. Without
// `work` it ends with the recent conversations. In the home folder, which is not a project, it covers all
// projects unless the filter names some. It never includes suggestions, whatever the filter says.
Briefing brief(const SearchContext& context, const SearchRequest& request, std::size_t budget,
               const Told& told = {}, const std::optional<ProjectWork>& work = {});

// Returns the "context_budget" setting, or its default.
std::size_t configured_budget(const Config& config);

// Formats a hit as one line for a model, with its date and source.
std::string describe_for_model(const Hit& hit, TermFinder& finder, std::size_t characters);

// For example, "2026-02-21, codex in shop".
std::string when_and_where(const Turn& turn);

// Returns `text` as one printable line of at most `characters` characters.
std::string one_line(std::string_view text, std::size_t characters);

// Tends to overestimate for common tokenizers.
std::size_t estimate_tokens(std::string_view text);

}  // namespace om::search
