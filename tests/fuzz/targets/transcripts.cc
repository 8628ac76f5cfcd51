// Any file that om-parse is given: transcripts, exports, archives, HAR files and other tools' memories. An
// input that starts with "--" is run as SQL, and the resulting database is parsed.
#include <sqlite3.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "common/base/os/files.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "tests/fuzz/target.h"
#include "tests/wire/cases.h"
#include "tools/om-parse/read.h"

namespace om::fuzz {
namespace {

void make_database(const Path& path, const std::string& script) {
  remove_file(path);
  sqlite3* connection = nullptr;
  sqlite3_open(path.c_str(), &connection);
  sqlite3_limit(connection, SQLITE_LIMIT_ATTACHED, 0);  // So the script can touch no other file.
  sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, kMiB);
  sqlite3_progress_handler(
      connection, 100'000, [](void*) { return 1; }, nullptr);
  for (const char* sql :
       {"PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; BEGIN", script.c_str(), "COMMIT"}) {
    sqlite3_exec(connection, sql, nullptr, nullptr, nullptr);
  }
  sqlite3_close(connection);
}

// Successive runs of om-parse on one file, each continuing from the previous checkpoint.
struct Runs {
  void read(const Path& path) {
    static const parse::Settings settings(Config(scratch().home() / "config.json"), "");
    const parse::Found file{.path = path,
                            .standing = parse::Standing::kNamed,
                            .size = stamp_of(path)->size,
                            .modified = 1'772'000'000'000'000'000};
    std::atomic<std::uint64_t> bytes_read = 0;
    const parse::Run run{
        .settings = settings, .files = {&file, 1}, .keeps_checkpoints = true, .bytes_read = bytes_read};
    parse::read_found(run, file, file_state(), [&](const parse::Batch& batch) {
      for (const parse::Item& item : batch.items) {
        require_record(item.line);
        if (!item.is_memory) turns.emplace(json::Document(item.line).root()["id"].str());
      }
      if (batch.checkpoint) require_record(checkpoint = to_json(*batch.checkpoint));
    });
  }

  parse::FileState file_state() const { return parse::read_file_state(json::Document(checkpoint).root()); }

  std::string checkpoint;
  std::set<std::string> turns;
};

void run_transcripts(std::string_view input) {
  const Path path = scratch().write("a/b/c/history", "");
  Runs at_once;
  if (input.starts_with("--")) {
    make_database(path, std::string(input));
    return at_once.read(path);
  }
  Runs as_it_grew;
  for (const std::string_view half : {input.substr(0, input.size() / 2), input.substr(input.size() / 2)}) {
    as_it_grew.read(scratch().append(path, half));
  }
  at_once.read(path);
  // A file that mixes two formats keeps the format that was detected for its first part.
  const std::string first_source = as_it_grew.file_state().source;
  if (!first_source.empty() && first_source != at_once.file_state().source) return;
  require(std::ranges::includes(as_it_grew.turns, at_once.turns),
          "no turn is lost from a file that is read as it grows");
}

std::string har_of(const test::WireCase& given) {
  json::Writer out;
  out.begin_object().key("log").begin_object().key("entries").begin_array().begin_object();
  out.key("request").begin_object().field("method", given.request.method).field("url", given.url);
  out.key("postData").begin_object().field("text", given.request_body).end_object().end_object();
  out.key("response").begin_object().field("status", given.status);
  out.key("content").begin_object().field("text", given.response_body).end_object().end_object();
  return out.end_object().end_array().end_object().end_object().take();
}

Texts transcript_seeds() {
  constexpr std::size_t kLongest = 5 * kKiB;  // Short inputs run faster, so logs are cut between lines.
  Texts seeds{har_of(test::wire_case("anthropic-json")), har_of(test::wire_case("grok-new"))};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(test::source_directory() /
                                                                         "tests/tools/om-parse/fixtures")) {
    if (!entry.is_regular_file()) continue;
    const std::string text = read_file(entry.path());
    if (entry.path().extension() != ".jsonl") {
      seeds.push_back((entry.path().extension() == ".sql" ? "--\n" : "") + text);
      continue;
    }
    for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(seeds.back().size())) {
      seeds.emplace_back(rest.substr(0, std::min(rest.find('\n', kLongest), rest.size() - 1) + 1));
    }
  }
  return seeds;
}

}  // namespace

extern constexpr Target kTranscripts{"transcripts", run_transcripts, transcript_seeds};

}  // namespace om::fuzz
