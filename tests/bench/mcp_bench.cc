// Compares om-mcp with the reference MCP memory server on the same turns: time to the first reply, and search
// time. Also times each hook, beside that of the release in $OM_BASELINE if that is set.
#include <fcntl.h>
#include <fmt/core.h>

#include <array>
#include <map>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "tests/bench/corpus.h"
#include "tests/support/assistant.h"

namespace om::test {
namespace {

constexpr int kStarts = 11;
constexpr int kHookRuns = 41;
constexpr int kSearches = 201;
constexpr int kReferenceSearches = 5;

template <typename Work>
double milliseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void greet(Assistant& assistant) {
  const json::Value reply = assistant.request(
      "initialize",
      R"({"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}})");
  if (!reply["result"]) throw Error("initialize failed: " + reply.dump());
}

double first_reply(const Sandbox& box, const std::vector<std::string>& command) {
  std::optional<Assistant> assistant;
  return milliseconds_of([&] { greet(assistant.emplace(box, command)); });
}

constexpr const char* kKnownError = "Error: listen EADDRINUSE: address already in use :::3000";

// Puts a turn in one of five projects, with an edit and commands. Some have a plan, or an error and its fix.
void add_work(Turn& turn, std::size_t n, const Sandbox& box, const Corpus& corpus) {
  turn.project = box.home() / fmt::format("project-{}", n / 40 % 5);
  turn.branch = "main";
  turn.files = {fmt::format("{}/src/{}.ts", turn.project, corpus.word(500 + n % 300))};
  turn.commands = {{"git status"}, {"npm run build"}, {"npm test"}};
  if (n % 10 == 0) turn.todos = Todos{{"Write the tests", true}, {"Update the manual"}};
  if (n % 1000 == 20) turn.commands = {{"npm test", true, kKnownError}, {"docker stop web"}, {"npm test"}};
}

void fill(const Sandbox& box, Corpus& corpus, std::size_t turns) {
  File ours(box.home() / "turns.ndjson", O_WRONLY | O_CREAT);
  File theirs(box.home() / "memory.jsonl", O_WRONLY | O_CREAT);
  for (std::size_t n = 0; n < turns; ++n) {
    Turn turn = corpus.turn(n, turns);
    if (turn.source == "claude_code") add_work(turn, n, box, corpus);
    ours.write(to_json(turn) + '\n');
    json::Writer entity;
    entity.begin_object().field("type", "entity").field("name", turn.id).field("entityType", "turn");
    theirs.write(entity.key("observations").list(std::vector{turn.user, turn.assistant}).end_object().take() +
                 '\n');
  }
  cost_of(box, {"om-score", "--quiet", "turns.ndjson"});
  cost_of(box, {"om-dream"});
}

double search_with(Assistant& assistant, const std::string& tool, const std::string& words) {
  std::string answer;
  const double taken =
      milliseconds_of([&] { answer = assistant.call(tool, R"({"query":")" + words + "\"}"); });
  if (answer.empty() || answer.starts_with("error: ") || answer.starts_with("Nothing"))
    throw Error(tool + " failed: " + answer);
  return taken;
}

struct HookCase {
  std::string_view label;
  std::string_view event;
  std::string_view session;
  std::string prompt;
  bool must_answer = false;
  // In milliseconds: ours, then the baseline's.
  std::array<std::vector<double>, 2> elapsed;
  std::array<std::vector<double>, 2> cpu;
};

// Times whole processes, with those that they start. The baseline gets a store of its own with the same
// turns.
void measure_hooks(const Sandbox& box, Corpus& corpus) {
  std::vector<std::vector<std::string>> commands{{"om-grep", "--hook"}};
  if (const std::optional<Path> tools = baseline_tools()) {
    const Path store = box.home() / "baseline";
    cost_of(box, {*tools / "om-score", "--store", store, "--quiet", "turns.ndjson"});
    cost_of(box, {*tools / "om-dream", "--store", store});
    commands.push_back({*tools / "om-grep", "--store", store, "--hook"});
  }
  std::vector<HookCase> cases{
      {"session start", "SessionStart", "s", "", true},
      {"ordinary prompt", "UserPromptSubmit", "s", corpus.text(25)},
      {"error that was solved before", "UserPromptSubmit", "s", corpus.text(25) + "\\n" + kKnownError, true},
      {R"("continue" in a new session)", "UserPromptSubmit", "other", "continue", true},
      {"stop", "Stop", "s", ""}};
  for (int n = 0; n < kHookRuns; ++n) {
    for (HookCase& each : cases) {
      const std::string event =
          fmt::format(R"({{"hook_event_name":"{}","session_id":"{}{}","cwd":"{}/project-0","prompt":"{}"}})",
                      each.event, each.session, n, box.home().string(), each.prompt);
      for (std::size_t side = 0; side < commands.size(); ++side) {
        Result result;
        each.elapsed.at(side).push_back(milliseconds_of([&] { result = box.run(commands[side], event); }));
        each.cpu.at(side).push_back(1000 * result.cpu_seconds);
        if (!result.err.empty() || (side == 0 && each.must_answer && result.out == "{}\n"))
          throw Error(fmt::format("no answer at {}: {}", each.label, result.err));
      }
    }
  }
  for (const HookCase& each : cases) {
    fmt::print("  hook, {}: {:.1f} ms, {:.1f} of CPU", each.label, median(each.elapsed[0]),
               median(each.cpu[0]));
    if (commands.size() > 1) {
      fmt::print("; baseline {:.1f} ms, {:.1f} of CPU ({:.2f} times; CPU {:.2f})", median(each.elapsed[1]),
                 median(each.cpu[1]), median(each.elapsed[0]) / median(each.elapsed[1]),
                 median(each.cpu[0]) / median(each.cpu[1]));
    }
    fmt::print("\n");
  }
  std::fflush(stdout);
}

void measure(std::size_t turns) {
  const Path reference = source_directory() /
                         "tests/tools/om-mcp/node_modules/@modelcontextprotocol/server-memory/dist/index.js";
  if (!stamp_of(reference)) throw Error("the reference server is missing; run npm ci in tests/tools/om-mcp");
  Sandbox box;
  box.environment["MEMORY_FILE_PATH"] = box.home() / "memory.jsonl";
  Corpus corpus;
  fill(box, corpus, turns);

  fmt::print("{} turns\n", turns);
  measure_hooks(box, corpus);

  std::map<std::string, std::vector<double>> ms;
  for (int n = 0; n < kStarts; ++n) {
    ms["start"].push_back(first_reply(box, {"om-mcp"}));
    ms["their start"].push_back(first_reply(box, {"node", reference}));
  }
  Assistant ours(box);
  Assistant theirs(box, {"node", reference});
  greet(ours);
  greet(theirs);
  for (int n = 0; n < kSearches; ++n)
    ms["search"].push_back(search_with(ours, "search_memory", join(corpus.query(), " ")));
  // The reference server matches the query as one string and returns every hit, so give it only the rare
  // word.
  for (int n = 0; n < kReferenceSearches; ++n)
    ms["their search"].push_back(search_with(theirs, "search_nodes", corpus.query().back()));

  box.quietly("om-score --quiet", R"({"user":"My name is Ada. I love sailing."})");
  std::string context;
  const double fresh = milliseconds_of([&] { context = ours.call("get_context"); });
  if (!contains(context, "Loves sailing")) throw Error("a new fact is not in get_context");

  fmt::print("  first reply: om-mcp {:.1f} ms; the reference server {:.0f} ms ({:.0f} times)\n",
             median(ms["start"]), median(ms["their start"]), median(ms["their start"]) / median(ms["start"]));
  fmt::print("  search: om-mcp {:.2f} ms; the reference server {:.0f} ms\n", median(ms["search"]),
             median(ms["their search"]));
  fmt::print("  get_context with a fact that om-dream has not processed yet: {:.0f} ms\n", fresh);
}

}  // namespace
}  // namespace om::test

// Argument: the number of turns.
int main(int argc, char** argv) {
  try {
    om::test::measure(argc > 1 ? om::parse_integer<std::size_t>(argv[1]).value() : 100'000);
  } catch (const std::exception& error) {
    fmt::print(stderr, "mcp: {}\n", error.what());
    return 1;
  }
}
