#include "common/search/work/handoff_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "common/base/text/frame.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/reply_outcome.h"
#include "common/store/records/assistant_written.h"

namespace om::search {
namespace {

constexpr std::size_t kLongestShortHandoff = 900;

// How much of each part is kept. The sizes are in characters.
struct HandoffDetail {
  std::size_t request_size;
  std::size_t outcome_size;
  std::size_t item_size;  // Of a file's name, a command, an error, and the agent's last words.
  std::size_t files;
  std::size_t failures;
  std::size_t step_size = 240;
  std::size_t steps = 1000;
};

constexpr auto kHandoffDetails = std::to_array<HandoffDetail>({{600, 650, 240, 12, 4},
                                                               {400, 500, 180, 10, 3},
                                                               {280, 350, 140, 8, 3},
                                                               {180, 220, 100, 4, 2},
                                                               {140, 140, 80, 3, 1},
                                                               {100, 80, 60, 1, 1},
                                                               {100, 0, 0, 0, 0},
                                                               {100, 0, 0, 0, 0, 100},
                                                               {80, 0, 0, 0, 0, 60},
                                                               {80, 0, 0, 0, 0, 40},
                                                               {80, 0, 0, 0, 0, 40, 30},
                                                               {80, 0, 0, 0, 0, 40, 15},
                                                               {80, 0, 0, 0, 0, 40, 6},
                                                               {60, 0, 0, 0, 0, 40, 2}});
constexpr std::size_t kDetailOfShortForm = 3;

Handoff with_detail(Handoff handoff, const HandoffDetail& detail) {
  const auto shorten = [](std::string& text, std::size_t size) {
    text = size == 0 ? "" : abbreviate(text, size);
  };
  const auto shorten_outcome = [](std::string& text, std::size_t size) {
    if (count_characters(text) > size) text = outcome_in(text, size);
  };
  const auto keep = [](auto& list, std::size_t count) { list.resize(std::min(list.size(), count)); };

  shorten(handoff.first_request, std::min(detail.request_size, detail.outcome_size) / 2);
  shorten(handoff.request, detail.request_size);
  shorten(handoff.latest_request, std::min(detail.request_size, detail.outcome_size) * 3 / 4);
  shorten_outcome(handoff.outcome, detail.outcome_size);
  shorten_outcome(handoff.follow_up_outcome, detail.outcome_size / 2);
  if (handoff.follow_up_outcome.empty()) handoff.follow_up.clear();
  shorten(handoff.last_words, detail.item_size);
  keep(handoff.files, detail.files);
  for (std::string& file : handoff.files) shorten(file, detail.item_size);
  keep(handoff.failing, detail.failures);
  for (Command& command : handoff.failing) {
    shorten(command.run, detail.item_size);
    shorten(command.error, detail.item_size);
  }
  handoff.more_steps = handoff.open_steps.size() - std::min(handoff.open_steps.size(), detail.steps);
  keep(handoff.open_steps, detail.steps);
  for (std::string& step : handoff.open_steps) shorten(step, detail.step_size);
  return handoff;
}

// Calls `write(handoffs, number left out)` with less and less detail, and returns the first result that fits.
template <typename Write>
std::string fit_handoffs(std::span<const Handoff> handoffs, std::size_t first_detail, std::size_t characters,
                         Write write) {
  for (std::size_t count = handoffs.size(); count > 0; --count) {
    for (const HandoffDetail& detail : std::span(kHandoffDetails).subspan(first_detail)) {
      std::vector<Handoff> shown;
      for (const Handoff& handoff : handoffs.first(count)) shown.push_back(with_detail(handoff, detail));
      std::string text = write(shown, handoffs.size() - count);
      if (count_characters(text) < characters) return text;
    }
  }
  return {};
}

std::string describe_handoff(const Handoff& handoff, Time today) {
  std::string text =
      fmt::format("{}, {} ({})",
                  handoff.source == kAssistantSource ? "written by an assistant through mcp" : handoff.source,
                  format_age(handoff.time, today), format_day(handoff.time, Zone::kLocal));
  if (!handoff.branch.empty()) text += ", on branch " + handoff.branch;
  text += '\n';
  const auto add = [&](std::string_view label, const std::string& quote) {
    if (!quote.empty()) text += fmt::format("{}: {}\n", label, quote);
  };
  add("Began with", handoff.first_request);
  add(handoff.request_origin.empty() ? "Request" : "Request (" + handoff.request_origin + ")",
      handoff.request);
  add("Latest request", handoff.latest_request);
  const char* const outcome = handoff.is_cut_off ? "Outcome so far" : "Outcome";
  add(handoff.is_earlier_outcome ? "Outcome before that request" : outcome, handoff.outcome);
  add("After \"" + handoff.follow_up + '"', handoff.follow_up_outcome);
  add("Stopped mid-turn, after saying", handoff.last_words);
  if (handoff.is_cut_off && handoff.last_words.empty()) text += "Stopped mid-turn.\n";
  add("Files last edited", join(handoff.files, ", "));
  for (const Command& command : handoff.failing)
    add("Still failing", '`' + command.run + '`' + (command.error.empty() ? "" : " with: " + command.error));
  if (!handoff.open_steps.empty()) {
    text += handoff.turns_since_plan == 0
                ? "Open steps:\n"
                : fmt::format("Open steps, as of {} earlier:\n", counted(handoff.turns_since_plan, "turn"));
  }
  for (const std::string& step : handoff.open_steps) text += "- " + step + '\n';
  if (handoff.more_steps != 0) text += fmt::format("- and {} more\n", handoff.more_steps);
  return text + "Conversation: " + handoff.conversation + '\n';
}

std::string describe_handoffs(const std::vector<Handoff>& handoffs, std::size_t left_out, Time today) {
  const std::string& project = handoffs.front().project;
  const std::string place = project.empty() ? "" : " in " + project;
  if (handoffs.size() + left_out == 1)
    return fmt::format("Where the work{} stood: {}", place, describe_handoff(handoffs.front(), today));
  std::string text =
      fmt::format("{} conversations{} are in progress. Only the user can say which to carry on.\n",
                  handoffs.size() + left_out, place);
  for (std::size_t at = 0; at < handoffs.size(); ++at)
    text += fmt::format("\n{}. {}", at + 1, describe_handoff(handoffs[at], today));
  return left_out == 0 ? text : text + fmt::format("\nAnd {} more.\n", left_out);
}

void write_handoff(json::Writer& out, const Handoff& handoff) {
  out.begin_object().field("conversation", handoff.conversation).field("source", handoff.source);
  out.field("time", format_time(handoff.time)).optional_field("project", handoff.project);
  out.optional_field("branch", handoff.branch).optional_field("request", handoff.request);
  out.optional_field("first_request", handoff.first_request);
  out.optional_field("latest_request", handoff.latest_request);
  out.optional_field(handoff.is_earlier_outcome ? "earlier_outcome" : "outcome", handoff.outcome);
  out.optional_field("follow_up", handoff.follow_up)
      .optional_field("follow_up_outcome", handoff.follow_up_outcome);
  out.field("cut_off", handoff.is_cut_off).optional_field("last_words", handoff.last_words);
  out.key("files").list(handoff.files).key("failing").begin_array();
  for (const Command& command : handoff.failing)
    out.begin_object().field("run", command.run).optional_field("error", command.error).end_object();
  out.end_array().key("open_steps").list(handoff.open_steps);
  if (handoff.more_steps != 0) out.field("more_steps", handoff.more_steps);
  out.end_object();
}

}  // namespace

std::string handoff_text(const std::vector<Handoff>& handoffs, Time today) {
  const std::string_view hint =
      handoffs.size() == 1 ? "get_conversation or om-grep --conversation ID has its turns."
                           : "\nget_handoff or om-grep --handoff --conversation ID has more on each.";
  return fit_handoffs(handoffs, 0, kLongestHandoff,
                      [&](const std::vector<Handoff>& shown, std::size_t left_out) {
                        return frame(describe_handoffs(shown, left_out, today).append(hint));
                      });
}

std::string handoff_json(const std::vector<Handoff>& handoffs) {
  return fit_handoffs(handoffs, 0, kLongestHandoff,
                      [](const std::vector<Handoff>& shown, std::size_t left_out) {
                        json::Writer out;
                        begin_record(out, "handoff");
                        out.key("conversations").begin_array();
                        for (const Handoff& handoff : shown) write_handoff(out, handoff);
                        out.end_array();
                        if (left_out != 0) out.field("more", left_out);
                        return out.end_object().take();
                      });
}

std::string short_handoff_text(const std::vector<Handoff>& handoffs, Time today) {
  // The short form says what the work is. Its files and commands matter only to a session that takes it up.
  std::vector<Handoff> summaries = handoffs;
  for (Handoff& handoff : summaries) {
    handoff.files.clear();
    handoff.failing.clear();
    handoff.follow_up_outcome.clear();
  }
  return fit_handoffs(summaries, kDetailOfShortForm, kLongestShortHandoff,
                      [&](const std::vector<Handoff>& shown, std::size_t left_out) {
                        return describe_handoffs(shown, left_out, today) +
                               "get_handoff or om-grep --handoff has more, if the user wants to carry on.\n";
                      });
}

}  // namespace om::search
