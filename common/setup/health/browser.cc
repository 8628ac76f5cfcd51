// Checks that the browsers can start the extension's host, and that the sites' formats are understood.
#include "common/capture/site_activity.h"
#include "common/setup/health/examination.h"
#include "common/setup/install/browsers.h"

namespace om::health {

void examine_browser(Examination& exam) {
  Extension& extension = exam.report.extension;
  for (const wire::Site& site : wire::kSites) {
    const capture::SiteActivity activity = capture::read_activity(exam.store, site);
    if (!activity.last_capture && activity.unreadable.empty()) continue;
    extension.sites[std::string(site.source)] = {activity.last_capture, activity.unreadable.empty()};
    if (activity.unreadable.empty()) continue;
    const Problem problem = capture::unreadable_site_problem(site, activity);
    exam.note({.subject = "browser", .message = problem.cause, .hint = problem.remedy});
  }
  if (!environment("HOME")) return;
  for (const setup::Browser& browser : setup::all_browsers()) {
    const setup::Words host = setup::registered_host(browser);
    if (!exam.installation.runs(host, "om-browser")) continue;
    extension.browsers.push_back(browser.title);
    if (const auto missing = setup::missing_tool(host)) {
      exam.problem({"browser", browser.title + " starts " + *missing + ", which is not there",
                    exam.advice("om-init", {"--browser"})});
    }
  }
}

}  // namespace om::health
