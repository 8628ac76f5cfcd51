// Times loading and searching as whole processes, compared with SQLite's FTS5 and ripgrep on the same turns.
#include <fcntl.h>
#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "common/base/os/files.h"
#include "common/base/os/line_reader.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/search/index/turn_index.h"
#include "common/store/files/record_files.h"
#include "tests/bench/corpus.h"

namespace om::test {
namespace {

constexpr int kQueries = 41;
constexpr std::size_t kRunsInYear = std::size_t{365} * 24 * 12;

// Gives each turn of an agent a project, an edited file and commands, two of which it runs every time.
void add_work(Turn& turn, std::size_t n) {
  if (turn.source != "claude_code") return;
  turn.project = fmt::format("/work/project{}", n / 40 % 10);
  const bool fails = n % 7 == 0;
  turn.commands = {{"git status"},
                   {"npm test"},
                   {fmt::format("make deploy TARGET=site{}", n % 97), fails,
                    fails ? "make: *** [Makefile:12: deploy] Error 1" : ""}};
  turn.files = {fmt::format("src/part{}.ts", n % 997)};
  if (n % 10 == 0) turn.todos = Todos{{"Write the tests", true}, {"Update the manual"}};
}

// Returns the bytes of text.
double write_corpus(const Sandbox& box, Corpus& corpus, std::size_t turns) {
  File ndjson(box.home() / "turns.ndjson", O_WRONLY | O_CREAT);
  File tsv(box.home() / "turns.tsv", O_WRONLY | O_CREAT);
  std::size_t bytes = 0;
  for (std::size_t n = 0; n < turns; ++n) {
    Turn turn = corpus.turn(n, turns);
    add_work(turn, n);
    ndjson.write(to_json(turn) + '\n');
    tsv.write(fmt::format("{}\t{}\t{}\n", turn.id, turn.user, turn.assistant));
    bytes += turn.user.size() + turn.assistant.size();
  }
  // Sync now, or the first measured program that syncs would wait for these writes.
  ndjson.sync();
  tsv.sync();
  return static_cast<double>(bytes);
}

double bytes_below(const Path& folder) {
  std::uintmax_t bytes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) bytes += entry.file_size();
  }
  return static_cast<double>(bytes);
}

void compare_searches(const Sandbox& box, Corpus& corpus) {
  // Read all files first, or the program that loaded last would have more of its data in the page cache.
  box.quietly("find turns.tsv fts.db .onememory -type f -exec cat {} + >/dev/null");
  std::map<std::string, std::vector<double>> ms;
  double megabytes = 0;
  for (int n = 0; n < kQueries; ++n) {
    const std::vector<std::string> words = corpus.query();
    const Cost ours = cost_of(box, {"om-grep", join(words, " ")});
    megabytes = std::max(megabytes, ours.megabytes);
    ms["om-grep"].push_back(1000 * ours.seconds);
    const std::string select = fmt::format(
        "select id, snippet(t, -1, '', '', '', 16) from t where t match '{}' order by rank limit 10",
        join(words, " OR "));
    ms["FTS5"].push_back(1000 * cost_of(box, {"sqlite3", "fts.db", select}).seconds);
    ms["empty"].push_back(1000 * cost_of(box, {"true"}).seconds);
    if (n < 5)
      ms["rg"].push_back(1000 * cost_of(box, {"rg", "-c", "-w", join(words, "|"), "turns.tsv"}).seconds);
  }
  fmt::print(
      "  search: om-grep {:.1f} ms in {:.0f} MB; FTS5 {:.1f} ms ({:.1f} times; the aim is 8); ripgrep {:.0f} "
      "ms; an empty "
      "process {:.1f} ms\n",
      median(ms["om-grep"]), megabytes, median(ms["FTS5"]), median(ms["FTS5"]) / median(ms["om-grep"]),
      median(ms["rg"]), median(ms["empty"]));
}

void measure_recalling_work(const Sandbox& box) {
  box.quietly("om-grep --commands deploy site1 && om-grep --file part1.ts");  // Throws if nothing is found.
  std::map<std::string, std::vector<double>> ms;
  for (int n = 0; n < kQueries; ++n) {
    ms["latest"].push_back(1000 * cost_of(box, {"om-grep", "--commands"}).seconds);
    ms["usual"].push_back(1000 * cost_of(box, {"om-grep", "--commands", "npm test"}).seconds);
    ms["rare"].push_back(1000 *
                         cost_of(box, {"om-grep", "--commands", fmt::format("deploy site{}", n)}).seconds);
    ms["file"].push_back(1000 * cost_of(box, {"om-grep", "--file", fmt::format("part{}.ts", n)}).seconds);
  }
  fmt::print(
      "  om-grep --commands: {:.1f} ms without words, {:.1f} ms for a usual command, {:.1f} ms for a rare "
      "one\n",
      median(ms["latest"]), median(ms["usual"]), median(ms["rare"]));
  fmt::print("  om-grep --file: {:.1f} ms\n", median(ms["file"]));
}

void measure_adding(const Sandbox& box, Corpus& corpus) {
  constexpr int kTurns = 1000;
  Process writer = box.start({"om-score"});
  const auto start = std::chrono::steady_clock::now();
  for (int n = 0; n < kTurns; ++n) {
    writer.write(
        to_json(Turn{.id = "n" + std::to_string(n), .user = corpus.text(25), .assistant = corpus.text(100)}) +
        '\n');
    writer.read_line();
  }
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  fmt::print("  adding {} turns one at a time: {:.1f} ms each, of which om-score waits 5 for more input\n",
             kTurns, taken.count() / kTurns);
}

// Builds a second store in which each turn is indexed and committed separately, as runs from cron would do.
// For speed this happens in this process and without syncs, which does not change the index.
void measure_year(const Sandbox& box, Corpus& corpus) {
  const Store year(box.home() / "year");
  Diagnostics diagnostics("year");
  {
    const WriteAccess access(year);
    index::TurnIndex index(year, &access, index::RefreshMode::kRebuild, diagnostics);
    for (const std::string& name : turn_files(Store(box.store()))) {
      make_directories((year.hippocampus() / name).parent_path());
      File to(year.hippocampus() / name, O_WRONLY | O_CREAT | O_APPEND);
      File from = File::open_to_read(box.store() / "hippocampus" / name);
      LineReader lines(from);
      while (const auto line = lines.next()) {
        to.write(std::string(line->text) + '\n');
        index.take_appended(name);
        index.commit();
      }
    }
  }
  cost_of(box, {"om-dream", "--store", "year"});
  std::vector<double> bulk, cron;
  for (int n = 0; n < 5 * kQueries; ++n) {
    const std::string query = join(corpus.query(), " ");
    bulk.push_back(1000 * cost_of(box, {"om-grep", query}).seconds);
    cron.push_back(1000 * cost_of(box, {"om-grep", "--store", "year", query}).seconds);
  }
  fmt::print("  search after a run for each turn: {:.1f} ms; after one import: {:.1f} ms\n", median(cron),
             median(bulk));
}

void measure(std::size_t turns, bool only_with_peers) {
  const Sandbox box;
  Corpus corpus;
  const double text = write_corpus(box, corpus, turns);
  fmt::print("{} turns, {:.0f} MB of text\n", turns, text / 1e6);
  const Cost score = cost_of(box, {"om-score", "--quiet", "turns.ndjson"});
  const Cost fts = cost_of(
      box, {"sqlite3", "fts.db",
            "create virtual table t using fts5(id unindexed, user, assistant, tokenize='porter unicode61')",
            ".mode tabs", ".import turns.tsv t"});
  fmt::print(
      "  load: om-score {:.1f} s ({:.1f} s of CPU) in {:.0f} MB; FTS5 {:.1f} s ({:.1f} s of CPU, {:.1f} "
      "times; the aim is 2.5)\n",
      score.seconds, score.cpu_seconds, score.megabytes, fts.seconds, fts.cpu_seconds,
      fts.seconds / score.seconds);
  const Cost dream = cost_of(box, {"om-dream"});
  fmt::print("  then, for memories: om-dream {:.1f} s in {:.0f} MB\n", dream.seconds, dream.megabytes);
  fmt::print("  index: {:.0f}% of the text\n", 100 * bytes_below(box.store() / "local/index") / text);
  compare_searches(box, corpus);
  if (only_with_peers) return;
  measure_recalling_work(box);
  measure_adding(box, corpus);
  if (turns <= kRunsInYear) measure_year(box, corpus);
}

}  // namespace
}  // namespace om::test

// Arguments: the numbers of turns to try. With --peers, only loading and searching are measured.
int main(int argc, char** argv) {
  std::vector<std::string_view> sizes(argv + 1, argv + argc);
  const bool only_with_peers = std::erase(sizes, "--peers") > 0;
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  if (sizes.empty()) sizes = {"100000", "1000000"};
  for (const std::string_view size : sizes)
    om::test::measure(om::parse_integer<std::size_t>(size).value(), only_with_peers);
}
