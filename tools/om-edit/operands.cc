#include "tools/om-edit/operands.h"

#include <fmt/core.h>

#include "common/base/os/line_reader.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/filter.h"
#include "common/store/records/assistant_written.h"
#include "common/store/records/record.h"

namespace om {
namespace {

void take_line(std::string_view line, json::Document& document, Operands& operands) {
  constexpr const char* kHint = "pipe in om-grep --json, or one id a line";
  if (!line.starts_with('{')) {
    if (std::ranges::any_of(line, is_space)) throw Error("this is neither a record nor one id", kHint);
    operands.ids.emplace_back(line);
    return;
  }
  const json::Value record = parse_or_throw(document, line);
  const std::string_view kind = record["kind"] ? kind_of(record) : "";
  std::string id = field::identifier({"id", record["id"]});
  if (id.empty()) throw Error(R"(the record has no "id")", kHint);
  if (record["score"]) ++operands.hits;
  if (kind == "memory") {
    operands.memories.push_back(std::move(id));
  } else if (kind == "turn") {
    operands.turns.push_back({std::string(record["source"].str()), std::move(id)});
  } else if (kind.empty()) {
    operands.ids.push_back(std::move(id));
  } else {
    throw Error("the record is neither a memory nor a turn", kHint);
  }
}

void read_stdin(Operands& operands, Diagnostics& diagnostics) {
  File input = File::standard_input();
  LineReader lines(input, TextDecoder());
  json::Document document;
  while (const auto line = lines.next()) {
    const std::string_view text = trim(line->text);
    try {
      if (line->too_long) throw Error("the line is over the limit of 64 MiB");
      if (!text.empty()) take_line(text, document, operands);
    } catch (const Error& error) {
      diagnostics.error(error.at("stdin", line->number));
    }
  }
}

}  // namespace

Operands read_operands(std::span<const std::string> words, Diagnostics& diagnostics) {
  Operands operands;
  for (const std::string& word : words) {
    if (word != "-") {
      operands.ids.push_back(word);
    } else if (!std::exchange(operands.read_stdin, true)) {
      read_stdin(operands, diagnostics);
    }
  }
  return operands;
}

std::string line_for(const Memory& memory) {
  std::vector<std::string> notes;
  if (memory.status != Status::kActive) notes.emplace_back(name_of(memory.status));
  if (memory.pinned) notes.emplace_back("pinned");
  if (!memory.project.empty() && !memory.text.starts_with(extract::project_prefix(memory)))
    notes.push_back("in " + std::string(search::project_name(memory.project)));
  return printable_line(fmt::format("{}  {:15}  {}{}{}", memory.id, name_of(memory.category), memory.text,
                                    assistant_note(memory),
                                    notes.empty() ? "" : "  [" + join(notes, ", ") + "]"));
}

std::string line_for(const Turn& turn, std::string_view excerpt) {
  if (excerpt.empty()) excerpt = clip(turn.user.empty() ? turn.assistant : turn.user, kKiB);
  return printable_line(fmt::format("{}  {} {}  {}", turn.id,
                                    format_day(turn.time.value_or(Time()), Zone::kLocal), turn.source,
                                    abbreviate(squeeze(excerpt), 120)));
}

}  // namespace om
