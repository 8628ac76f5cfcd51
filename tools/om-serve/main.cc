// om-serve: serves a page for reviewing memories, a REST API, and MCP over HTTP, on loopback only.
#include <fmt/core.h>

#include "common/cli/tool.h"
#include "tools/om-serve/service.h"
#include "tools/om-serve/settings.h"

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
    Server server(address ? *address : configured_address(tool.config()));
    const std::string token = load_token(tool.store());
    Service service(tool, profile, {tool.invoked_as(), tool.store()}, Guard(token, server.address().port));
    const Server::Options options{configured_timeout(tool.config()), protective_headers()};

    tool.diagnostics().note(
        fmt::format("listening on {}; open this link, and keep it to yourself", server.address().text()));
    tool.output().line(fmt::format("http://{}/?token={}", server.address().text(), token));
    tool.output().flush();
    server.run(service, options);
  });
}
