// Compares om-parse with jq on transcripts and with find when nothing is new, and measures its memory use on
// an export. It times whole processes on cached files; each figure is the median of alternating runs.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <random>
#include <thread>

#include "common/base/os/files.h"
#include "tests/bench/corpus.h"

namespace om::test {
namespace {

class Generator {
 public:
  std::string id() {
    return fmt::format("{:08x}-{:04x}-4000-8000-{:012x}", pick(1U << 31U), pick(65536), random_() >> 16U);
  }

  // JSON string contents.
  std::string prose(std::size_t words) {
    std::string text;
    while (words-- > 0) text.append(word()).append(pick(12) == 0 ? ". " : " ");
    return text;
  }

  // Source code has a newline or a quote to escape every few dozen bytes.
  std::string code(std::size_t bytes) {
    std::string text;
    for (int line = 1; text.size() < bytes; ++line) {
      text += pick(3) == 0
                  ? fmt::format(R"({:6}\t  log(\"{} {}\", {});\n)", line, word(), word(), word())
                  : fmt::format(R"({:6}\t  const {} = {}({}, {});\n)", line, word(), word(), word(), word());
    }
    return text;
  }

  // A prompt, `steps` tool calls with results of 1 to 16 kB, which the client logs twice, and an answer.
  // One call in twenty fails.
  std::string claude_turn(const std::string& session, int steps) {
    std::string lines =
        line(session, "user", fmt::format(R"("message":{{"role":"user","content":"{}"}})", prose(25)));
    for (int step = 0; step < steps; ++step) {
      const std::string call = id();
      const bool fails = pick(20) == 0;
      const std::string output = code(std::size_t{1000} << pick(5));
      lines +=
          reply(session,
                fmt::format(R"({{"type":"tool_use","id":"{}","name":"Bash","input":{{"command":"{} {}"}}}})",
                            call, fails ? "npm test" : "cat", word()));
      lines += line(
          session, "user",
          fails
              ? failure(call, output)
              : fmt::format(
                    R"("message":{{"role":"user","content":[{{"tool_use_id":"{}","type":"tool_result","content":"{}",)"
                    R"("is_error":false}}]}},"toolUseResult":{{"stdout":"{}","stderr":"","interrupted":false}})",
                    call, output, output));
    }
    return lines + reply(session, fmt::format(R"({{"type":"text","text":"{}"}})", prose(100)));
  }

  std::string chatgpt_conversation(int turns) {
    std::string parent = id();
    std::string mapping = fmt::format(R"("{}":{{"message":null,"parent":null}})", parent);
    for (int index = 0; index < 2 * turns; ++index) {
      const std::string own = id();
      mapping += fmt::format(
          R"(,"{0}":{{"id":"{0}","message":{{"id":"{0}","author":{{"role":"{1}","name":null,"metadata":{{}}}},)"
          R"("create_time":1772439631.25,"content":{{"content_type":"text","parts":["{2}"]}},)"
          R"("status":"finished_successfully","weight":1,"metadata":{{"model_slug":"gpt-5"}},)"
          R"("recipient":"all"}},"parent":"{3}"}})",
          own, index % 2 == 0 ? "user" : "assistant", prose(index % 2 == 0 ? 25 : 250), parent);
      parent = own;
    }
    return fmt::format(R"({{"title":"Chat","id":"{}","current_node":"{}","mapping":{{{}}}}})", id(), parent,
                       mapping);
  }

 private:
  std::size_t pick(std::size_t below) { return random_() % below; }

  std::string_view word() {
    static constexpr std::array<std::string_view, 16> kWords{
        "cart",    "price", "the",     "request", "handler", "of",    "index",  "build",
        "timeout", "a",     "session", "cache",   "with",    "token", "render", "migration"};
    return kWords.at(pick(kWords.size()));
  }

  // The members of a failed call's result. The line that states the error is in the middle of the output.
  std::string failure(const std::string& call, const std::string& output) {
    const std::string text =
        fmt::format(R"(Exit code 1\n{}TypeError: Cannot read properties of undefined (reading '{}')\n{})",
                    output, word(), code(500));
    return fmt::format(
        R"("message":{{"role":"user","content":[{{"tool_use_id":"{0}","type":"tool_result","content":"{1}",)"
        R"("is_error":true}}]}},"toolUseResult":"Error: {1}")",
        call, text);
  }

  std::string line(const std::string& session, std::string_view type, const std::string& members) {
    return fmt::format(
        R"({{"parentUuid":"{}","isSidechain":false,"type":"{}",{},"uuid":"{}",)"
        R"("timestamp":"2026-03-02T08:10:00.000Z","userType":"external","cwd":"/home/user/shop",)"
        R"("sessionId":"{}","version":"2.1.358","gitBranch":"main"}})"
        "\n",
        id(), type, members, id(), session);
  }

  std::string reply(const std::string& session, const std::string& block) {
    return line(
        session, "assistant",
        fmt::format(
            R"("message":{{"id":"msg_{}","role":"assistant","model":"claude-opus-5-6","content":[{}],)"
            R"("usage":{{"input_tokens":120,"cache_read_input_tokens":0,"output_tokens":30}}}})",
            id(), block));
  }

  std::mt19937_64 random_{1};
};

double seconds_for(const Sandbox& box, const std::vector<std::string>& command) {
  std::vector<std::string> silenced{"/bin/sh", "-c", R"(exec "$@" >/dev/null)", "sh"};
  silenced.insert(silenced.end(), command.begin(), command.end());
  const auto start = std::chrono::steady_clock::now();
  const Result result = box.run(silenced);
  if (result.status != 0 || !result.err.empty()) throw Error(command.front() + " failed: " + result.err);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Returns the median times of om-parse and of `peer`.
std::array<double, 2> compare_with(const Sandbox& box, std::vector<std::string> peer, std::size_t rounds) {
  if (!peer.front().starts_with('/')) peer.front() = find_program(peer.front()).value().string();
  std::vector<double> ours;
  std::vector<double> theirs;
  while (ours.size() < rounds) {
    ours.push_back(seconds_for(box, {(bin_directory() / "om-parse").string()}));
    theirs.push_back(seconds_for(box, peer));
  }
  std::ranges::sort(ours);
  std::ranges::sort(theirs);
  return {ours[rounds / 2], theirs[rounds / 2]};
}

bool verdict(bool holds, const std::string& figures) {
  fmt::print("{} {}\n", holds ? "ok    " : "MISSED", figures);
  std::fflush(stdout);
  return holds;
}

// Must run first, because getrusage() reports the peak memory of all child processes so far.
bool measure_export() {
  const Sandbox box;
  Generator generator;
  File file(box.home() / "conversations.json", O_WRONLY | O_CREAT);
  std::size_t turns = 0;
  for (; file.stamp().size < 2'000'000'000; turns += 20)
    file.write((turns == 0 ? "[" : ",") + generator.chatgpt_conversation(20));
  file.write("]");

  const auto start = std::chrono::steady_clock::now();
  const std::string lines = box.quietly("om-parse conversations.json | wc -l");
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  if (std::stoul(lines) != turns) throw Error("om-parse missed turns of the export");
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  const double megabytes = static_cast<double>(usage.ru_maxrss) * (kIsMacOs ? 1 : 1024) / 1e6;
  return verdict(megabytes < 100,
                 fmt::format("2 GB ChatGPT export, {} turns: {:.0f} MB at the peak (under 100), {:.1f} s",
                             turns, megabytes, took.count()));
}

bool measure_transcripts(std::size_t sessions, std::size_t turns_each) {
  const Sandbox box;
  Generator generator;
  std::vector<std::string> jq{"jq", "-c",
                              R"(select(.type == "user" or .type == "assistant") | .message.content | )"
                              R"(if type == "string" then . else .[] | select(.type == "text") | .text end)"};
  double megabytes = 0;
  for (std::size_t index = 0; index < sessions; ++index) {
    const std::string session = generator.id();
    const Path file = box.write(fmt::format(".claude/projects/shop/{}.jsonl", session), "");
    for (std::size_t turn = 0; turn < turns_each; ++turn) box.append(file, generator.claude_turn(session, 5));
    megabytes += static_cast<double>(stamp_of(file)->size) / 1e6;
    jq.push_back(file.string());
  }
  const std::string records = box.quietly("om-parse");
  if (turns_in(records).size() != sessions * turns_each) throw Error("om-parse missed turns");
  if (records.find("TypeError") == std::string::npos) throw Error("om-parse missed the errors");
  const auto [ours, theirs] = compare_with(box, jq, 5);
  return verdict(theirs / ours >= 12,
                 fmt::format("{:.0f} MB of Claude Code in {} file(s): om-parse {:.0f} MB/s, jq {:.0f} MB/s, "
                             "{:.1f} times (at least 12)",
                             megabytes, sessions, megabytes / ours, megabytes / theirs, theirs / ours));
}

// Does nothing unless there is a baseline. That gets a store of its own, filled by `fill` with its own tools.
bool compare_idle_with_baseline(const Sandbox& box, const std::string& fill, std::string_view input,
                                std::size_t rounds) {
  const std::optional<Path> tools = baseline_tools();
  if (!tools) return true;
  const Path store = box.home() / "baseline";
  const Result filled = box.run(
      {"/bin/sh", "-c", R"(PATH="$0" ONEMEMORY_HOME="$1"; export ONEMEMORY_HOME; )" + fill, *tools, store},
      input);
  if (filled.status != 0) throw Error("the baseline failed: " + filled.err);
  const auto [ours, theirs] = compare_with(box, {*tools / "om-parse", "--store", store}, rounds);
  return verdict(ours / theirs <= 2,
                 fmt::format("  om-parse {:.1f} ms, baseline {:.1f} ms, {:.2f} times (at most 2)",
                             ours * 1000, theirs * 1000, ours / theirs));
}

bool measure_nothing_new() {
  const Sandbox box;
  Generator generator;
  for (int index = 0; index < 10'000; ++index) {
    const std::string session = generator.id();
    box.write(fmt::format(".claude/projects/-home-user-project-{}/{}.jsonl", index % 100, session),
              generator.claude_turn(session, 0) + generator.claude_turn(session, 0));
  }
  box.quietly("om-parse | om-score --quiet");
  if (!box.quietly("om-parse").empty()) throw Error("om-parse found something new");
  const auto [ours, theirs] =
      compare_with(box, {"find", ".claude/projects", "-type", "f", "-size", "+0"}, 21);
  const bool holds = verdict(
      ours / theirs <= 3,
      fmt::format(
          "nothing new in 10,000 transcripts: om-parse {:.1f} ms, find {:.1f} ms, {:.2f} times (at most 3)",
          ours * 1000, theirs * 1000, ours / theirs));
  return compare_idle_with_baseline(box, "om-parse | om-score --quiet", "", 21) && holds;
}

// Looking for every source, also in each known project, against looking for Claude Code alone.
bool measure_idle(int projects) {
  const Sandbox box;
  std::string turns;
  for (int index = 0; index < projects; ++index) {
    const Path project = box.write(fmt::format("code/{}/README", index), "").parent_path();
    turns += to_json(Turn{.user = fmt::format("Hello, {}.", index), .project = project.string()}) + '\n';
  }
  box.quietly("om-score --quiet", turns);
  const auto [all, one] =
      compare_with(box, {(bin_directory() / "om-parse").string(), "--source", "claude_code"}, 101);
  const bool holds =
      verdict(all / one <= 2,
              fmt::format("idle with {} known projects: every source {:.1f} ms, one source {:.1f} ms, "
                          "{:.2f} times (at most 2)",
                          projects, all * 1000, one * 1000, all / one));
  return compare_idle_with_baseline(box, "om-score --quiet", turns, 101) && holds;
}

}  // namespace
}  // namespace om::test

int main() {
  using namespace om::test;
  try {
    fmt::print("om-parse, on {} cores\n", std::thread::hardware_concurrency());
    const std::array held{measure_export(),
                          measure_transcripts(100, 30),
                          measure_transcripts(1, 3000),
                          measure_nothing_new(),
                          measure_idle(0),
                          measure_idle(50)};
    return std::ranges::count(held, false) == 0 ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
