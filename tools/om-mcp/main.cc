// om-mcp: serve the store to an assistant, over MCP on stdio.
#include <unistd.h>

#include "common/base/strings.h"
#include "common/cli/tool.h"
#include "common/mcp/dispatcher.h"
#include "common/os/line_reader.h"

int main(int argc, char** argv) {
  om::Tool tool(
      {.name = "om-mcp",
       .summary = "Serve memories to an assistant, by the Model Context Protocol on stdin and stdout.",
       .examples = R"(
claude mcp add --scope user onememory -- om-mcp
codex mcp add onememory -- om-mcp)"});
  tool.offer_profile();

  return tool.run(argc, argv, [&] {
    if (::isatty(STDIN_FILENO) != 0)
      tool.diagnostics().note("an assistant starts this; see om-mcp --help. Ctrl-D ends");
    om::mcp::Session session(tool.store(), tool.config(), tool.profile(), om::current_project(),
                             tool.diagnostics());
    om::mcp::Dispatcher dispatcher(
        session, {tool.config().text("mcp.name").value_or("onememory"), std::string(om::version())});

    om::File input = om::File::standard_input();
    om::LineReader lines(input);
    while (const auto line = lines.next()) {
      if (!line->too_long && om::trim(line->text).empty()) continue;
      const std::string reply =
          line->too_long ? om::mcp::Dispatcher::too_large() : dispatcher.handle(line->text);
      if (reply.empty()) continue;
      tool.output().line(reply);
      tool.output().flush();
    }
  });
}
