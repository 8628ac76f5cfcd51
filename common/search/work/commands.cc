#include "common/search/work/commands.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "common/base/util/strings.h"
#include "common/search/query/briefing.h"
#include "common/search/work/command_line.h"
#include "common/store/records/record.h"

namespace om::search {
namespace {

// Candidates come from this many of the best turns, and from more only if those have too few.
constexpr std::size_t kTurnsForCandidates = 300;
// The runs of a command are counted in this many of the latest turns that have its words.
constexpr std::size_t kTurnsForCounting = 500;

struct CommandRun {
  const CommandLine& line;
  bool failed = false;
};

struct TurnOfRuns {
  Project project;
  bool passes_filter = false;
  std::vector<CommandRun> runs;  // The last one first.
};

struct CommandCandidate {
  std::string text;
  CommandKind kind = CommandKind::kLook;
  index::Doc doc = 0;
  Time time;
  double own_match = 0;    // The weight of the query words that the command has.
  double whole_match = 0;  // The same, for the command and its request together.
  bool matches_itself = false;

  auto rank() const { return std::tuple(kind, whole_match, own_match, time, doc); }
};

class CommandFinder {
 public:
  CommandFinder(const SearchContext& context, const SearchRequest& request)
      : context_(context),
        table_(context.turns.table()),
        request_(request),
        filter_(within_project(context, within_repository(request), request.here)),
        selection_(Selection::of_turns(context, filter_)),
        query_(parse_query(request.words, context)),
        finder_(query_),
        quoter_(context, filter_),
        with_commands_(turns_with_commands(context)),
        any_agent_(Selection::of_turns(context, {.profile = filter_.profile,
                                                 .period = filter_.period,
                                                 .include_inactive = filter_.include_inactive,
                                                 .as_of = filter_.as_of})) {
    if (query_.words == 0 && query_.date) selection_.narrow(query_.date->period);
  }

  std::vector<WorkingCommand> find() {
    if (query_.terms.empty() && !query_.date && !trim(request_.words).empty()) return {};
    // A request also leads to the tests and builds of its turn, so it counts only if no command matches.
    const std::vector<CommandCandidate> all = candidates();
    std::vector<CommandCandidate> matching;
    std::ranges::copy_if(all, std::back_inserter(matching), &CommandCandidate::matches_itself);
    std::vector<WorkingCommand> found = still_working(matching);
    if (found.empty()) found = still_working(all);
    return found;
  }

 private:
  std::vector<WorkingCommand> still_working(const std::vector<CommandCandidate>& ranked) {
    std::vector<WorkingCommand> found;
    std::multimap<std::string, Project> seen;
    for (const CommandCandidate& candidate : ranked) {
      const Project& project = turn_of_runs(candidate.doc).project;
      const auto [first, last] = seen.equal_range(candidate.text);
      if (std::any_of(first, last, [&](const auto& each) { return are_one(each.second, project); })) continue;
      seen.emplace(candidate.text, project);
      if (auto command = tally(candidate)) found.push_back(std::move(*command));
      if (request_.limit != 0 && found.size() == request_.limit) break;
    }
    return found;
  }

  static bool are_one(const Project& a, const Project& b) {
    return a.root == b.root || (!a.repo.empty() && a.repo == b.repo);
  }

  // Agents run the same lines again and again, so each is read only once.
  const CommandLine& line_of(const std::string& run, const std::string& project) {
    const auto [known, is_new] = lines_[project].try_emplace(run);
    if (is_new) known->second = read_command_line(run, project);
    return known->second;
  }

  const TurnOfRuns& turn_of_runs(index::Doc doc) {
    const auto [known, is_new] = turns_.try_emplace(doc);
    TurnOfRuns& read = known->second;
    if (!is_new) return read;
    const Turn turn = context_.turns.load(doc);
    read.project = {turn.project, turn.repo};
    read.passes_filter = passes(turn, filter_);
    for (auto command = turn.commands.rbegin(); command != turn.commands.rend(); ++command)
      if (!command->unfinished) read.runs.push_back({line_of(command->run, turn.project), command->failed});
    return read;
  }

  // The turns with commands, those with the rarest words of the query first. A turn also gets part of the
  // score of the one before it, which may hold the request.
  std::vector<index::Doc> likely_turns() const {
    std::vector<index::Doc> docs = newest_first(context_, selection_, with_commands_);
    if (query_.terms.empty()) return docs;
    std::vector<double> scores(table_.size());
    for (const QueryTerm& term : query_.terms) {
      for (const index::Doc doc : table_.visible_with(term.text)) scores[doc] += term.weight * term.rarity;
    }
    std::unordered_map<std::uint32_t, double> carried;
    for (index::Doc doc = 0; doc < table_.size(); ++doc) {
      const std::uint32_t thread = table_.stats(doc).thread;
      if (thread == 0 || table_.is_hidden(doc)) continue;
      double& before = carried[thread];
      before = scores[doc] = std::max(scores[doc], before > 0.1 ? before / 2 : 0);
    }
    std::erase_if(docs, [&](index::Doc doc) { return scores[doc] == 0; });
    std::ranges::stable_sort(docs, std::greater(), [&](index::Doc doc) { return scores[doc]; });
    return docs;
  }

  // Adds the query words that `text` has to `words`, each with its weight.
  void note_words(std::string_view text, std::map<std::size_t, double>& words) {
    if (query_.terms.empty()) return;
    for (const TermFinder::Found& found : finder_.find(text))
      words[found.term->word] = std::max(words[found.term->word], found.term->weight * found.term->rarity);
  }

  static double weight_of(const std::map<std::size_t, double>& words) {
    double sum = 0;
    for (const auto& [word, weight] : words) sum += weight;
    return sum;
  }

  bool names_program(std::string_view text) { return !finder_.find(text.substr(0, text.find(' '))).empty(); }

  void add_candidates(index::Doc doc, std::vector<CommandCandidate>& candidates) {
    const TurnOfRuns& turn = turn_of_runs(doc);
    if (!turn.passes_filter) return;
    std::map<std::size_t, double> asked;
    if (!query_.terms.empty())
      note_words(one_line(request_behind(context_, doc, context_.turns.load(doc)).user, 1000), asked);
    for (const auto& [line, failed] : turn.runs) {
      if (failed || line.text.empty()) continue;
      std::map<std::size_t, double> words;
      note_words(line.text, words);
      const double own_match = weight_of(words);
      const bool is_named = !words.empty() && names_program(line.text);
      if (line.kind == CommandKind::kLook && !is_named) continue;
      // The words of a commit message say nothing about the command.
      const bool matches_itself =
          !words.empty() && (line.kind == CommandKind::kTask ||
                             !finder_.find(line.text.substr(0, line.text.find_first_of("\"'\n"))).empty());
      if (line.kind == CommandKind::kTask) words.insert(asked.begin(), asked.end());
      if (words.empty() && !query_.terms.empty()) continue;
      // "git push" and "git rebase" are real commands for someone who asks for all their words.
      const bool is_asked_for = line.kind == CommandKind::kChore && !words.empty() &&
                                words.size() == query_.words && !contains(line.text, "\n") &&
                                !line.text.starts_with("git commit") && !line.text.starts_with("git add");
      candidates.push_back({line.text, is_asked_for ? CommandKind::kTask : line.kind, doc, table_.time(doc),
                            own_match, weight_of(words), matches_itself});
    }
  }

  std::vector<CommandCandidate> candidates() {
    std::vector<CommandCandidate> candidates;
    std::set<std::string> different;
    std::size_t read = 0;
    for (const index::Doc doc : likely_turns()) {
      if (request_.limit != 0 && ++read > kTurnsForCandidates && different.size() >= 2 * request_.limit)
        break;
      if (request_.limit != 0 && read > 10 * kTurnsForCandidates && !different.empty()) break;
      const std::size_t before = candidates.size();
      add_candidates(doc, candidates);
      for (std::size_t at = before; at < candidates.size(); ++at) different.insert(candidates[at].text);
    }
    std::ranges::stable_sort(candidates, std::greater(), &CommandCandidate::rank);
    if (candidates.empty()) return candidates;
    // Beside a good match, one on a single common word is noise.
    const double best = candidates.front().whole_match;
    std::erase_if(candidates, [&](const CommandCandidate& each) { return each.whole_match < best / 2; });
    return candidates;
  }

  // A run whose status is hidden does not make up for a failure just before it.
  static bool ends_in_failure(const TurnOfRuns& turn, std::string_view text) {
    const auto known = std::ranges::find_if(turn.runs, [&](const CommandRun& run) {
      return run.line.text == text && (run.failed || !run.line.hides_status);
    });
    return known != turn.runs.end() && known->failed;
  }

  std::vector<index::Doc> turns_with_commands_in(const Project& project) const {
    const auto turns_of = [this](const std::string& name) {
      return table_.visible_with(facet_term(index::Facet::kProject, name));
    };
    std::vector<index::Doc> in_project, docs;
    std::ranges::set_union(turns_of(project.root),
                           turns_of(project.repo.empty() ? project.root : project.repo),
                           std::back_inserter(in_project));
    std::ranges::set_intersection(in_project, with_commands_, std::back_inserter(docs));
    return docs;
  }

  // Reads the runs of the command in its project. A failure counts whichever agent met it.
  std::optional<WorkingCommand> tally(const CommandCandidate& candidate) {
    const Project project = turn_of_runs(candidate.doc).project;
    std::vector<index::Doc> docs = turns_with_commands_in(project);
    keep_turns_with_words(context_, candidate.text, docs);
    if (!std::ranges::binary_search(docs, candidate.doc)) docs.push_back(candidate.doc);

    WorkingCommand command{.run = candidate.text};
    index::Doc last = candidate.doc;
    bool is_latest = true;
    std::size_t read = 0;
    for (const index::Doc doc : newest_first(context_, any_agent_, std::move(docs))) {
      command.has_older_runs = ++read > kTurnsForCounting && command.times > 0;
      if (command.has_older_runs) break;
      const TurnOfRuns& turn = turn_of_runs(doc);
      if (!are_one(turn.project, project)) continue;
      for (const auto& [line, failed] : turn.runs) {
        if (line.text != command.run) continue;
        if (std::exchange(is_latest, false) && ends_in_failure(turn, command.run)) return std::nullopt;
        if (!failed && turn.passes_filter && selection_.allows(doc) && command.times++ == 0) last = doc;
      }
    }
    const Turn turn = context_.turns.load(last);
    if (!quoter_.allows(turn, command.run)) return std::nullopt;
    command.last = quoter_.occasion(turn);
    command.request = quoter_.request(last, turn);
    return command;
  }

  const SearchContext& context_;
  const index::Table& table_;
  const SearchRequest& request_;
  Filter filter_;
  Selection selection_;
  Query query_;
  TermFinder finder_;
  Quoter quoter_;
  std::vector<index::Doc> with_commands_;
  Selection any_agent_;
  std::map<std::string, std::unordered_map<std::string, CommandLine>> lines_;  // By project, then by text.
  std::unordered_map<index::Doc, TurnOfRuns> turns_;
};

}  // namespace

std::vector<WorkingCommand> working_commands(const SearchContext& context, const SearchRequest& request) {
  return CommandFinder(context, request).find();
}

std::string how_often(const WorkingCommand& command) {
  return (command.has_older_runs ? "at least " : "") + counted(command.times, "time");
}

void write_json(json::Writer& out, const WorkingCommand& command) {
  begin_record(out, "command");
  out.field("run", command.run).field("times", command.times);
  if (command.has_older_runs) out.field("at_least", true);
  write_fields(out, command.last);
  out.optional_field("request", command.request).end_object();
}

}  // namespace om::search
