// om-status: shows what the store holds, what is wrong, and how to fix it.
#include "common/cli/tool.h"
#include "common/setup/health/health.h"
#include "common/store/records/fields.h"
#include "tools/om-status/print.h"

int main(int argc, char** argv) {
  om::cli::Tool tool(
      {.name = "om-status",
       .summary = "Show what is stored, whether everything runs, and how to fix what does not.",
       .examples = R"(
om-status
om-status --check || notify-send OneMemory "Something has stopped"
om-status --json | jq .turns.by_source
om-status --verify)"});
  bool json = false;
  bool check = false;
  bool verify = false;
  tool.flag("json", "Print the report as one line of JSON", json);
  tool.flag("check", "Print only what is wrong, and exit 1 if anything is", check);
  tool.flag("verify", "Read the whole store instead, change nothing, and exit 1 if it is damaged", verify);

  const auto show = [&](const auto& report) {
    if ((check || verify) && !report.problems.empty()) tool.set_status(1);
    if (json) {
      tool.output().line(om::to_json(report));
    } else if (check) {
      om::status::print_problems(report, tool.output());
    } else {
      om::status::print_report(report, tool.output());
    }
  };
  return tool.run(argc, argv, [&] {
    if (verify) return show(om::verify::verify(tool.store()));
    show(om::health::examine({tool.invoked_as(), tool.store()}));
  });
}
