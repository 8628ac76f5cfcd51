// The Gemini app's part of Google Takeout's "My Activity": an array of records, newest first, that are not
// grouped into conversations. A prompt's record is titled with a label, in the account's language, and the
// prompt. Other kinds of activity are mixed in.
#include "tools/om-parse/conversation.h"
#include "tools/om-parse/html.h"
#include "tools/om-parse/text.h"

namespace om::parse::gemini_web {
namespace {

constexpr std::string_view kEnglishLabel = "Prompted ";
constexpr std::size_t kRecordsToLearnFrom = 200;

bool recognises(json::Value entry) {
  if (!entry["title"].is_string() || !entry["time"].is_string()) return false;
  const std::string product = entry["header"].dump() + entry["products"].dump();
  return contains(product, "Gemini") || contains(product, "Bard") ||
         (!entry["header"] && (entry["safeHtmlItem"] || entry["title"].str().starts_with(kEnglishLabel)));
}

struct Record {
  std::string title;
  std::string time;
  std::string reply;
};

// Only prompts are answered, so the label is what most answered titles start with: up to a colon if there
// is one, else the first word.
std::string label_of(const std::vector<Record>& records) {
  std::map<std::string, std::size_t> up_to_colon;
  std::map<std::string, std::size_t> first_words;
  std::size_t answered = 0;
  for (const Record& record : records) {
    if (record.title.starts_with(kEnglishLabel)) return std::string(kEnglishLabel);
    if (record.reply.empty()) continue;
    ++answered;
    const std::string start = record.title.substr(0, 48);
    if (contains(start, ":")) ++up_to_colon[start.substr(0, start.find(':') + 1)];
    if (contains(start, " ")) ++first_words[start.substr(0, start.find(' ') + 1)];
  }
  for (const auto* counts : {&up_to_colon, &first_words}) {
    for (const auto& [label, count] : *counts) {
      if (2 * count > answered && (count > 1 || counts == &up_to_colon)) return label;
    }
  }
  return {};
}

void send(Outbox& outbox, Reading& reading, const Record& record, std::string_view label) {
  std::string_view prompt = record.title;
  // Without a label, an answer is the only sign of a prompt.
  if (label.empty() ? record.reply.empty() : !consume(prompt, label)) return;
  reading.understood();
  outbox.add({.id = make_id({record.time, digest_of(prompt)}),
              .time = parse_time(record.time),
              .user = std::string(trim(prompt)),
              .assistant = record.reply},
             "");
}

void read(Entries& entries, Reading& reading) {
  const auto next = [&]() -> std::optional<Record> {
    json::Value entry = entries.next();
    while (entry && !recognises(entry)) entry = entries.next();
    if (!entry) return std::nullopt;
    Record record{std::string(entry["title"].str()), std::string(entry["time"].str())};
    // Google separates a label from what follows with a non-breaking space.
    if (const std::size_t at = record.title.substr(0, 48).find("\u00A0"); at != std::string::npos) {
      record.title.replace(at, 2, " ");
    }
    for (const json::Value item : entry["safeHtmlItem"].items()) {
      add_paragraph(record.reply, text_of_html(item["html"].str()));
    }
    return record;
  };

  std::vector<Record> first;
  while (auto record = first.size() < kRecordsToLearnFrom ? next() : std::nullopt)
    first.push_back(*std::move(record));
  const std::string label = label_of(first);

  reading.note_unknown_entry();
  Outbox outbox(reading, "activity", true);
  for (const Record& record : first) send(outbox, reading, record, label);
  while (const auto record = next()) send(outbox, reading, *record, label);
  outbox.finish();
}

}  // namespace

extern constexpr Source kSource{.name = "gemini_web", .json = {recognises, read}, .goes_by_wording = true};

}  // namespace om::parse::gemini_web
