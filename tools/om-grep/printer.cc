#include "tools/om-grep/printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/filter.h"
#include "common/store/records/assistant_written.h"
#include "common/store/records/differs.h"

namespace om {
namespace {

constexpr std::string_view kDim = "2";
constexpr std::string_view kMemoryColour = "1;32";
constexpr std::string_view kTurnColour = "1;34";
constexpr search::Highlight kMatch{"\x1b[1;33m", "\x1b[0m"};
constexpr std::size_t kLabelWidth = 7;
constexpr std::size_t kPipedSnippet = 200;

std::string kind_shown(const Memory& memory) {
  std::string kind(name_of(memory.category));
  if (memory.status != Status::kActive) kind += fmt::format(" ({})", name_of(memory.status));
  return kind;
}

std::string day_of(std::optional<Time> time) { return time ? format_day(*time, Zone::kLocal) : "undated"; }

std::size_t text_width() { return std::max<std::size_t>(cli::Output::width(), 40) - kLabelWidth - 1; }

}  // namespace

Printer::Printer(cli::Output& out, bool json) : out_(out), json_(json) {}

void Printer::hit(const search::Hit& hit, const search::Query& query, Extent extent) {
  if (json_) return as_json(hit);
  search::TermFinder finder(query);
  if (terminal_) return for_terminal(hit, finder, extent);
  as_line(hit, finder, extent);
}

void Printer::remark(std::string_view text) {
  if (!json_) out_.line(styled(kDim, printable(text)));
}

void Printer::as_json(const search::Hit& hit) {
  std::visit(
      [&](auto record) {
        std::erase_if(record.extra, [](const ExtraField& field) { return field.name == "score"; });
        record.extra.push_back({"score", json::Writer().value(std::round(1e4 * hit.score) / 1e4).take()});
        out_.line(to_json(record));
      },
      hit.record);
}

void Printer::as_line(const search::Hit& hit, search::TermFinder& finder, Extent extent) {
  std::vector<std::string> fields;
  if (const Memory* memory = hit.memory()) {
    fields = {memory->id,
              day_of(memory->updated),
              kind_shown(*memory),
              search::sources_of(*memory) + (is_by_assistant(*memory) ? ",assistant" : ""),
              std::string(search::project_name(memory->project)),
              memory->text};
  } else {
    const Turn& turn = *hit.turn();
    const search::TurnSnippet shown = extent == Extent::kWhole
                                          ? search::TurnSnippet{turn.user, turn.assistant}
                                          : search::snippet_of(hit, finder, kPipedSnippet);
    std::string text = shown.user;
    if (const std::string reply = shown.reply(); !reply.empty())
      text += (text.empty() ? "=> " : " => ") + reply;
    if (!shown.action.empty()) text += (shown.action_is_file ? " | edited " : " $ ") + shown.action;
    fields = {
        turn.id, day_of(turn.time), "turn", turn.source, std::string(search::project_name(turn.project)),
        text};
  }
  as_fields(std::move(fields));
}

void Printer::as_fields(std::vector<std::string> fields) {
  for (std::string& field : fields) field = field.empty() ? "-" : printable_line(field);
  out_.line(join(fields, "\t"));
}

void Printer::for_terminal(const search::Hit& hit, search::TermFinder& finder, Extent extent) {
  const search::Highlight highlight = colour_ ? kMatch : search::Highlight{};
  if (const Memory* memory = hit.memory()) {
    heading(styled(kMemoryColour, kind_shown(*memory)), search::sources_of(*memory), memory->project,
            memory->updated.value_or(now()), memory->id);
    out_.line("  " + search::snippet_of(memory->text, finder, 600, highlight).text +
              styled(kDim, assistant_note(*memory)));
    return;
  }
  const Turn& turn = *hit.turn();
  heading(styled(kTurnColour, "turn"), turn.source, turn.project, *turn.time, turn.id);
  if (extent == Extent::kWhole) {
    labelled("you", printable(turn.user));
    for (const Command& command : turn.commands)
      labelled(command.failed ? "fail" : "ran", printable(command.run));
    labelled("ai", printable(turn.assistant));
    return;
  }
  const search::TurnSnippet snippet = search::snippet_of(hit, finder, text_width(), highlight);
  labelled("you", snippet.user);
  labelled("ai", snippet.passage);
  labelled(snippet.passage.empty() ? "ai" : "", snippet.outcome);
  labelled("did", snippet.action);
}

void Printer::command(const search::WorkingCommand& command) {
  if (json_) return out_.line(to_json(command));
  work(command.last, "worked " + search::how_often(command), command.run);
  if (!terminal_) return;
  labelled("$", printable(command.run));
  labelled("for", abbreviate(command.request, text_width()));
}

void Printer::change(const search::FileChange& change) {
  if (json_) return out_.line(to_json(change));
  work(change.occasion, change.file,
       change.request + (change.outcome.empty() ? "" : " => " + change.outcome));
  if (!terminal_) return;
  labelled("you", abbreviate(change.request, text_width()));
  labelled("ai", change.outcome);
}

// Prints the heading on a terminal, and the whole line with `text` in a pipe.
void Printer::work(const search::Occasion& occasion, const std::string& kind, std::string text) {
  if (terminal_) {
    return heading(styled(kTurnColour, printable_line(kind)), occasion.source, occasion.project,
                   occasion.time, occasion.turn);
  }
  as_fields({occasion.turn, day_of(occasion.time), kind, occasion.source,
             std::string(search::project_name(occasion.project)), std::move(text)});
}

void Printer::heading(std::string_view kind, std::string_view source, std::string_view project, Time time,
                      std::string_view id) {
  std::vector<std::string> parts{std::string(source), std::string(search::project_name(project)),
                                 format_age(time, now()), std::string(id)};
  std::erase(parts, "");
  if (!std::exchange(first_, false)) out_.line("");
  out_.line(fmt::format("{}  {}", kind, styled(kDim, printable_line(join(parts, " · ")))));
}

void Printer::labelled(std::string_view label, std::string_view text) {
  if (text.empty()) return;
  for (const std::string_view line : split(text, '\n')) {
    out_.line(styled(kDim, fmt::format("  {:{}}", std::exchange(label, ""), kLabelWidth - 2)).append(line));
  }
}

std::string Printer::styled(std::string_view code, std::string_view text) const {
  return colour_ && !text.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

void Printer::history(const Memory& memory, const std::vector<Memory>& predecessors,
                      const search::SearchContext& context) {
  hit({memory}, {});
  if (json_) {
    for (const Memory& old : predecessors) as_json({old});
    return;
  }
  const auto say = [this](const std::string& line) { out_.line("  " + printable_line(line)); };
  say(fmt::format("by {}, confidence {}{}", name_of(memory.by), memory.confidence,
                  memory.pinned ? ", pinned" : ""));

  std::vector<std::pair<std::optional<Time>, std::string>> events;
  events.reserve(memory.evidence.size());
  for (const Evidence& evidence : memory.evidence) {
    events.emplace_back(evidence.time,
                        fmt::format("said {}in {}, turn {}: \"{}\"", differs(evidence) ? "otherwise " : "",
                                    evidence.source, evidence.turn, evidence.quote));
  }
  if (memory.evidence.empty())
    events.emplace_back(memory.created, "stored from " + search::sources_of(memory));
  for (const Ending& ending : memory.ended) {
    const auto successor = context.memory(ending.by);
    events.emplace_back(ending.time, ending.by.empty() ? "taken back"
                                                       : fmt::format("superseded by {}: {}", ending.by,
                                                                     successor ? successor->text : ""));
  }
  for (const Memory& old : predecessors)
    events.emplace_back(old.created, fmt::format("earlier memory {}: {}", old.id, old.text));
  if (const auto use = context.fading.use_of(memory.id)) {
    events.emplace_back(use->last, fmt::format("last recalled ({} times in all)", use->count));
  }
  std::ranges::stable_sort(events, {}, [](const auto& event) { return event.first; });
  for (const auto& [time, text] : events) say(day_of(time) + "  " + text);
}

}  // namespace om
