// Aider: one Markdown file in each repository, to which every chat is appended.
//
// A line of a prompt starts with "#### ", and a line of Aider's own with "> ". Both end in two spaces. The
// model's reply is written as it is, and may have headings and quotations that look much the same.
#include "tools/om-parse/authors.h"
#include "tools/om-parse/messages.h"
#include "tools/om-parse/places.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/turn_names.h"

namespace om::parse::aider {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::string_view kFile = ".aider.chat.history.md";
constexpr std::string_view kHeading = "# aider chat started at ";

std::vector<Place> places(const Store& store) {
  const Path file = expand_home(environment("AIDER_CHAT_HISTORY_FILE").value_or(std::string(kFile)));
  std::vector<Place> all{{home_directory() / file}};
  if (file.is_absolute()) return all;
  for (const Path& project : known_projects(store)) all.push_back({project / file});
  return all;
}

bool recognises(std::string_view head) { return trim(head).starts_with(kHeading); }

bool is_prompt_line(std::string_view line) { return line.starts_with("#### ") || line == "####"; }
bool is_quoted(std::string_view line) { return line.starts_with("> ") || line == ">"; }

// The prompts that Aider writes for /lint, /help and comments in watched files.
bool is_template(std::string_view text) {
  return starts_with_any(text,
                         {"# Fix any errors below", "# Question: ", "I ran this command:",
                          "I've written your instructions in comments", "/ask\nFind the \"AI\" comments"});
}

// After "All" or "Skip all", Aider logs each further question and its answer as if it were a prompt.
bool is_answered_question(std::string_view text) {
  return !contains(text, "\n") && contains(text, "? (Y)es/(N)o/") && text_after(text, "]:").size() == 1;
}

class Chat {
 public:
  // `lines` starts with the heading.
  Chat(Lines lines, const LineSet& by_others, Reading& reading)
      : by_others_(by_others),
        lines_(lines.subspan(1)),
        since_prompt_(lines_),
        start_(trim(lines.front().substr(kHeading.size()))),
        conversation_(reading, "aider " + start_),
        time_(local_time(start_, "%Y-%m-%d %H:%M:%S").value_or(reading.modified())) {
    const Path file = reading.origin();
    if (file.filename() == kFile) conversation_.folder = file.parent_path().string();
    has_spaces_ = std::ranges::any_of(
        lines_, [](std::string_view line) { return is_prompt_line(line) && line.ends_with("  "); });
    reports_tokens_ =
        std::ranges::any_of(lines_, [](std::string_view line) { return line.starts_with("> Tokens: "); });
  }

  void read() {
    while (!lines_.empty()) {
      if (const std::size_t count = prompt_lines(); count > 0) {
        read_prompt(take(count));
      } else if (is_quoted(lines_.front()) && (follows_marked_line_ || is_marked(lines_.front()))) {
        read_notice();
      } else {
        const std::string_view line = take(1).front();
        if (line.starts_with("```")) in_fence_ = !in_fence_;
        if (!reply_.empty() || !line.empty()) reply_.append(line) += '\n';
        follows_marked_line_ = false;
      }
    }
    end_reply();
    conversation_.finish();
  }

 private:
  Lines take(std::size_t count) { return std::exchange(lines_, lines_.subspan(count)).first(count); }

  // If an editor has removed the trailing spaces, only code blocks can be told from Aider's own lines.
  bool is_marked(std::string_view line) const { return has_spaces_ ? line.ends_with("  ") : !in_fence_; }

  // Returns the length of the prompt that starts here, or 0.
  std::size_t prompt_lines() const {
    // Such versions end a reply with a notice, or with two blank lines if it was interrupted.
    if (reports_tokens_ && !reply_.empty() && !reply_.ends_with("\n\n\n")) return 0;
    const auto end = std::ranges::find_if_not(
        lines_, [this](std::string_view line) { return is_prompt_line(line) && is_marked(line); });
    const bool stands_alone = end == lines_.end() || trim(*end).empty() || is_quoted(*end);
    return stands_alone ? static_cast<std::size_t>(end - lines_.begin()) : 0;
  }

  // A command such as /ask logs its argument again, and architect mode sends the model's plan as a prompt. If
  // a quotation in the plan was taken for a notice, `echo_` has only the part after it.
  bool is_echo(const std::string& prompt, Lines since_last_prompt) const {
    return prompt == echo_ || (!echo_.empty() && prompt.ends_with(echo_) &&
                               contains(squeeze(join(since_last_prompt, "\n")), prompt));
  }

  void read_prompt(Lines lines) {
    end_reply();
    std::string joined;
    for (std::string_view line : lines) {
      if (line.ends_with("  ")) line.remove_suffix(2);
      joined.append(line.substr(std::min<std::size_t>(5, line.size()))) += '\n';
    }
    std::string_view text = trim(joined);
    if (is_answered_question(text)) return;
    const bool is_repeated = is_echo(squeeze(text), Lines(since_prompt_.begin(), lines.begin()));
    since_prompt_ = lines_;
    echo_.clear();
    // Early versions go on with the reply once the file that the model asked for has been added.
    if (is_repeated || text == "<blank>" || text.starts_with("/add ")) return;
    // A pull in the middle of a chat puts the rest of it under someone else's heading.
    if (std::ranges::all_of(lines, [this](std::string_view line) { return by_others_.contains(trim(line)); }))
      return conversation_.dismiss();
    if (is_template(text) || text.starts_with('!')) return conversation_.dismiss();
    if (is_slash_command(text)) {
      const std::string_view command = text.substr(0, text.find_first_of(" \n"));
      if (!is_one_of(command, {"/ask", "/code", "/architect", "/context"}) || command == text)
        return conversation_.dismiss();
      text = text_after(text, command);
      echo_ = squeeze(text);
    }
    conversation_.prompt(names_.next(start_, text), time_ += std::chrono::milliseconds(1), text);
    conversation_.model(model_);
  }

  void read_notice() {
    end_reply();
    // Only the first line of a notice is quoted, and only the last ends in spaces.
    auto last = std::ranges::find_if(lines_, [this](std::string_view line) { return is_marked(line); });
    // Suggested commands are padded to one width, so more than two spaces do not end the notice.
    while (lines_.end() - last > 1 && last->ends_with("   ") && !last[1].empty() && !is_quoted(last[1]))
      ++last;
    std::string_view notice =
        take(last == lines_.end() ? 1 : static_cast<std::size_t>(last - lines_.begin()) + 1).front();
    notice = trim(notice.substr(1));
    if (consume(notice, "Applied edit to ")) {
      conversation_.edit("", notice);
      conversation_.outcome("", false);
    } else if (consume(notice, "Running ")) {
      conversation_.command("", notice);
    } else if (consume(notice, "Model: ") || consume(notice, "Main model: ") || consume(notice, "Models: ")) {
      model_ = text_before(notice, " ");
    } else if (model_.empty() && contains(notice, "aider")) {  // The command line.
      conversation_.unattended |= contains_any(notice, {" -m ", " --message", " --msg ", " -f "});
    }
  }

  void end_reply() {
    const std::string_view visible = without_thinking(reply_);
    if (!visible.empty()) echo_ = squeeze(visible);
    conversation_.reply(visible);
    reply_.clear();
    follows_marked_line_ = true;
    in_fence_ = false;
  }

  const LineSet& by_others_;
  Lines lines_;         // Those that are still to be read.
  Lines since_prompt_;  // Starts after the last prompt.
  std::string start_;
  Conversation conversation_;
  TurnNames names_;
  Time time_;
  std::string model_;
  std::string reply_;
  std::string echo_;  // A text that Aider may log again as the next prompt.
  bool has_spaces_ = false;
  bool reports_tokens_ = false;
  bool follows_marked_line_ = false;
  bool in_fence_ = false;
};

void read(Input& input, Reading& reading) {
  std::string text;
  const std::vector<std::string_view> lines = read_lines(input, text);
  const LineSet by_others = reading.was_discovered() ? lines_by_others(reading.origin()) : LineSet();
  std::size_t skipped = 0;
  const auto is_heading = [](std::string_view line) { return line.starts_with(kHeading); };
  for (auto begin = std::ranges::find_if(lines, is_heading); begin != lines.end();) {
    const auto end = std::find_if(begin + 1, lines.end(), is_heading);
    if (by_others.contains(trim(*begin))) {
      ++skipped;
    } else {
      Chat(Lines(begin, end), by_others, reading).read();
    }
    begin = end;
  }
  reading.skipped_by_others(skipped);
}

}  // namespace

extern constexpr Source kSource{.name = "aider", .places = places, .text = {recognises, read}};

}  // namespace om::parse::aider
