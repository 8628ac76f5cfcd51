// The smaller parsers for files that people write or edit. The input's first line selects one: records,
// speech, config, json, toml, rules, html or notes.
#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/extract.h"
#include "common/ingest/ingester.h"
#include "common/setup/install/json_text.h"
#include "common/setup/install/toml_servers.h"
#include "common/store/config/check.h"
#include "common/store/records/edit.h"
#include "common/store/records/tombstone.h"
#include "tests/fuzz/target.h"
#include "tools/om-parse/html.h"
#include "tools/om-parse/imports.h"
#include "tools/om-parse/settings.h"
#include "tools/om-score/record_reader.h"

namespace om::fuzz {
namespace {

// Returns the result of `read`, or nothing if it throws Error.
template <typename Read>
auto unless_rejected(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Error& error) {
    require(!error.problem().cause.empty(), "a refusal names its cause");
    return std::nullopt;
  }
}

Texts records_from(std::string_view text) {
  Diagnostics diagnostics("fuzz", [](std::string_view) {});
  File file = File::open_to_read(scratch().write("records", text));
  RecordReader reader(file, diagnostics);
  Texts lines;
  while (const auto next = reader.next()) require_record(lines.emplace_back(to_json(next->record)));
  return lines;
}

void read_records(std::string_view text) {
  const Texts lines = records_from(text);
  if (!contains(text, std::string_view("\0", 1)) && is_valid_utf8(text)) {
    require(records_from(join(split(text, '\n'), "\r\n")) == lines, "CRLF gives the same records");
  }
  const json::Document document(text);
  if (const auto edit = unless_rejected([&] { return to_json(read_edit(document.root())); })) {
    require(to_json(read_edit(json::Document(*edit).root())) == edit, "an edit reads back as it was written");
  }
  if (const auto tombstone = unless_rejected([&] { return to_json(read_tombstone(document.root())); })) {
    require(to_json(read_tombstone(json::Document(*tombstone).root())) == tombstone,
            "a tombstone reads back as it was written");
  }
}

void read_speech(std::string_view text) {
  static Diagnostics diagnostics("fuzz");
  static const Store store(scratch().store());
  static ingest::Ingester ingester(store, Config(store.config()), std::string(kDefaultProfile), diagnostics);
  std::vector<Turn> earlier;
  while (!text.empty()) {
    Turn turn{.source = text.size() % 2 == 0 ? "codex" : "chatgpt", .time = parse_time("2026-03-01")};
    turn.user = repair_utf8(take_until(text, "\n=> "));
    turn.assistant = repair_utf8(take_until(text, "\n<= "));
    if (!ingester.prepare(turn)) continue;
    require(is_valid_utf8(turn.user) && is_valid_utf8(turn.assistant), "redaction cuts no character in two");
    const extract::Context context{
        std::span(earlier).last(std::min(earlier.size(), extract::kTurnsOfContext))};
    for (const extract::Claim& claim : extract::extract(turn, context, ingester.rules())) {
      require(is_valid_utf8(claim.memory.text), "a memory has whole characters");
    }
    earlier.push_back(std::move(turn));
  }
}

void read_config(std::string_view text) {
  const auto config = unless_rejected([&] { return Config(scratch().write("settings.json", text)); });
  if (!config) return;
  unknown_keys(*config);
  wrong_values(*config);
  unless_rejected(
      [&] { return parse::Settings(*config, "").profiles.of("/work/shop", {.root = "/work/shop"}); });
}

void edit_json(std::string_view text) {
  auto edited = unless_rejected([&] { return setup::JsonText(std::string(text)); });
  if (!edited) return;
  // Descend through the last member of each object or array.
  for (setup::Pointer place; edited->at(place).is_object() || edited->at(place).is_array();) {
    const json::Value container = edited->at(place);
    const std::size_t size = container.size();
    const bool is_array = container.is_array();
    std::string last = is_array && size > 0 ? std::to_string(size - 1) : "0";
    for (const json::Member member : container.members()) last = member.name;
    if (place.size() == 4 || container["ours"].exists()) return;

    const std::string before = edited->text();
    edited->add(place, "ours", R"({"args":[1]})");
    place.push_back(is_array ? std::to_string(size) : "ours");
    require(edited->at(place).dump() == R"({"args":[1]})", "what is added to a JSON file is there");
    edited->replace(place, "[2]");
    edited->remove(place);
    require(edited->text() == before, "taking it out again gives back the very bytes");
    place.back() = last;
  }
}

void edit_toml(std::string_view text) {
  const setup::Server ours{"onememory", {"/bin/om-mcp", "--profile", "a\"b"}};
  const auto before = unless_rejected([&] { return setup::toml_servers(text); });
  const auto with =
      before ? unless_rejected([&] { return setup::with_toml_server(text, ours); }) : std::nullopt;
  if (!with) return;
  require(std::ranges::count(setup::toml_servers(*with), ours) == 1, "the server is added to a TOML file");
  const auto without = unless_rejected([&] { return setup::without_toml_server(*with, ours.name); });
  const bool was_there = std::ranges::count(*before, ours.name, &setup::Server::name) > 0;
  require(was_there || without == text, "taking it out again gives back the very bytes");
}

void read_rules(std::string_view text) {
  unless_rejected([&] {
    const extract::Rulebook rules({{"own.rules", std::string(text)}});
    return rules["fact"].first("aboard the ketch").value_or(extract::Match()).groups.size();
  });
}

void run_files(std::string_view input) {
  const std::string_view kind = take_until(input, "\n");
  if (kind == "records") read_records(input);
  if (kind == "speech") read_speech(input);
  if (kind == "config") read_config(input);
  if (kind == "json") edit_json(input);
  if (kind == "toml") edit_toml(input);
  if (kind == "rules") read_rules(input);
  if (kind == "html")
    require(is_valid_utf8(parse::text_of_html(repair_utf8(input))), "HTML gives whole characters");
  if (kind != "notes") return;
  for (const std::string& statement : parse::statements_in(repair_utf8(input))) {
    require(is_valid_utf8(statement), "a statement has whole characters");
  }
}

Texts file_seeds() {
  Texts seeds;
  for (const char* name : {"mcp.json", "hooks/claude-settings.json", "hooks/gemini-settings.json"}) {
    seeds.push_back("json\n" + read_file(test::source_directory() / "examples" / name));
  }
  const std::string messages = read_file(test::source_directory() / "tests/memory/judge/training/mixed.tsv");
  const std::vector<std::string_view> lines = split(messages, '\n');
  for (std::size_t at = 0; at < lines.size(); at += 16) {
    seeds.push_back("speech\n" + std::string(lines[at].substr(lines[at].rfind('\t') + 1)));
  }
  return seeds;
}

}  // namespace

extern constexpr Target kFiles{"files", run_files, file_seeds};

}  // namespace om::fuzz
