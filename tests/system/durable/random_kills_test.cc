// Runs the proxy, cron, hooks, om-mcp and om-edit on one store at the same time, and kills each of them
// repeatedly.
#include <fmt/core.h>

#include <atomic>
#include <csignal>
#include <future>
#include <mutex>
#include <random>
#include <thread>

#include "common/base/os/lock.h"
#include "tests/system/durable/proxied_chat.h"
#include "tests/system/durable/released_store.h"
#include "tests/system/durable/sampling.h"

namespace om::test {
namespace {

using SteadyClock = std::chrono::steady_clock;

// What the tools have acknowledged. Each turn and memory is identified by a unique word.
struct Acknowledged {
  std::set<std::string> turns;
  std::set<std::string>
      transcribed;  // Written to a transcript, so cron must find them even if unacknowledged.
  std::set<std::string> memories, archived, pinned, forgotten;
};

struct SharedState {
  User user;
  std::mutex starting;  // A child must not inherit the pipes that another thread is making.
  std::atomic<int> kills = 0;
};

std::string_view whole_lines(std::string_view text) { return text.substr(0, text.rfind('\n') + 1); }

class Worker {
 public:
  Worker(SharedState& shared, char letter)
      : shared_(shared),
        user_(shared.user),
        letter_(letter),
        random_(chosen_seed() * 128 + static_cast<unsigned>(letter)) {}

  void capture(ProxiedChat& chat) {
    Process proxy = start(ProxiedChat::proxy_command());
    chat.connect_to(proxy);
    const std::string word = next_word();
    chat.say("I am allergic to " + word);
    std::this_thread::sleep_for(std::chrono::microseconds(random_() % (1U << (random_() % 16))));
    proxy.signal(SIGKILL);
    const std::string printed(whole_lines(proxy.finish().out));
    note_turns(printed);
    if (!contains(printed, word)) ++shared_.kills;
    run("om-score -q", printed);
  }

  void cron() {
    transcribe();
    note_turns(run("om-parse | om-score; om-dream").out);
  }

  void hook() {
    const Path transcript = transcribe();
    const bool starts = random_() % 4 == 0;
    const std::string event =
        fmt::format(R"({{"hook_event_name":"{}","session_id":"s","transcript_path":"{}","cwd":"/work"}})",
                    starts ? "SessionStart" : "Stop", transcript.string());
    starts ? void(run("om-grep --hook", event)) : note_turns(run("om-parse --hook | om-score", event).out);
  }

  void assistant() {
    const std::string memory = next_word();
    const std::string turn = next_word();
    constexpr const char* kCall =
        R"({{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"{}","arguments":{}}}}})"
        "\n";
    const std::string answers =
        run("om-mcp",
            fmt::format(kCall, "remember", fmt::format(R"({{"content":"Knows {}."}})", memory)) +
                fmt::format(kCall, "add_memory",
                            fmt::format(R"({{"messages":[{{"role":"user","content":"Hello {}"}}]}})", turn)))
            .out;
    if (contains(answers, "Remembered as")) acknowledged.memories.insert(memory);
    if (contains(answers, "Saved 1 turn")) acknowledged.turns.insert(turn);
  }

  void editor() {
    const std::string word = next_word();
    const Result added = run(fmt::format("om-edit add --json 'Knows {}.'", word));
    if (added.status != 0) return;
    const std::string id = memories_in(added.out).at(0).id;
    const auto choice = random_() % 3;
    if (choice != 0) acknowledged.memories.insert(word);
    if (choice == 0 && run("om-edit forget --yes --mentions none " + id).status == 0)
      acknowledged.forgotten.insert(word);
    if (choice == 1 && run("om-edit pin " + id).status == 0) acknowledged.pinned.insert(word);
    if (choice == 2 && run("om-edit archive " + id).status == 0) acknowledged.archived.insert(word);
  }

  Acknowledged acknowledged;

 private:
  std::string next_word() { return fmt::format("zq{}{}x", letter_, ++words_); }

  Process start(const Texts& command) {
    const std::lock_guard lock(shared_.starting);
    return user_.start(command);
  }

  // Runs the script and kills its process group at a random moment within its usual running time, which the
  // first run measures. A run that is not killed must succeed.
  Result run(const std::string& script, const std::string& input = "") {
    const Path file = user_.write(std::string("input-") + letter_, input);
    Process process =
        start({"/bin/sh", "-c", R"(PATH=$1; exec <"$2"; )" + script, "sh", bin_directory(), file});
    const auto began = SteadyClock::now();
    std::chrono::duration<double>& span = spans_[script.substr(0, 11)];
    if (span.count() > 0) {
      std::this_thread::sleep_for(span * std::uniform_real_distribution(0.2, 1.0)(random_));
      ::kill(-process.id(), SIGKILL);
    }
    Result result = process.finish();
    const bool was_killed = result.status == 128 + SIGKILL;
    span *= was_killed ? 1.15 : 0.75;
    if (span.count() == 0) span = 1.5 * (SteadyClock::now() - began);
    if (was_killed) ++shared_.kills;
    if (!was_killed && result.status != 0) throw Error(script + " fails: " + result.err);
    return result;
  }

  Path transcribe() {
    const std::string word = next_word();
    const std::string common = fmt::format(R"("sessionId":"{}{}","cwd":"/work","timestamp":"{}")", letter_,
                                           words_ / 8, format_time(now()));
    acknowledged.transcribed.insert(word);
    return user_.append(
        fmt::format(".claude/projects/work/{}{}.jsonl", letter_, words_ / 8),
        fmt::format(
            R"({{"type":"user","uuid":"{0}",{1},"message":{{"role":"user","content":"I am allergic to {0}"}}}})"
            "\n"
            R"({{"type":"assistant","uuid":"{0}a","parentUuid":"{0}",{1},"message":{{"id":"{0}m",)"
            R"("role":"assistant","content":[{{"type":"text","text":"Noted."}}]}}}})"
            "\n",
            word, common));
  }

  void note_turns(std::string_view printed) {
    for (const Turn& turn : turns_in(whole_lines(printed)))
      acknowledged.turns.insert(turn.user.substr(turn.user.rfind(' ') + 1));
  }

  SharedState& shared_;
  const User& user_;
  char letter_;
  std::minstd_rand random_;
  int words_ = 0;
  std::map<std::string, std::chrono::duration<double>> spans_;
};

Acknowledged run_workers(SharedState& shared, ProxiedChat& chat, int kills) {
  std::vector<std::future<Acknowledged>> workers;
  const auto start_worker = [&](char letter, const std::function<void(Worker&)>& round) {
    workers.push_back(std::async(std::launch::async, [&shared, kills, letter, round] {
      Worker worker(shared, letter);
      do round(worker);
      while (shared.kills < kills);
      return worker.acknowledged;
    }));
  };
  start_worker('p', [&](Worker& worker) { worker.capture(chat); });
  start_worker('c', &Worker::cron);
  start_worker('h', &Worker::hook);
  start_worker('m', &Worker::assistant);
  start_worker('e', &Worker::editor);
  Acknowledged all;
  for (auto& worker : workers) {
    Acknowledged some = worker.get();
    for (const auto kind : {&Acknowledged::turns, &Acknowledged::transcribed, &Acknowledged::memories,
                            &Acknowledged::archived, &Acknowledged::pinned, &Acknowledged::forgotten}) {
      (all.*kind).merge(some.*kind);
    }
  }
  return all;
}

// Returns the words that do not match exactly one record.
template <typename Kind, typename Fits>
Texts not_once(const std::set<std::string>& words, const std::vector<Kind>& records, Fits fits) {
  Texts wrong;
  for (const std::string& word : words) {
    if (std::ranges::count_if(records, [&](const Kind& record) { return fits(record, word); }) != 1)
      wrong.push_back(word);
  }
  return wrong;
}

// Returns the turns that are stored twice. A fuller version of a turn is not a duplicate.
Texts duplicate_turns(const User& user) {
  std::set<std::string> seen;
  Texts duplicates;
  for (const auto& [name, text] : user.files("hippocampus")) {
    for (const Turn& turn : turns_in(name.ends_with(".ndjson") ? whole_lines(text) : "")) {
      if (!seen.insert(turn.user + '\n' + turn.assistant).second) duplicates.push_back(turn.user);
    }
  }
  return duplicates;
}

// Returns the locks that are still held. Waits first, because a dream started by a killed hook may still be
// running.
Texts held_locks(const User& user) {
  Texts held = list_directory(user.store() / "local/locks");
  const auto deadline = SteadyClock::now() + std::chrono::seconds(20);
  while (!held.empty() && SteadyClock::now() < deadline) {
    std::erase_if(held, [&](const std::string& name) {
      return Lock::try_acquire(Store(user.store()).lock_file(name)).has_value();
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return held;
}

}  // namespace

TEST_CASE("randomly killing concurrent writers loses and duplicates nothing") {
  SharedState shared;
  const User& user = shared.user;
  ProxiedChat chat(user);
  const Acknowledged expected = run_workers(shared, chat, is_thorough() ? 1000 : 30);
  CHECK(held_locks(user) == Texts());

  const auto says = [](const Turn& turn, const std::string& word) { return turn.user.ends_with(word); };
  const auto turns = [&] { return turns_in(user.grep("--turns --json --limit 0")); };
  user.quietly("om-score -q; om-dream", chat.drain_spool());
  CHECK(not_once(expected.turns, turns(), says) == Texts());
  user.quietly("om-parse | om-score -q; om-dream");
  CHECK(not_once(expected.transcribed, turns(), says) == Texts());
  CHECK(duplicate_turns(user) == Texts());

  const std::vector<Memory> memories = user.memories("--all");
  const auto tells = [](const Memory& memory, const std::string& word) {
    return contains(memory.text, word);
  };
  const auto is_pinned = [&](const Memory& memory, const std::string& word) {
    return tells(memory, word) && memory.pinned;
  };
  const auto is_archived = [&](const Memory& memory, const std::string& word) {
    return tells(memory, word) && memory.status == Status::kArchived;
  };
  CHECK(not_once(expected.memories, memories, tells) == Texts());
  CHECK(not_once(expected.pinned, memories, is_pinned) == Texts());
  CHECK(not_once(expected.archived, memories, is_archived) == Texts());
  CHECK(user.shell("grep -rlF -f - .onememory", join(expected.forgotten, "\n")).out == "");
  CHECK(user.quietly("om-dream --rebuild --dry-run --json") == "");
  CHECK(verify::verify(Store(user.store())).problems.empty());
  REQUIRE(!expected.turns.empty());
  REQUIRE(!expected.memories.empty());
  fmt::print("{} kills; acknowledged: {} turns, {} memories, {} edits, {} forgettings\n", shared.kills.load(),
             expected.turns.size(), expected.memories.size(),
             expected.pinned.size() + expected.archived.size(), expected.forgotten.size());
}

}  // namespace om::test
