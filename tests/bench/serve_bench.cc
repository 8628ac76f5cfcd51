// How long each view and each edit of the page takes with 100,000 turns and 10,000 memories. Every request
// comes straight after an edit. Fails if one is over the limit.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <span>

#include "common/base/util/strings.h"
#include "tests/bench/corpus.h"
#include "tests/support/served.h"

namespace om::test {
namespace {

constexpr std::size_t kTurns = 100'000;
constexpr std::size_t kTurnsPerMemory = 10;
constexpr std::size_t kFirstRareWord = 100'000;
constexpr std::size_t kRounds = 5;
constexpr double kMostMilliseconds = 200;

// Half of the conversations are an agent's, in 25 projects. The last weeks have left a few hundred
// suggestions.
void fill(const Served& user, Corpus& corpus) {
  std::string lines;
  for (std::size_t n = 0; n < kTurns; ++n) {
    Turn turn = corpus.turn(n, kTurns);
    const std::string& rare = corpus.word(kFirstRareWord + n / kTurnsPerMemory);
    if (n % kTurnsPerMemory == 7) turn.user = fmt::format("I'm allergic to {}.", rare);
    if (turn.source == "claude_code") {
      turn.project = fmt::format("/work/p{}", n / 20 % 50);
      turn.commands = {
          {.run = "git status"}, {.run = "make test"}, {.run = "pytest " + corpus.text(1) + ".py"}};
      if (n > kTurns * 9 / 10 && n % kTurnsPerMemory == 3)
        turn.user = fmt::format("we only do {} {}", corpus.word(kFirstRareWord - n / kTurnsPerMemory),
                                corpus.text(1));
    }
    lines += to_json(turn) + '\n';
  }
  cost_of(user, {"om-score", "--quiet"}, lines);
  cost_of(user, {"om-dream"});
  for (int session = 0; session < 50; ++session) {
    cost_of(user, {"om-grep", "--hook"},
            fmt::format(R"({{"hook_event_name":"SessionStart","session_id":"c{0}","cwd":"/work/p{0}"}})",
                        session));
  }
}

class Stopwatch {
 public:
  explicit Stopwatch(const Served& user) : user_(user) {}

  Answer time(const std::string& name, const std::string& line, const std::string& body = "") {
    const auto start = std::chrono::steady_clock::now();
    Answer answer = user_.ask(line, body);
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    if (answer.status / 100 != 2) throw Error(line + ": " + answer.body);
    auto row = std::ranges::find(rows_, name, &Row::name);
    if (row == rows_.end()) row = rows_.insert(row, {name});
    row->milliseconds.push_back(taken.count());
    return answer;
  }

  // Returns whether all were fast enough.
  bool report() const {
    bool is_met = true;
    for (const auto& [name, times] : rows_) {
      const double worst = std::ranges::max(times);
      is_met &= worst <= kMostMilliseconds;
      fmt::print("{:7.1f} {:7.1f} {:5} ms  {}{}\n", median(times), worst, kMostMilliseconds, name,
                 worst <= kMostMilliseconds ? "" : "  TOO SLOW");
    }
    return is_met;
  }

 private:
  struct Row {
    std::string name;
    std::vector<double> milliseconds;
  };

  const Served& user_;
  std::vector<Row> rows_;
};

void time_views(Stopwatch& watch, const std::string& id, const std::string& words) {
  const std::vector<std::string> paths{"overview",
                                       "memories",
                                       "memories?category=identity&offset=9000",
                                       "memories?status=all&project=/work/p7",
                                       "suggestions",
                                       "review",
                                       "memories/" + id + "/history",
                                       "search?preview=true&deep=false&q=" + words,
                                       fmt::format("turns?turn=t{}&q={}", kTurns / 2, words),
                                       "recent?preview=true",
                                       "projects",
                                       "recent?preview=true&named=true&project=/work/p7",
                                       "handoff?project=/work/p7",
                                       "commands?project=/work/p7",
                                       "briefing?project=/work/p7",
                                       "sessions",
                                       "activity?days=364",
                                       "entities",
                                       "status"};
  for (std::size_t round = 0; round < kRounds; ++round) {
    for (const std::string& path : paths) {
      const Answer step = watch.time("pin", "POST /api/edits",
                                     R"({"action":"change","pinned":true,"memories":[")" + id + "\"]}");
      watch.time(path, "GET /api/" + path);
      watch.time("undo", "POST /api/undo", step["undo"].dump());
    }
  }
}

void time_edits(Stopwatch& watch, const Texts& suggestions, const Texts& memories) {
  constexpr auto kActions = std::to_array<std::pair<const char*, std::string_view>>(
      {{"keep", R"("keep")"},
       {"dismiss", R"("dismiss")"},
       {"reword", R"("change","text":"Ships on Fridays.")"},
       {"move", R"("change","project":"")"}});
  for (std::size_t round = 0; round < kRounds; ++round) {
    for (const auto& [name, action] : kActions) {
      const Answer step =
          watch.time(name, "POST /api/edits",
                     fmt::format(R"({{"memories":["{}"],"action":{}}})", suggestions.at(round), action));
      watch.time("undo", "POST /api/undo", step["undo"].dump());
    }
    const std::string group =
        json::Writer().list(std::span(suggestions).subspan(kRounds + 5 * round, 5)).take();
    watch.time("dismiss five", "POST /api/edits", R"({"action":"dismiss","memories":)" + group + '}');
    watch.time("archive", "POST /api/memories/" + memories.at(round) + "/archive");
    watch.time("add", "POST /api/memories", fmt::format(R"({{"text":"Owns {} boats."}})", round + 2));
  }
}

void time_forgetting(Stopwatch& watch, const Texts& memories) {
  for (std::size_t round = 0; round < kRounds; ++round) {
    const std::size_t turn = round * kTurns / kRounds;
    for (const auto& [what, names] : std::to_array<std::pair<std::string, std::string>>(
             {{"memory", fmt::format(R"("memories":["{}"])", memories.at(kRounds + round))},
              {"turn", fmt::format(R"("turns":[{{"source":"chatgpt","id":"t{}"}}])", turn / 40 * 40)},
              {"conversation", fmt::format(R"("conversations":["c{}"])", turn / 20 + 2)}})) {
      watch.time("preview of forgetting a " + what, "POST /api/forget", R"({"dry_run":true,)" + names + '}');
      watch.time("forget a " + what, "POST /api/forget", '{' + names + '}');
      watch.time("overview after forgetting", "GET /api/overview");
    }
  }
}

}  // namespace
}  // namespace om::test

int main() {
  using namespace om::test;
  // Deleting the store at exit is slow, so print each line at once.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  Served user;
  Corpus corpus;
  fill(user, corpus);
  user.serve();
  Stopwatch watch(user);
  const Answer counts = watch.time("overview", "GET /api/overview");
  const Texts memories = user.ask("GET /api/memories").each("memories", "id");
  time_views(watch, memories.back(), om::join(corpus.query(), "+"));
  time_edits(watch, user.ask("GET /api/memories?status=suggested").each("memories", "id"), memories);
  time_forgetting(watch, memories);
  fmt::print("om-serve, {} turns, {} memories and {} suggestions: median, worst and limit of a request\n",
             kTurns, counts["active"].dump(), counts["suggested"].dump());
  return watch.report() ? 0 : 1;
}
