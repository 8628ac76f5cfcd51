#include <csignal>
#include <set>

#include "tests/support/assistant.h"
#include "tests/support/machine.h"
#include "tests/support/test.h"
#include "tests/tools/om-capture/rig.h"

#ifndef __APPLE__

namespace om::test {
namespace {

void block_network(Sandbox& box) {
  box.environment.insert({{"LD_PRELOAD", preload_library("no_network")},
                          {"OM_ATTEMPTS", box.write("attempts", "")},
                          {"ASAN_OPTIONS", "verify_asan_link_order=0"}});
}

std::string attempts(const Sandbox& box) { return read_file(box.home() / "attempts"); }

}  // namespace

TEST_CASE("with the default config no tool but om-capture opens a connection") {
  Machine machine;
  machine.copy(source_directory() / "examples/home");
  block_network(machine);
  // An API key that happens to be in the environment must not enable anything.
  machine.environment["OPENAI_API_KEY"] = "dummy";

  std::set<std::string> tools{"om-capture", "om-init", "om-mcp", "om-serve"};
  const auto use = [&](const Words& command, std::string_view input = "") {
    tools.insert(command.front());
    const Result result = machine.run(command, input);
    if (result.status > 1) throw std::runtime_error(command.front() + ": " + result.err);
    return result.out;
  };
  machine.init();
  use({"om-score"}, use({"om-parse"}));
  use({"om-dream"});
  CHECK_THAT(use({"om-grep", "pnpm"}), has("pnpm"));
  use({"om-grep", "--hook"},
      R"({"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"pnpm or npm?"})");
  use({"om-edit", "add", "Likes tea."});
  use({"om-edit", "redact", "--yes"});
  use({"om-export"});
  use({"om-export", "--backup"});
  use({"om-status"});
  const std::string recall = R"({"id":1,"type":"recall","text":"tea"})";
  const auto size = static_cast<std::uint32_t>(recall.size());
  CHECK_THAT(use({"om-browser"}, std::string(reinterpret_cast<const char*>(&size), sizeof size) + recall),
             has("Likes tea."));

  Assistant assistant(machine);
  CHECK_THAT(assistant.call("add_memory", R"({"messages":[{"role":"user","content":"I live in Lisbon."}]})"),
             has("Saved 1"));
  CHECK_THAT(assistant.call("search_memory", R"({"query":"Lisbon"})"), has("Lisbon"));
  assistant.leave();

  Process server = machine.start({"om-serve", "--listen", "127.0.0.1:0"});
  const std::string link = server.read_line();
  const Words curl{"curl", "-sf", "-H", "Authorization: Bearer " + std::string(split(link, '=').at(1)),
                   "http://" + std::string(split(link, '/').at(2)) + "/api/search?q=tea"};
  CHECK_THAT(Sandbox().run(curl).out, has("Likes tea."));
  server.signal(SIGTERM);
  server.finish();

  CHECK(join(tools, " ") == join(list_directory(bin_directory()), " "));
  CHECK_THAT(attempts(machine), !has(" "));
}

TEST_CASE("the network blocker detects a connection from om-capture") {
  Rig rig("api.openai.com");
  block_network(rig.sandbox);
  rig.start();
  CHECK(attempts(rig.sandbox).empty());
  rig.sandbox.environment.erase("LD_PRELOAD");
  rig.ask(wire_case("openai-chat-json")).finish();
  rig.stop();
  CHECK_THAT(attempts(rig.sandbox), has("om-capture connect"));
}

}  // namespace om::test

#endif
