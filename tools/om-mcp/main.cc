// om-mcp: serve the store to an assistant, over MCP on stdio.
#include <poll.h>
#include <unistd.h>

#include <thread>

#include "common/base/os/line_reader.h"
#include "common/base/util/strings.h"
#include "common/cli/hook.h"
#include "common/cli/tool.h"
#include "common/mcp/dispatcher.h"

namespace {

// Exits when the client does. End of stdin usually signals that, but a child of the client may keep the pipe
// open, or a call may be blocked on the store. Exiting at any point is safe, because writers tolerate being
// killed.
void exit_with_client() {
  std::thread([client = ::getppid()] {
    pollfd output{.fd = STDOUT_FILENO};
    do {
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
    } while (::getppid() == client &&
             (::poll(&output, 1, 0) <= 0 || (output.revents & (POLLERR | POLLHUP)) == 0));
    ::_exit(0);
  }).detach();
}

void serve(om::mcp::Dispatcher& dispatcher, om::cli::Output& output) {
  om::File input = om::File::standard_input();
  om::LineReader lines(input);
  while (const auto line = lines.next()) {
    if (!line->too_long && om::trim(line->text).empty()) continue;
    const om::mcp::Reply reply =
        line->too_long ? om::mcp::Dispatcher::too_large() : dispatcher.handle(line->text);
    for (const std::string& message : reply.messages) output.line(message);
    output.flush();
  }
}

}  // namespace

int main(int argc, char** argv) {
  om::cli::Tool tool(
      {.name = "om-mcp",
       .summary = "Serve memories to an assistant, by the Model Context Protocol on stdin and stdout.",
       .examples = R"(
claude mcp add --scope user onememory -- om-mcp
codex mcp add onememory -- om-mcp)"});
  std::string profile;
  tool.option("profile", "NAME", "Use this profile (the folder's, else default_user)", profile);

  return tool.run(argc, argv, [&] {
    if (om::cli::is_inside_own_call()) return;  // An assistant that runs as our judge must not store turns.
    if (::isatty(STDIN_FILENO) != 0)
      tool.diagnostics().note("an assistant starts this; see om-mcp --help. Ctrl-D ends");
    exit_with_client();
    om::mcp::Session session(tool.store(), tool.config(), profile, om::current_project(), tool.diagnostics(),
                             om::working_directory());
    om::mcp::Dispatcher dispatcher(
        session, {tool.config().text("mcp.name").value_or("onememory"), std::string(om::cli::version())});
    serve(dispatcher, tool.output());
  });
}
