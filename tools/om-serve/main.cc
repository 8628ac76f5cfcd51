// om-serve: a page for reviewing the memories, REST, and MCP over HTTP, all on loopback.
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "common/cli/tool.h"
#include "tools/om-serve/service.h"
#include "tools/om-serve/settings.h"

namespace {

// A pipe in which SIGINT or SIGTERM leaves a byte. The same signal again ends the process at once.
om::File stop_signals() {
  static std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw om::SystemError("", "make a pipe");
  struct sigaction action {};
  action.sa_handler = [](int /*number*/) { om::write_all(ends[1], "!"); };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int number : {SIGINT, SIGTERM}) ::sigaction(number, &action, nullptr);
  return om::File::adopt(ends[0], "signals");
}

}  // namespace

int main(int argc, char** argv) {
  using namespace om::serve;
  om::cli::Tool tool(
      {.name = "om-serve",
       .summary = "Serve a page for reviewing your memories, REST, and MCP over HTTP, on loopback.",
       .examples = R"sh(
om-serve          # then open the link that it prints
curl -H "Authorization: Bearer $(om-serve --token)" 'http://127.0.0.1:8765/api/search?q=pnpm')sh"});
  std::optional<om::Address> address;
  std::string profile;
  bool wants_token = false;
  tool.option("listen", "ADDR:PORT", "Listen here (127.0.0.1:8765); port 0 takes any free one",
              [&](const std::string& text) { address = loopback_address(text); });
  tool.flag("token", "Print the token that requests need, and exit", wants_token);
  tool.option("profile", "NAME", "Use this profile where a request names none (default_user)", profile);

  return tool.run(argc, argv, [&] {
    if (wants_token) return tool.output().line(load_token(tool.store()));
    const Listener listener(address ? *address : configured_address(tool.config()));
    const std::string token = load_token(tool.store());
    const om::File stop = stop_signals();
    Service service(tool, profile, {tool.invoked_as(), tool.store()}, Guard(token, listener.address.port));
    const Server server(listener, service, {configured_timeout(tool.config()), protective_headers()});

    tool.diagnostics().note(
        fmt::format("listening on {}; open this link, and keep it to yourself", listener.address.text()));
    tool.output().line(fmt::format("http://{}/?token={}", listener.address.text(), token));
    tool.output().flush();
    // Not a read, which is restarted: ThreadSanitizer holds a signal back until the call returns.
    stop.wait_for_input();
  });
}
