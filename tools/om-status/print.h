// The report, for people.
#pragma once

#include "common/cli/output.h"
#include "common/setup/health/report.h"
#include "common/setup/verify/verify.h"

namespace om::status {

void print_report(const health::Report& report, cli::Output& out);
void print_report(const verify::Verdict& verdict, cli::Output& out);

// Nothing if there are none.
void print_problems(const health::Report& report, cli::Output& out);
void print_problems(const verify::Verdict& verdict, cli::Output& out);

}  // namespace om::status
