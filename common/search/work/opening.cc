#include "common/search/work/opening.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/search/work/handoff_text.h"
#include "common/search/work/usual_commands.h"
#include "common/store/project/enclosing.h"

namespace om::search {
namespace {

bool names_any(const std::vector<PlacePattern>& patterns, const std::vector<std::string>& places) {
  return std::ranges::any_of(patterns, [&](const PlacePattern& pattern) {
    return std::ranges::any_of(places,
                               [&](const std::string& place) { return pattern.matched_length(place) != 0; });
  });
}

Paragraph usual_commands_line(const SearchContext& context, const Filter& filter) {
  HiddenFacts hidden(context);
  std::vector<std::string> parts;
  LineSource source{LineSource::Kind::kCommands};
  for (const UsualCommand& command : usual_commands(context, filter, hidden)) {
    parts.push_back(fmt::format("{} with `{}`", command.purpose, command.run));
    source.turns.push_back(command.turn);
  }
  if (parts.empty()) return {};
  return {"Usual commands here: " + join(parts, ", ") + ".\n", {source}};
}

// A line of a hand-off is a label and a quote, which may be shortened. One that quotes nothing stands for the
// conversations as a whole.
LineSource source_of_work(std::string_view line, const std::vector<Handoff>& handoffs) {
  if (line.empty()) return {};
  if (!consume(line, "- ")) line.remove_prefix(std::min(line.find(": "), line.size()));
  consume(line, ": ");
  consume(line, "…");
  const std::string_view words = trim(line.substr(0, line.find("…")));
  LineSource quoting{LineSource::Kind::kWork};
  LineSource whole = quoting;
  for (const Handoff& handoff : handoffs) {
    whole.turns.push_back(handoff.quotes.front().turn);
    for (const Quote& quote : handoff.quotes) {
      if (!words.empty() && contains(quote.text, words)) quoting.turns.push_back(quote.turn);
    }
  }
  return quoting.turns.empty() ? whole : quoting;
}

Paragraph short_handoff(const std::vector<Handoff>& handoffs, Time today) {
  Paragraph paragraph{short_handoff_text(handoffs, today)};
  for (const std::string_view line : split(paragraph.text, '\n'))
    paragraph.lines.push_back(source_of_work(line, handoffs));
  paragraph.lines.pop_back();  // Nothing follows the last line break.
  return paragraph;
}

}  // namespace

OpeningSettings opening_settings(const Config& config, std::optional<std::size_t> budget) {
  OpeningSettings settings{budget.value_or(configured_budget(config))};
  for (const std::string& entry : config.texts("hide_commands_in").value_or(std::vector<std::string>())) {
    try {
      settings.hide_commands_in.emplace_back(entry);
    } catch (const Error&) {
      config.refuse("hide_commands_in", "a list of folders or git remotes");
    }
  }
  return settings;
}

Briefing open_session(const SearchContext& context, const SearchRequest& request,
                      const OpeningSettings& settings, const Asker& asker, const Told& told) {
  const Filter filter = work_filter(request);
  if (told.history || filter.projects == no_project_values())
    return brief(context, request, settings.budget, told);
  ProjectWork work;
  if (!names_any(settings.hide_commands_in, filter.projects))
    work.commands = usual_commands_line(context, filter);
  if (!asker.has_worked) work.handoff = short_handoff(recent_work(context, request, asker), context.today);
  return brief(context, request, settings.budget, told, work);
}

Briefing open_session_by_hook(const SearchContext& context, const SearchRequest& request,
                              OpeningSettings settings, const Asker& asker, const Told& told,
                              std::size_t room) {
  for (settings.budget = std::min(settings.budget, kMaxReplyBytes / 3);;) {
    Briefing briefing = open_session(context, request, settings, asker, told);
    briefing.text = without_inner_end_tags(std::move(briefing.text));
    if (briefing.text.size() <= room) return briefing;
    settings.budget = settings.budget * room / briefing.text.size();
  }
}

void limit_to_folder(SearchRequest& request) {
  if (request.filter.projects.empty() && request.here.root.empty())
    request.filter.projects = no_project_values();
}

std::string without_inner_end_tags(std::string framed) {
  for (std::size_t at = 0; (at = framed.find("</", at)) < framed.rfind("</");) framed.replace(at, 1, "‹");
  for (std::size_t at = 0; (at = framed.find("&lt;", at)) != std::string::npos;) framed.replace(at, 4, "‹");
  return framed;
}

}  // namespace om::search
