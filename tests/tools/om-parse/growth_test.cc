// Incremental reading: whatever happens to a history between two runs, nothing is lost and nothing doubled.
#include <fmt/core.h>

#include <csignal>
#include <random>

#include "tests/tools/om-parse/support.h"
#include "tools/om-parse/read.h"

namespace om::test {
namespace {

// One file read again and again in this process, into a model of the store: fast enough to try every cut.
class Rereading {
 public:
  explicit Rereading(const Sandbox& box) : box_(box), settings_(Config(box.home() / "none"), "") {}

  void read(std::string_view contents) {
    const Path file = box_.write("transcript", contents);
    const parse::Found found{.path = file.string(), .size = contents.size(), .modified = 1'000'000};
    std::atomic<std::uint64_t> bytes = 0;
    const json::Document before(checkpoint_);
    parse::read_found({.settings = settings_, .keeps_checkpoints = true, .bytes_read = bytes}, found,
                      parse::read_file_state(before.root()), [&](const parse::Batch& batch) { take(batch); });
  }

  std::map<std::string, Turn> stored;
  std::size_t needless = 0;  // Turns that were sent just as they were stored already.
  std::size_t damage = 0;

 private:
  void take(const parse::Batch& batch) {
    for (const parse::Item& item : batch.items) {
      const Turn turn = turns_in(item.line).at(0);
      const auto [known, is_new] = stored.emplace(turn.id, turn);
      if (!is_new && known->second == turn) ++needless;
      if (is_fuller(turn, known->second)) known->second = turn;
    }
    damage += batch.reports.size();
    if (batch.checkpoint) checkpoint_ = to_json(*batch.checkpoint);
  }

  const Sandbox& box_;
  parse::Settings settings_;
  std::string checkpoint_;
};

// In the middle of each line, just before its newline, and just after.
std::vector<std::size_t> cuts_of(std::string_view text) {
  std::vector<std::size_t> cuts;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string_view::npos;
       start = end + 1) {
    cuts.insert(cuts.end(), {(start + end) / 2, end, end + 1});
  }
  return cuts;
}

Texts stored_without_origin(const Sandbox& box) {
  Texts lines;
  for (Turn& turn : turns_in(stored_turns(box))) {
    turn.origin.clear();
    lines.push_back(to_json(turn));
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace

TEST_CASE("however a transcript's growth is cut into runs the same turns are kept") {
  const std::string name =
      GENERATE("705ba1.jsonl", "ac5996.jsonl", "a3ba4a.jsonl", "43ef21.jsonl", "3ca141.jsonl", "48a816.jsonl",
               "b8b5d3.jsonl", "4892b59d.jsonl", "e3a1de.jsonl", "00.000Z", "5e9a02.jsonl");
  CAPTURE(name);
  const std::string text = read_file(fixture(name));
  const Sandbox box;
  Rereading whole(box);
  whole.read(text);
  REQUIRE_FALSE(whole.stored.empty());

  std::mt19937 random(1);
  for (const unsigned one_in : {1, 3, 9, 9, 27, 27}) {
    Rereading in_runs(box);
    for (const std::size_t cut : cuts_of(text)) {
      if (random() % one_in == 0) in_runs.read(text.substr(0, cut));
    }
    in_runs.read(text);
    CHECK(in_runs.stored == whole.stored);
    CHECK(in_runs.needless == 0);
    CHECK(in_runs.damage == 0);
  }
}

TEST_CASE("the real store ends the same after many runs as after one") {
  const std::map<std::string, std::string> logs{
      {".claude/projects/a/a.jsonl", read_file(fixture("705ba1.jsonl"))},
      {".claude/projects/a/b.jsonl", read_file(fixture("3c0991.jsonl"))},
      {".claude/projects/a/c.jsonl", read_file(fixture("43ef21.jsonl"))},
      {".codex/sessions/a.jsonl", read_file(fixture("b8b5d3.jsonl"))},
      {".gemini/tmp/a/chats/a.jsonl", read_file(fixture("4892b59d.jsonl"))},
      {".openclaw/agents/a/sessions/a.jsonl", read_file(fixture("e3a1de.jsonl"))}};
  const Sandbox once;
  for (const auto& [path, text] : logs) once.write(path, text);
  import_new(once);

  const Sandbox often;
  constexpr std::size_t kRuns = 11;
  for (std::size_t run = 1; run <= kRuns; ++run) {
    for (const auto& [path, text] : logs) often.write(path, text.substr(0, text.size() * run / kRuns));
    import_new(often);
  }
  CHECK(stored_without_origin(often) == stored_without_origin(once));
}

TEST_CASE("a transcript that grew gives only what is new or fuller") {
  const Sandbox box;
  const std::string third = claude_turn(3);
  box.write(kSession, claude_turn(1) + claude_turn(2) + third.substr(0, 50));
  CHECK(turns_in(box.quietly("om-parse")).size() == 2);  // Unsaved, this consumes nothing.
  CHECK(turns_in(import_new(box)).size() == 2);
  CHECK(import_new(box).empty());

  box.append(kSession, third.substr(50));
  CHECK(exchanges(import_new(box)) == Texts{"Question 3. => Answer 3."});
  box.append(kSession, R"({"type":"last-prompt"})"
                       "\n");
  CHECK(exchanges(import_new(box)).empty());
  box.append(kSession, claude_reply(4, "And more."));
  CHECK(exchanges(import_new(box)) == Texts{"Question 3. => Answer 3.\n\nAnd more."});
  CHECK(turns_in(box.quietly("om-parse --all")).size() == 3);
  CHECK_THAT(read_file(box.store() / "local/checkpoints.ndjson"), !has("Question") && !has("Answer"));
}

TEST_CASE("a file that is rewritten or compressed or moved or deleted loses and doubles nothing") {
  const Sandbox box;
  box.write(kSession, claude_turn(1) + claude_turn(2));
  import_new(box);
  box.write(kSession, claude_turn(3) + claude_turn(4));  // As long as before.
  import_new(box);
  box.write(kSession, claude_turn(5) + claude_turn(4) + claude_turn(6));  // Longer, with another start.
  import_new(box);
  box.write(kSession, claude_turn(7));
  import_new(box);
  remove_file(box.home() / kSession);
  box.write(".claude/projects/moved/session.jsonl.zst", zstd_of(claude_turn(7) + claude_turn(8)));
  import_new(box);
  std::filesystem::remove_all(box.home() / ".claude");
  CHECK(import_new(box).empty());
  CHECK(turns_in(stored_turns(box)).size() == 8);
}

TEST_CASE("a resumed copy that turns up in a later run counts once") {
  const Sandbox box;
  for (const char* name : {"3c0991.jsonl", "43ef21.jsonl", "705ba1.jsonl", "72116c.jsonl"}) {
    box.write(Path(".claude/projects/a") / name, read_file(fixture(name)));
    import_new(box);
  }
  CHECK(turns_in(stored_turns(box)).size() == 8);
}

TEST_CASE("rows that are only in a live database's log are read and the database is left alone") {
  const Sandbox box;
  const Path file = box.home() / ".local/share/opencode/opencode.db";
  Sql(file).run("PRAGMA journal_mode = WAL; BEGIN;" + read_file(fixture("opencode.db.sql")) + "COMMIT;");
  CHECK(turns_in(import_new(box)).size() == 4);
  CHECK(list_directory(file.parent_path()) == Texts{"opencode.db"});

  Sql live(file);
  const auto before = stamp_of(file);
  live.run("UPDATE part SET data = replace(data, 'would move to Lucide.', 'would move to Lucide, all 40.')");
  CHECK(exchanges(import_new(box)) ==
        Texts{"Forked idea: move the icons to Lucide. => Icons would move to Lucide, all 40."});
  live.run("BEGIN; DELETE FROM part");
  CHECK(exchanges(box.quietly("om-parse --all")).size() == 4);
  CHECK(stamp_of(file) == before);
}

TEST_CASE("stores that change in place give only the turn that changed") {
  const Sandbox box;
  install_fixtures(box);
  import_new(box);
  Sql(box.home() / kSettings / "Cursor/User/globalStorage/state.vscdb")
      .run(
          "UPDATE cursorDiskKV SET value = replace(value, 'set as the default.', 'is on, everywhere, by "
          "default.') "
          "WHERE key LIKE '%7be1a05'");
  Sql(box.home() / ".openclaw/agents/main/agent/openclaw-agent.sqlite")
      .run(R"(INSERT INTO transcript_events (session_id, seq, event_json) SELECT session_id, 14,
              '{"type":"message","id":"new","message":{"role":"user","content":"New."}}' FROM session_windows)");
  for (const char* name : {"prt_2acffbb910015varZ6BC2v9DA3.json", "ed1ee37e.json"}) {
    const Path file = fixture(name).lexically_relative(fixtures() / "home");
    const bool is_part = contains(name, "prt_");
    box.write(file, replaced(read_file(box.home() / file), is_part ? ", noted." : "use podman.",
                             is_part ? ", always." : "use podman now."));
  }
  CHECK(sorted_exchanges(import_new(box)) ==
        Texts{"cursor: Dark mode is the default. => Dark mode is on, everywhere, by default.",
              "gemini_cli: Use podman rather than docker. => I will use podman now.", "openclaw: New. => ",
              "opencode: Backups run nightly at 02:00. => Nightly backups at 02:00, always."});
}

TEST_CASE("a format change is reported once and the file is read again after an upgrade") {
  const Sandbox box;
  box.write(kSession, GENERATE(replaced(claude_turn(1), R"("type":"user")", R"("type":"human")"),
                               replaced(claude_turn(1), R"("content")", R"("parts")"),
                               std::string("{\"shape\":\"new\"}\n")));
  const Result first = box.shell("om-parse | om-score --quiet");
  CHECK_THAT(first.err,
             has("session.jsonl: has content but no turn: the format of claude_code has likely changed"));
  CHECK(box.quietly("om-parse").empty());

  const Path saved = ".onememory/local/checkpoints.ndjson";
  box.write(saved, replaced(read_file(box.home() / saved), R"("parser":")", R"("parser":"before-)"));
  CHECK(box.run({"om-parse"}).err == first.err);
}

TEST_CASE("a database with other tables is a format change but a session without a prompt is not") {
  const Sandbox box;
  box.write(kSession, R"({"type":"mode","sessionId":"s"})"
                      "\n" +
                          claude_prompt(1, "<command-name>/init</command-name>") + claude_reply(1, "Done."));
  box.write(".claude/projects/shop/empty.jsonl", "");
  CHECK(turns_in(box.quietly("om-parse")).empty());
  Sql(box.home() / ".local/share/opencode/opencode.db").run("CREATE TABLE session_v3 (id)");
  CHECK_THAT(box.run({"om-parse"}).err, has("the format of opencode has likely changed"));
}

TEST_CASE("following gives each turn once without saved checkpoints and ends cleanly") {
  const bool is_named = GENERATE(false, true);
  const Sandbox box;
  box.write(kSession, claude_turn(1));
  std::vector<std::string> command{"om-parse", "--follow", "--interval", "0.02"};
  if (is_named) command.emplace_back(".claude");
  Process follower = box.start(command);
  const auto next_turn = [&] {
    Texts turns;
    while (turns.empty()) turns = exchanges(follower.read_line());
    return turns.front();
  };
  CHECK(next_turn() == "Question 1. => Answer 1.");
  box.append(kSession, claude_turn(2));
  CHECK(next_turn() == "Question 2. => Answer 2.");
  box.write(".claude/projects/other/fork.jsonl", claude_turn(1) + claude_turn(3));
  CHECK(next_turn() == "Question 3. => Answer 3.");

  follower.signal(SIGTERM);
  const Result result = follower.finish();
  CHECK(result.status == 0);
  CHECK(result.err.empty());
  CHECK(turns_in(result.out).empty());
}

TEST_CASE("a follower holds no file open between polls and ends with its reader") {
  const Sandbox box;
  install_fixtures(box);
  Process follower = box.start({"om-parse", "--follow", "--source", "opencode"});
  for (int checkpoints = 0; checkpoints < 3;)
    checkpoints += contains(follower.read_line(), R"("kind":"checkpoint")") ? 1 : 0;
  // Where the system shows them.
  const Path descriptors = fmt::format("/proc/{}/fd", follower.id());
  for (const std::string& name : list_directory(descriptors)) {
    std::error_code closed;
    CHECK_THAT(std::filesystem::read_symlink(descriptors / name, closed).string(), !has(box.home().string()));
  }
  if (kIsMacOs) follower.signal(SIGTERM);  // There the reader's exit shows only at the next write.
  follower.close_output();
  CHECK(follower.finish().status == 0);
}

TEST_CASE("a hook gives what is new in its transcript and never fails") {
  const Sandbox box;
  const std::string event = fmt::format(R"({{"transcript_path":"{}"}})", (box.home() / kSession).string());
  CHECK(box.quietly("om-parse --hook", event).empty());
  box.write(kSession, claude_turn(1));
  box.quietly("om-parse --hook | om-score --quiet", event);
  CHECK(box.quietly("om-parse").empty());
  box.append(kSession, claude_turn(2));
  CHECK(exchanges(box.quietly("om-parse --hook", event)) == Texts{"Question 2. => Answer 2."});

  box.write(".onememory/config.json", R"({"sources":{"claude_code":false}})");
  CHECK(box.quietly("om-parse --hook", event).empty());
  box.write(".onememory/config.json", "{");
  CHECK(box.run({"om-parse", "--hook"}, event).status == 0);
  CHECK(box.run({"om-parse", "--hook"}, "not JSON").status == 0);
}

}  // namespace om::test
