// om-browser: the native messaging host of the browser extension.
#include <fmt/core.h>
#include <unistd.h>

#include "common/cli/tool.h"
#include "tools/om-browser/host.h"

namespace {

void print_paths(om::cli::Output& out) {
  for (const om::wire::Site& site : om::wire::kSites) {
    for (const om::wire::Endpoint* endpoint : om::wire::endpoints_of(site)) {
      out.line(fmt::format("{} {} {}{}{}", endpoint->method, endpoint->host, endpoint->path,
                           endpoint->query.empty() ? "" : "?", endpoint->query));
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  om::cli::Tool tool(
      {.name = "om-browser",
       .summary = "Store web chats and recall memories for the browser extension, which starts it.",
       .operands = "[CALLER...]",
       .examples = R"(
om-init --browser
om-browser --paths)"});
  bool paths = false;
  tool.flag("paths", "Print the requests that the extension may copy", paths);

  return tool.run(argc, argv, [&] {
    if (paths) return print_paths(tool.output());
    if (::isatty(STDIN_FILENO) != 0)
      throw om::Error("a browser starts this program", "run om-init --browser");
    om::File input = om::File::standard_input();
    om::browser::ReplyWriter replies(STDOUT_FILENO);
    om::browser::Host host(tool.store(), tool.diagnostics(),
                           [&](std::string_view reply) { replies.send(reply); });
    while (const auto frame = om::browser::read_frame(input)) host.handle(*frame);
  });
}
