// Compares om-capture with mitmdump, if that is on PATH. Both relay the same chats between the same client
// and server, over HTTP/2 and TLS on both sides. mitmdump runs in streaming mode with no addon; om-capture
// also decodes, redacts, spools and prints every turn.
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <set>
#include <thread>

#include "common/base/os/files.h"
#include "common/base/os/line_reader.h"
#include "common/base/util/strings.h"
#include "tests/tools/om-capture/load.h"
#include "tests/tools/om-capture/rig.h"

namespace om::test {
namespace {

using namespace std::chrono_literals;

struct ProxyUnderTest {
  std::optional<Process> process;
  Route route;
};

double resident_mib(const Sandbox& sandbox, const Process& process) {
  return parse_double(trim(sandbox.quietly(fmt::format("ps -o rss= -p {}", process.id())))).value() / 1024;
}

class Bench {
 public:
  Bench() : rig_(std::string(kLoadHost), Protocol::kHttp2, serve_load) {}

  ProxyUnderTest start_ours() {
    rig_.start_in_shell(">turns.ndjson");
    return {std::move(rig_.proxy), {*Address::parse(rig_.address), rig_.certificate(), "chatgpt.com:443"}};
  }

  // A lower bound for any proxy: it forwards the encrypted bytes without reading them.
  ProxyUnderTest start_tunnel() {
    ProxyUnderTest tunnel = start_ours();
    tunnel.route = {tunnel.route.address, rig_.server.root(), rig_.server.address()};
    return tunnel;
  }

  // mitmdump has no --connect-to, so the client gives it the server's address, and uses the host name only in
  // TLS and HTTP.
  ProxyUnderTest start_mitmdump() {
    const Address free = Loop().listen({"127.0.0.1", 0}, {});
    ProxyUnderTest mitmdump{
        rig_.sandbox.start({"mitmdump", "--quiet", "--listen-host", free.host, "--listen-port",
                            std::to_string(free.port), "--set", "stream_large_bodies=1", "--set",
                            "ssl_verify_upstream_trusted_ca=" + rig_.server.root().string()}),
        {free, rig_.sandbox.home() / ".mitmproxy/mitmproxy-ca-cert.pem", rig_.server.address()}};
    // With --quiet it does not report when it is ready, so poll it.
    for (int tries = 0;; ++tries) {
      try {
        run_load(mitmdump.route, {});
        return mitmdump;
      } catch (const Error&) {
        if (tries == 600) throw;
        std::this_thread::sleep_for(100ms);
      }
    }
  }

  Route direct() const { return {*Address::parse(rig_.server.address()), rig_.server.root(), ""}; }

  struct Figures {
    double cpu_ms_a_chat = 0;
    double resident_mib = 0;
    LoadResult load;
  };

  // The CPU time is that of the whole process, minus that of a baseline run with one chat.
  Figures measure(ProxyUnderTest (Bench::*start)(), const Load& load) {
    Load warm_up = load;
    warm_up.chats = 1;
    Figures figures;
    for (const bool is_baseline : {true, false}) {
      ProxyUnderTest proxy_under_test = (this->*start)();
      run_load(proxy_under_test.route, warm_up);
      if (!is_baseline) figures.load = run_load(proxy_under_test.route, load);
      figures.resident_mib = resident_mib(rig_.sandbox, *proxy_under_test.process);
      const double seconds = stop(proxy_under_test);
      figures.cpu_ms_a_chat += (is_baseline ? -seconds : seconds) * 1000 / static_cast<double>(load.chats);
    }
    return figures;
  }

  static double stop(ProxyUnderTest& proxy_under_test) {
    proxy_under_test.process->signal(SIGTERM);
    return proxy_under_test.process->finish().cpu_seconds;
  }

  std::size_t whole_turns(const Load& load) const {
    std::set<std::string> ids;
    File file = File::open_to_read(rig_.sandbox.home() / "turns.ndjson");
    LineReader lines(file);
    while (const auto line = lines.next()) {
      const Turn turn = turns_in(std::string(line->text) + "\n").at(0);
      if (split(turn.assistant, ' ').size() == load.events) ids.insert(turn.id);
    }
    return ids.size();
  }

  Sandbox& sandbox() { return rig_.sandbox; }

 private:
  Rig rig_;
};

void compare(Bench& bench, std::string_view title, const Load& load, bool has_peer) {
  fmt::print("\n{}\n", title);
  const LoadResult direct = run_load(bench.direct(), load);
  const auto print = [&](std::string_view name, const Bench::Figures& figures) {
    fmt::print("  {:11}{:8.2f} ms of CPU a chat{:7.1f} MiB", name, figures.cpu_ms_a_chat,
               figures.resident_mib);
    if (load.gap > 0ms && load.at_once == 1) {
      fmt::print("   adds {:.3f} ms to the median event, {:.3f} ms at the 99th percentile",
                 figures.load.delay_ms(0.5) - direct.delay_ms(0.5),
                 figures.load.delay_ms(0.99) - direct.delay_ms(0.99));
    }
    fmt::print("\n");
  };
  const Bench::Figures ours = bench.measure(&Bench::start_ours, load);
  print("om-capture", ours);
  fmt::print("  {:11}{} of {} turns whole; {} streams at once\n", "", bench.whole_turns(load) - 1, load.chats,
             ours.load.most_at_once);
  if (!has_peer) return;
  const Bench::Figures theirs = bench.measure(&Bench::start_mitmdump, load);
  print("mitmdump", theirs);
  fmt::print("  om-capture takes 1/{:.1f} of its CPU and 1/{:.1f} of its memory\n",
             theirs.cpu_ms_a_chat / ours.cpu_ms_a_chat, theirs.resident_mib / ours.resident_mib);
  print("blind relay", bench.measure(&Bench::start_tunnel, load));
}

void watch_memory(Bench& bench) {
  constexpr std::size_t kRounds = 10;
  const Load round{.chats = 10000, .at_once = 20, .events = 20};
  fmt::print("\nMiB after each 10,000 of 100,000 chats, a new connection every 100\n ");
  ProxyUnderTest ours = bench.start_ours();
  for (std::size_t done = 0; done < kRounds * round.chats; done += 100) {
    run_load(ours.route, {.chats = 100, .at_once = round.at_once, .events = round.events});
    if ((done + 100) % round.chats == 0) fmt::print(" {:.1f}", resident_mib(bench.sandbox(), *ours.process));
  }
  Bench::stop(ours);
  fmt::print("\n  {} turns whole\n", bench.whole_turns(round));
}

}  // namespace
}  // namespace om::test

// Arguments: which of the parts "burst", "paced", "twenty", "crowd" and "memory" to run. The default is all.
int main(int argc, char** argv) {
  using namespace om::test;
  std::signal(SIGPIPE, SIG_IGN);
  // Each round creates a client, which would otherwise spend most of its time loading the system's root CAs.
  ::setenv("SSL_CERT_FILE", "/dev/null", 1);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  const bool has_peer = find_program("mitmdump").has_value();
  if (!has_peer)
    fmt::print("mitmdump is not on PATH, so there is no comparison; conda-forge has it as mitmproxy.\n");
  Bench bench;
  bench.sandbox().environment["PYTHONUNBUFFERED"] = "1";
  const std::set<std::string_view> parts(argv + 1, argv + argc);
  const auto wants = [&](std::string_view part) { return parts.empty() || parts.contains(part); };
  if (wants("burst")) {
    compare(bench, "ChatGPT's stream of 200 events, sent back to back", {.chats = 500, .events = 200},
            has_peer);
  }
  if (wants("paced"))
    compare(bench, "The same, an event each millisecond", {.chats = 40, .events = 200, .gap = 1ms}, has_peer);
  if (wants("twenty")) {
    compare(bench, "The same, 20 at once, an event each 20 ms",
            {.chats = 60, .at_once = 20, .events = 200, .gap = 20ms}, has_peer);
  }
  if (wants("crowd")) {
    compare(bench, "500 streams at once, each on its own connection, 50 events 100 ms apart",
            {.chats = 500, .at_once = 500, .connections = 500, .events = 50, .gap = 100ms}, false);
  }
  if (wants("memory")) watch_memory(bench);
}
