#include "tools/om-grep/options.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <memory>

#include "common/base/util/strings.h"
#include "common/store/project/profiles.h"
#include "common/store/records/sources.h"

namespace om {
namespace {

Period period_of(const std::string& date) { return parse_period(date, now(), Zone::kLocal); }

std::size_t count_of(const std::string& text) {
  const auto count = parse_integer<std::size_t>(text);
  if (!count) throw Error(fmt::format("needs a whole number of 0 or more, not \"{}\"", text));
  return *count;
}

void add_project(const std::string& name, std::vector<std::string>& projects) {
  if (name.empty()) throw Error("needs a project's name or path");
  for (std::string& each : project_names(name)) projects.push_back(std::move(each));
}

std::function<bool(std::string_view)> any_pattern(const std::vector<std::string>& patterns) {
  std::vector<std::string> groups;
  for (const std::string& pattern : patterns) {
    if (const re2::RE2 alone(pattern, re2::RE2::Quiet); !alone.ok()) {
      throw Error("-e: " + alone.error(), "the syntax is RE2's; for plain words, leave -e out");
    }
    groups.push_back("(?m:" + pattern + ")");
  }
  const auto regex = std::make_shared<re2::RE2>(join(groups, "|"), re2::RE2::Quiet);
  if (!regex->ok()) throw Error("-e: " + regex->error(), "give fewer or simpler expressions");
  return [regex](std::string_view text) {
    return re2::RE2::PartialMatch({text.data(), text.size()}, *regex);
  };
}

void check_work_options(const GrepOptions& options, std::string_view words) {
  if (!options.commands && options.file.empty()) return;
  const std::string_view flag = options.commands ? "--commands" : "--file";
  if ((options.commands && !options.file.empty()) || options.context || options.hook || options.handoff ||
      !options.why.empty() || !options.related.empty() || options.neighbours != 0) {
    throw Error(fmt::format("{} cannot be combined with another kind of output", flag), "use one of them");
  }
  if (options.only_memories || options.only_suggested || !options.filter.categories.empty())
    throw Error(fmt::format("{} reads turns, not memories", flag),
                "leave out --memories, --suggested and --category");
  if (!options.file.empty() && !words.empty())
    throw Error("--file takes no words", "put a path that has spaces in quotes; to narrow the list, use -e");
}

}  // namespace

void declare_options(cli::Tool& tool, GrepOptions& options) {
  search::Filter& filter = options.filter;
  tool.flag("deep", "Search by meaning too, and rerank; needs om-init --embeddings", options.deep);
  tool.flag("memories", "Only memories", options.only_memories);
  tool.flag("turns", "Only turns", options.only_turns);
  tool.flag("suggested", "Only suggestions; without words, the likeliest first", options.only_suggested);
  tool.flag("all", "Suggested, superseded, archived and faded memories too", filter.include_inactive);
  tool.option("source,tool", "NAME", "Only from this source; may be repeated", filter.sources)
      .suggest(kOwnSources);
  tool.option("category", "NAME", "Only memories of this category; may be repeated",
              [&](const std::string& name) { filter.categories.push_back(parse_category(name)); })
      .suggest(kCategoryNames);
  tool.option("project", "NAME", "Only from this project: its name, a path in it, or its repo",
              [&](const std::string& name) { add_project(name, filter.projects); });
  tool.option("since", "DATE", "From then on: 2026-03-01, 3d, yesterday",
              [&](const std::string& date) { filter.period.begin = period_of(date).begin; });
  tool.option("until", "DATE", "Up to the end of that date",
              [&](const std::string& date) { filter.period.end = period_of(date).end; });
  tool.option("as-of", "DATE", "What was known and true at the end of that date",
              [&](const std::string& date) { filter.as_of = period_of(date).end; });
  tool.option("e,regexp", "REGEX", "Only records that this RE2 expression matches", options.patterns);
  tool.option("limit", "N", "At most N hits (10); 0 for all",
              [&](const std::string& text) { options.limit = count_of(text); });
  tool.option("C,neighbours", "N", "Show N turns before and after each turn", options.neighbours);
  tool.option("conversation", "ID", "The whole conversation with this id, or with this turn",
              filter.conversation);
  tool.option("why", "ID", "A memory's evidence and history", options.why);
  tool.option("related", "NAME", "The memories related to a person, tool, place or project", options.related);
  tool.flag("handoff", "Print where the latest work in the project stood", options.handoff);
  tool.flag("commands", "Commands that worked, with when, where and how often", options.commands);
  tool.option("file", "PATH", "The requests that changed this file, and their outcomes",
              [&](const std::string& path) {
                if (path.empty()) throw Error("needs a file's name or path");
                options.file = path;
              });
  tool.flag("context", "Print a block of memories to put in a prompt", options.context);
  tool.flag("hook", "Answer an agent's hook event on stdin with a --context block", options.hook);
  tool.option("budget", "TOKENS", "The maximum size of that block (1000)",
              [&](const std::string& text) { options.budget = count_of(text); });
  tool.flag("json", "Print one JSON record on each line, with a score", options.json);
  tool.option("profile", "NAME", "Use this profile (the folder's, else default_user)", options.profile);
}

search::SearchRequest make_request(cli::Tool& tool, const GrepOptions& options, const Path& folder) {
  search::SearchRequest request{.words = join(tool.operands(), " "), .filter = options.filter};
  search::Filter& filter = request.filter;
  check_work_options(options, request.words);
  const bool looks_up = !options.why.empty() || !options.related.empty();
  if (int{options.context} + int{options.hook} + int{!options.why.empty()} + int{!options.related.empty()} >
      1) {
    throw Error("--context, --hook, --why and --related cannot be combined", "use one of them");
  }
  if (looks_up && !request.words.empty())
    throw Error("--why and --related take no words", "put a name that has spaces in quotes");
  if (options.handoff &&
      (looks_up || options.context || options.hook || options.only_memories || !request.words.empty()))
    throw Error("--handoff takes no words, and cannot be combined with another kind of output",
                "choose the work with --project or --conversation");
  if (options.deep && (looks_up || options.context || options.hook || options.handoff || options.commands ||
                       !options.file.empty()))
    throw Error("--deep applies only to a search", "leave it out");
  if (options.budget && !options.context && !options.hook)
    throw Error("--budget needs --context or --hook", "to limit a search, use --limit");
  if (options.only_turns && !options.only_memories && !filter.categories.empty()) {
    throw Error("turns have no category", "leave out --turns or --category");
  }
  if (options.only_suggested && (options.context || options.hook))
    throw Error("--suggested cannot be combined with --context or --hook",
                "assistants get a suggestion only after you keep it with om-edit review");
  if (options.only_suggested && (options.only_turns || !filter.conversation.empty()))
    throw Error("--suggested applies only to memories",
                "leave out --suggested, or --turns and --conversation");
  if (filter.period.begin >= filter.period.end) throw Error("--since is after --until", "swap the dates");

  if (filter.include_inactive) filter.suggestions = search::Suggestions::kIncluded;
  if (options.only_suggested) filter.suggestions = search::Suggestions::kOnly;
  filter.turns = options.only_turns || (!options.only_memories && !options.only_suggested);
  filter.memories = options.only_memories || !options.only_turns;
  if (!options.patterns.empty()) filter.text_test = any_pattern(options.patterns);
  request.limit =
      options.limit.value_or(filter.conversation.empty() || !request.words.empty() ? request.limit : 0);
  request.here = project_at(folder);
  filter.profile = Profiles(tool.config(), options.profile).of(folder.native(), request.here);
  return request;
}

}  // namespace om
