// om-status: tell what the store holds, what is wrong, and how to mend it.
#include "common/cli/tool.h"
#include "common/health/health.h"
#include "tools/om-status/print.h"

int main(int argc, char** argv) {
  om::Tool tool({.name = "om-status",
                 .summary = "Tell what is stored, whether everything runs, and how to mend what does not.",
                 .examples = R"(
om-status
om-status --check || notify-send OneMemory "Something has stopped"
om-status --json | jq .turns.by_source)"});
  bool json = false;
  bool check = false;
  tool.flag("json", "Print the report as one line of JSON", json);
  tool.flag("check", "Print only what is wrong, and exit 1 if anything is", check);

  return tool.run(argc, argv, [&] {
    const om::health::Report report = om::health::examine({tool.invoked_as(), tool.store()});
    if (check && !report.problems.empty()) tool.set_status(1);
    if (json) {
      om::json::Writer out;
      write_json(out, report);
      tool.output().line(out.take());
    } else if (check) {
      om::status::print_problems(report, tool.output());
    } else {
      om::status::print_report(report, tool.output());
    }
  });
}
