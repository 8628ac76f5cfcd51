// The proxy, cron, hooks, om-mcp and om-edit at work on one store, each killed again and again.
#include <fmt/core.h>

#include <atomic>
#include <csignal>
#include <future>
#include <mutex>
#include <random>
#include <thread>

#include "common/base/os/lock.h"
#include "tests/system/durable/chats.h"
#include "tests/system/durable/effort.h"
#include "tests/system/durable/released_store.h"

namespace om::test {
namespace {

using StormClock = std::chrono::steady_clock;

// What the tools have promised. Each turn and memory is known by a word of its own.
struct Promises {
  std::set<std::string> turns;
  std::set<std::string> transcribed;  // Cron must find these, whether or not anyone acknowledged them.
  std::set<std::string> memories, archived, pinned, forgotten;
};

struct Weather {
  User user;
  std::mutex starting;  // A child must not inherit the pipes that another thread is making.
  std::atomic<int> kills = 0;
};

std::string_view whole_lines(std::string_view text) { return text.substr(0, text.rfind('\n') + 1); }

class Worker {
 public:
  Worker(Weather& weather, char letter)
      : weather_(weather),
        user_(weather.user),
        letter_(letter),
        chance_(chosen_seed() * 128 + static_cast<unsigned>(letter)) {}

  void capture(Chats& chats) {
    Process proxy = start(Chats::proxy_command());
    chats.connect_to(proxy);
    const std::string word = next_word();
    chats.say("I am allergic to " + word);
    std::this_thread::sleep_for(std::chrono::microseconds(chance_() % (1U << (chance_() % 16))));
    proxy.signal(SIGKILL);
    const std::string printed(whole_lines(proxy.finish().out));
    note_turns(printed);
    if (!contains(printed, word)) ++weather_.kills;
    run("om-score -q", printed);
  }

  void cron() {
    transcribe();
    note_turns(run("om-parse | om-score; om-dream").out);
  }

  void hook() {
    const Path transcript = transcribe();
    const bool starts = chance_() % 4 == 0;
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
    if (contains(answers, "Remembered as")) promises.memories.insert(memory);
    if (contains(answers, "Saved 1 turn")) promises.turns.insert(turn);
  }

  void editor() {
    const std::string word = next_word();
    const Result added = run(fmt::format("om-edit add --json 'Knows {}.'", word));
    if (added.status != 0) return;
    const std::string id = memories_in(added.out).at(0).id;
    const auto choice = chance_() % 3;
    if (choice != 0) promises.memories.insert(word);
    if (choice == 0 && run("om-edit forget --yes --mentions none " + id).status == 0)
      promises.forgotten.insert(word);
    if (choice == 1 && run("om-edit pin " + id).status == 0) promises.pinned.insert(word);
    if (choice == 2 && run("om-edit archive " + id).status == 0) promises.archived.insert(word);
  }

  Promises promises;

 private:
  std::string next_word() { return fmt::format("zq{}{}x", letter_, ++words_); }

  Process start(const Texts& command) {
    const std::lock_guard lock(weather_.starting);
    return user_.start(command);
  }

  // Kills the script with all that it has started, at a moment within about the time that it takes. The first
  // run of each tells that time. What is not killed must succeed.
  Result run(const std::string& script, const std::string& input = "") {
    const Path file = user_.write(std::string("input-") + letter_, input);
    Process process =
        start({"/bin/sh", "-c", R"(PATH=$1; exec <"$2"; )" + script, "sh", bin_directory(), file});
    const auto began = StormClock::now();
    std::chrono::duration<double>& span = spans_[script.substr(0, 11)];
    if (span.count() > 0) {
      std::this_thread::sleep_for(span * std::uniform_real_distribution(0.2, 1.0)(chance_));
      ::kill(-process.id(), SIGKILL);
    }
    Result result = process.finish();
    const bool was_killed = result.status == 128 + SIGKILL;
    span *= was_killed ? 1.15 : 0.75;
    if (span.count() == 0) span = 1.5 * (StormClock::now() - began);
    if (was_killed) ++weather_.kills;
    if (!was_killed && result.status != 0) throw Error(script + " fails: " + result.err);
    return result;
  }

  Path transcribe() {
    const std::string word = next_word();
    const std::string common = fmt::format(R"("sessionId":"{}{}","cwd":"/work","timestamp":"{}")", letter_,
                                           words_ / 8, format_time(now()));
    promises.transcribed.insert(word);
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
      promises.turns.insert(turn.user.substr(turn.user.rfind(' ') + 1));
  }

  Weather& weather_;
  const User& user_;
  char letter_;
  std::minstd_rand chance_;
  int words_ = 0;
  std::map<std::string, std::chrono::duration<double>> spans_;
};

Promises blow(Weather& weather, Chats& chats, int kills) {
  std::vector<std::future<Promises>> workers;
  const auto employ = [&](char letter, const std::function<void(Worker&)>& round) {
    workers.push_back(std::async(std::launch::async, [&weather, kills, letter, round] {
      Worker worker(weather, letter);
      do round(worker);
      while (weather.kills < kills);
      return worker.promises;
    }));
  };
  employ('p', [&](Worker& worker) { worker.capture(chats); });
  employ('c', &Worker::cron);
  employ('h', &Worker::hook);
  employ('m', &Worker::assistant);
  employ('e', &Worker::editor);
  Promises all;
  for (auto& worker : workers) {
    Promises some = worker.get();
    for (const auto kind : {&Promises::turns, &Promises::transcribed, &Promises::memories,
                            &Promises::archived, &Promises::pinned, &Promises::forgotten}) {
      (all.*kind).merge(some.*kind);
    }
  }
  return all;
}

// The words for which `fits` does not hold of exactly one record.
template <typename Kind, typename Fits>
Texts not_once(const std::set<std::string>& words, const std::vector<Kind>& records, Fits fits) {
  Texts wrong;
  for (const std::string& word : words) {
    if (std::ranges::count_if(records, [&](const Kind& record) { return fits(record, word); }) != 1)
      wrong.push_back(word);
  }
  return wrong;
}

// A fuller version of a turn may have a line of its own. The same version may not.
Texts doubled_turns(const User& user) {
  std::set<std::string> seen;
  Texts doubled;
  for (const auto& [name, text] : user.files("hippocampus")) {
    for (const Turn& turn : turns_in(name.ends_with(".ndjson") ? whole_lines(text) : "")) {
      if (!seen.insert(turn.user + '\n' + turn.assistant).second) doubled.push_back(turn.user);
    }
  }
  return doubled;
}

// A dream that a killed hook had started may still be finishing.
Texts held_locks(const User& user) {
  Texts held = list_directory(user.store() / "local/locks");
  const auto deadline = StormClock::now() + std::chrono::seconds(20);
  while (!held.empty() && StormClock::now() < deadline) {
    std::erase_if(held, [&](const std::string& name) {
      return Lock::try_acquire(Store(user.store()).lock_file(name)).has_value();
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return held;
}

}  // namespace

TEST_CASE("random kills of all writers at work together lose and double nothing") {
  Weather weather;
  const User& user = weather.user;
  Chats chats(user);
  const Promises promised = blow(weather, chats, is_thorough() ? 1000 : 30);
  CHECK(held_locks(user) == Texts());

  const auto says = [](const Turn& turn, const std::string& word) { return turn.user.ends_with(word); };
  const auto turns = [&] { return turns_in(user.grep("--turns --json --limit 0")); };
  user.quietly("om-score -q; om-dream", chats.drain_spool());
  CHECK(not_once(promised.turns, turns(), says) == Texts());
  user.quietly("om-parse | om-score -q; om-dream");
  CHECK(not_once(promised.transcribed, turns(), says) == Texts());
  CHECK(doubled_turns(user) == Texts());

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
  CHECK(not_once(promised.memories, memories, tells) == Texts());
  CHECK(not_once(promised.pinned, memories, is_pinned) == Texts());
  CHECK(not_once(promised.archived, memories, is_archived) == Texts());
  CHECK(user.shell("grep -rlF -f - .onememory", join(promised.forgotten, "\n")).out == "");
  CHECK(user.quietly("om-dream --rebuild --dry-run --json") == "");
  CHECK(verify::verify(Store(user.store())).problems.empty());
  REQUIRE(!promised.turns.empty());
  REQUIRE(!promised.memories.empty());
  fmt::print("{} kills; acknowledged: {} turns, {} memories, {} edits, {} forgettings\n",
             weather.kills.load(), promised.turns.size(), promised.memories.size(),
             promised.pinned.size() + promised.archived.size(), promised.forgotten.size());
}

}  // namespace om::test
