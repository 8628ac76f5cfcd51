#include "tools/om-grep/commands.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/memory/dream/transcript_trigger.h"
#include "common/search/query/briefing.h"
#include "common/search/query/history.h"
#include "common/search/query/recall.h"
#include "common/search/work/handoff_text.h"
#include "common/search/work/opening.h"
#include "common/store/records/sources.h"
#include "tools/om-grep/depth.h"
#include "tools/om-grep/printer.h"

namespace om {
namespace {

// Throws Error for an unknown source. Built-in sources are accepted even if the store has nothing from them.
void check_sources(const search::SearchContext& context, const std::vector<std::string>& sources) {
  if (sources.empty()) return;
  std::set<std::string> known = search::facet_values(context.turns.table(), index::Facet::kSource);
  known.merge(search::facet_values(context.memories.table(), index::Facet::kSource));
  known.erase("");
  for (const std::string& source : sources) {
    if (known.contains(source) || std::ranges::count(kOwnSources, source) != 0) continue;
    throw Error(fmt::format("unknown source \"{}\"", source), known.empty()
                                                                  ? "use one of: " + join(kOwnSources, ", ")
                                                                  : "this store has: " + join(known, ", "));
  }
}

class Grep {
 public:
  Grep(cli::Tool& tool, const GrepOptions& options)
      : tool_(tool),
        options_(options),
        request_(make_request(tool, options, working_directory())),
        recall_(tool.store(), tool.config(), tool.diagnostics()),
        printer_(tool.output(), options.json) {}

  bool run() {
    if (options_.handoff) {
      memory::store_recent_transcripts(tool_.store(), tool_.config(), options_.profile,
                                       std::chrono::seconds(5));
    }
    if (!request_.filter.sources.empty() || !request_.filter.conversation.empty()) resolve_filter();
    const bool whole_conversation = !request_.filter.conversation.empty() && request_.words.empty();
    const bool found = options_.handoff            ? show_handoff()
                       : options_.context          ? show_context()
                       : options_.commands         ? show_commands()
                       : !options_.file.empty()    ? show_changes()
                       : !options_.why.empty()     ? show_history()
                       : !options_.related.empty() ? show_related()
                       : whole_conversation        ? show_conversation()
                                                   : show_hits();
    if (!found && cli::Output::is_terminal()) {
      tool_.diagnostics().note(is_store_empty()
                                   ? "the store is empty; fill it with: om-parse | om-score --quiet; om-dream"
                                   : "nothing found");
    }
    return found;
  }

 private:
  template <typename Work>
  std::invoke_result_t<Work, const search::SearchContext&> read(Work work) {
    return recall_.read(work, request_.filter.as_of.value_or(Time::max()));
  }

  void resolve_filter() {
    read([this](const search::SearchContext& context) {
      check_sources(context, request_.filter.sources);
      if (request_.filter.conversation.empty()) return;
      if (std::string id = search::resolve_conversation(context, request_.filter.conversation); !id.empty()) {
        request_.filter.conversation = std::move(id);
      }
    });
  }

  bool is_store_empty() {
    return read([](const search::SearchContext& context) {
      return context.turns.table().size() == 0 && context.memories.table().size() == 0;
    });
  }

  bool show_hits() {
    const bool is_deep = options_.deep || tool_.config().flag("search.deep").value_or(false);
    request_.depth = is_deep ? search::Depth::kDeep : search::Depth::kQuick;
    search::Search search(request_);
    std::vector<search::Hit> recalled;
    std::set<std::string> shown;
    read([&](const search::SearchContext& context) {
      search.run(context, [&](search::Hit&& hit, const search::Query& query) {
        if (hit.memory() || options_.neighbours == 0) {
          printer_.hit(hit, query);
          if (hit.memory() && hit.score > 0 && !request_.filter.as_of) recalled.push_back(std::move(hit));
          return;
        }
        std::vector<search::Hit> group = search::with_neighbours(context, hit, options_.neighbours);
        const bool is_first = shown.empty();
        std::erase_if(group, [&](const search::Hit& each) {
          return !shown.insert(each.turn()->source + '\n' + each.turn()->id).second;
        });
        if (!is_first && !group.empty()) printer_.remark("--");
        for (const search::Hit& each : group) printer_.hit(each, query);
      });
    });
    if (is_deep && !request_.words.empty()) {
      const auto lack = read(
          [this](const search::SearchContext& context) { return lack_of_depth(tool_.store(), context); });
      if (lack) tool_.diagnostics().warning(*lack);
    }
    search::note_recalled(tool_.store(), recalled);
    return search.found() != 0;
  }

  bool show_conversation() {
    std::vector<search::Hit> turns =
        read([this](const search::SearchContext& context) { return search::search(context, request_); });
    std::ranges::reverse(turns);
    for (const search::Hit& turn : turns) printer_.hit(turn, {}, Printer::Extent::kWhole);
    return !turns.empty();
  }

  search::Asker asker() const {
    const std::vector<std::string>& named = request_.filter.projects;
    const bool is_here = named.empty() || std::ranges::count(named, request_.here.root) != 0;
    return {search::conversation_from_environment(), is_here ? branch_at(working_directory()) : ""};
  }

  bool show_handoff() {
    const std::vector<search::Handoff> handoffs = read([this](const search::SearchContext& context) {
      return search::latest_work(context, request_, asker());
    });
    if (handoffs.empty()) return false;
    tool_.output().line(options_.json ? search::handoff_json(handoffs)
                                      : search::handoff_text(handoffs, now()));
    return true;
  }

  bool show_context() {
    const search::OpeningSettings settings = search::opening_settings(tool_.config(), options_.budget);
    const search::Briefing briefing = read([&](const search::SearchContext& context) {
      return search::open_session(context, request_, settings, asker());
    });
    if (briefing.text.empty()) return false;
    search::note_recalled(tool_.store(), briefing.recalled);
    if (options_.json) {
      json::Writer out;
      begin_record(out, "context");
      tool_.output().line(out.field("text", briefing.text)
                              .field("tokens", search::estimate_tokens(briefing.text))
                              .end_object()
                              .take());
    } else {
      tool_.output().line(briefing.text);
    }
    return true;
  }

  bool show_commands() {
    const auto commands = read(
        [this](const search::SearchContext& context) { return search::working_commands(context, request_); });
    for (const search::WorkingCommand& command : commands) printer_.command(command);
    return !commands.empty();
  }

  bool show_changes() {
    const auto changes = read([this](const search::SearchContext& context) {
      return search::changes_to(context, request_, options_.file, working_directory());
    });
    for (const search::FileChange& change : changes) printer_.change(change);
    return !changes.empty();
  }

  bool show_history() {
    return read([this](const search::SearchContext& context) {
      const auto memory = search::resolve_memory(context, options_.why);
      if (memory) printer_.history(*memory, search::predecessors(context, *memory), context);
      return memory.has_value();
    });
  }

  bool show_related() {
    const search::Neighbourhood around = read([this](const search::SearchContext& context) {
      return search::related(context, options_.related, request_.filter, request_.limit);
    });
    for (const search::Hit& hit : around.memories) printer_.hit(hit, {});
    if (!around.entities.empty() && cli::Output::is_terminal())
      printer_.remark("\nRelated: " + join(around.entities, ", "));
    return !around.memories.empty();
  }

  cli::Tool& tool_;
  const GrepOptions& options_;
  search::SearchRequest request_;
  search::Recall recall_;
  Printer printer_;
};

}  // namespace

bool grep(cli::Tool& tool, const GrepOptions& options) { return Grep(tool, options).run(); }

}  // namespace om
