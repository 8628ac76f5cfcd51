// Cursor: where its two stores are, and the transcripts of its agent, as JSON lines or as plain text.
#include "tools/om-parse/sources/cursor.h"

#include <utility>

#include "common/base/util/utf8.h"
#include "common/store/project/pattern.h"
#include "tools/om-parse/tool_calls.h"

namespace om::parse::cursor {
namespace {

bool is_workspace_database(std::string_view path) {
  return std::ranges::count(path, '/') == 1 && (path.ends_with('/') || path.ends_with("/state.vscdb"));
}

// <project>/agent-transcripts/<id>.txt or .../<id>/<id>.jsonl
bool is_transcript(std::string_view path) {
  const std::vector<std::string_view> parts = split(path, '/');
  if (parts.size() < 3) return path.ends_with('/');
  return parts[1] == "agent-transcripts" && !path.ends_with("/subagents/") &&
         (path.ends_with('/') || contains(parts.back(), ".jsonl") || contains(parts.back(), ".txt"));
}

std::vector<Place> places(const Store& /*store*/) {
  const Path user = application_settings_directory() / "Cursor/User";
  return {{user / "globalStorage/state.vscdb"},
          {user / "workspaceStorage", is_workspace_database},
          {folder_from("CURSOR_DATA_DIR", ".cursor") / "projects", is_transcript},
          {folder_from("CURSOR_CONFIG_DIR", ".cursor") / "projects", is_transcript}};
}

// A project's name is its path with dashes for all punctuation. This searches the disk for that path.
std::string folder_with_slug(const Path& below, std::string_view slug) {
  if (slug.empty()) return below.string();
  std::error_code failed;
  for (std::filesystem::directory_iterator entry(below, failed), end; !failed && entry != end;
       entry.increment(failed)) {
    const std::string part = slug_of(entry->path().filename().string());
    std::string_view rest = slug;
    if (part.empty() || !consume(rest, part) || !(rest.empty() || consume(rest, "-"))) continue;
    if (std::string folder = folder_with_slug(entry->path(), rest); !folder.empty()) return folder;
  }
  return {};
}

// Parses "Tuesday, Jul 21, 2026, 1:11 PM (UTC+5:30)"
std::optional<Time> time_in(std::string_view stamp) {
  std::string spaced(stamp);
  std::ranges::replace_if(
      spaced, [](char c) { return !is_alnum(c); }, ' ');
  spaced = squeeze(spaced);
  const std::vector<std::string_view> words = split(spaced, ' ');
  if (words.size() < 7) return std::nullopt;
  const auto number = [&](std::size_t at) {
    return at < words.size() ? parse_integer<short>(words[at]).value_or(0) : 0;
  };
  const std::size_t month =
      std::string_view("JanFebMarAprMayJunJulAugSepOctNovDec").find(words[1].substr(0, 3));
  if (month == std::string_view::npos) return std::nullopt;
  const auto date = std::chrono::year(number(3)) / static_cast<int>(month / 3 + 1) / number(2);
  if (!date.ok() || number(3) < 2000 || number(3) > 9000) return std::nullopt;
  const int hour = number(4) % 12 + (words[6] == "PM" ? 12 : 0);
  const int zone = (number(8) * 60 + number(9)) * (contains(stamp, "UTC-") ? -1 : 1);
  return std::chrono::sys_days(date) + std::chrono::minutes(hour * 60 + number(5) - zone);
}

class Transcript {
 public:
  explicit Transcript(Reading& reading)
      : conversation_(reading), reading_(reading), time_(reading.modified()) {
    const std::string_view path = reading.origin();
    const std::size_t folder = path.rfind(kFolder);
    const std::string_view below =
        folder == std::string_view::npos ? name_in(path) : path.substr(folder + kFolder.size());
    conversation_.id = below.substr(0, below.find_first_of("./"));
    is_wanted_ = !contains(path, "/subagents/") && !editor_has(reading, conversation_.id);
    reading.folder_slug.clear();
    if (is_wanted_ && folder != std::string_view::npos) {
      const std::string slug = slug_of(name_in(path.substr(0, folder)));
      if (!slug.empty()) conversation_.folder = folder_with_slug("/", slug);
      // A window without a folder, or with several, has a number or a word for its name.
      if (contains(slug, "-") && slug != "empty-window") reading.folder_slug = slug;
    }
  }

  bool is_wanted() const { return is_wanted_; }
  Conversation& conversation() { return conversation_; }

  void prompt(std::string_view text) {
    constexpr std::string_view kOpen = "<user_query>";
    text = trim(text);
    const std::size_t open =
        text.starts_with('<') || text.starts_with('[') ? text.find(kOpen) : std::string_view::npos;
    const std::size_t close = text.rfind("</user_query>");
    // Stamps are to the minute, so a millisecond more keeps the turns in order.
    const auto stamp = time_in(between(text.substr(0, open), "<timestamp>", "</timestamp>").value_or(""));
    time_ = stamp && *stamp != stamp_ ? *stamp : time_ + std::chrono::milliseconds(1);
    stamp_ = stamp;
    bool is_notice = false;
    if (open != std::string_view::npos && close != std::string_view::npos && open < close) {
      // A notice can also come with a person's query. Only that has lines of its own.
      const std::string_view query = text.substr(open + kOpen.size());
      is_notice = contains(text.substr(0, open), "_notification>") && !is_space(query.front());
      text = trim(text.substr(open + kOpen.size(), close - open - kOpen.size()));
    } else {
      while (take_element(text, {"timestamp", "user_info", "system_reminder", "attached_files", "rules",
                                 "open_and_recently_viewed_files", "git_status", "system_notification"})) {
      }
      if (text.starts_with(kOpen)) return;  // Still being written.
    }
    if (text.empty()) return reading_.note_unknown_entry();
    const std::string name = names_.next(conversation_.id, text);
    conversation_.prompt(name, time_, text);
    conversation_.alias(name);
    conversation_.correct(is_notice ? wire::TypedText() : typed_text(text));
  }

  void reply(std::string_view text) {
    constexpr std::string_view kHidden = "[REDACTED]";
    for (text = trim(text); text.ends_with(kHidden); text = trim(text)) text.remove_suffix(kHidden.size());
    conversation_.reply(text);
  }

  // No outcome is recorded, so each call counts as having worked.
  void call(std::string_view tool, json::Value input) {
    note_tool_call(conversation_, "", tool, input);
    conversation_.outcome("", false);
  }

 private:
  static constexpr std::string_view kFolder = "/agent-transcripts/";

  Conversation conversation_;
  Reading& reading_;
  TurnNames names_{kNamePrefix};
  Time time_;
  std::optional<Time> stamp_;
  bool is_wanted_ = false;
};

bool is_line_of_transcript(json::Value entry) {
  return is_one_of(entry["role"].str(), {"user", "assistant"}) && entry["message"]["content"] &&
         !entry["type"];
}

void read_lines(Entries& entries, Reading& reading) {
  Transcript transcript(reading);
  if (!transcript.is_wanted()) return;
  while (const json::Value entry = entries.next()) {
    const json::Value content = entry["message"]["content"];
    if (entry["role"].str() == "user") {
      transcript.prompt(text_of(content));
    } else if (entry["role"].str() == "assistant") {
      for (const std::string_view text : texts_of(content)) transcript.reply(text);
      for (const json::Value block : content.items()) transcript.call(block["name"].str(), block["input"]);
    }
  }
  transcript.conversation().finish();
}

// Reads the text after "assistant:". A bracketed line and the indented ones under it are not the reply.
void read_reply_section(Transcript& transcript, std::string_view section) {
  std::string text;
  std::string_view tool;
  bool in_aside = false;
  for (std::string_view line : split(section, '\n')) {
    if (starts_with_any(line, {"[Thinking]", "[Tool call]", "[Tool result]"})) {
      transcript.reply(std::exchange(text, {}));
      tool = consume(line, "[Tool call]") ? trim(line) : "";
      in_aside = true;
    } else if (!in_aside || (!line.empty() && !is_space(line.front()))) {
      text.append(line) += '\n';
      in_aside = false;
    } else if (const std::size_t colon = line.find(": "); !tool.empty() && colon != std::string_view::npos) {
      json::Writer argument;
      argument.begin_object().field(trim(line.substr(0, colon)), line.substr(colon + 2)).end_object();
      if (starts_with_any(line, {"  command: ", "  path: "}))
        transcript.call(tool, json::Document(argument.take()).root());
    }
  }
  transcript.reply(text);
}

bool is_text_transcript(std::string_view head) {
  return starts_with_any(trim(head), {"user:\n", "user:\r\n"}) &&
         (contains(head, "\n<") || contains(head, "\nassistant:"));
}

void read_text(Input& input, Reading& reading) {
  Transcript transcript(reading);
  if (!transcript.is_wanted()) return;
  const std::string text = repair_utf8(input.rest());
  std::string_view speaker;
  std::string section;
  bool in_query = false;
  const auto end_section = [&] {
    if (speaker == "user:") transcript.prompt(section);
    if (speaker == "assistant:") read_reply_section(transcript, section);
    section.clear();
  };
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (!in_query && (line == "user:" || line == "assistant:")) {
      end_section();
      speaker = line;
      continue;
    }
    section.append(line) += '\n';
    if (speaker == "user:")
      in_query = (in_query || line.starts_with("<user_query>")) && !line.ends_with("</user_query>");
  }
  end_section();
  transcript.conversation().finish();
}

}  // namespace

extern constexpr Source kSource{.name = "cursor",
                                .places = places,
                                .json = {is_line_of_transcript, read_lines},
                                .database = {is_editor_database, read_editor_database},
                                .text = {is_text_transcript, read_text}};

}  // namespace om::parse::cursor
