// Prints the reports as text.
#pragma once

#include "common/cli/output.h"
#include "common/setup/health/report.h"
#include "common/setup/verify/verify.h"

namespace om::status {

void print_report(const health::Report& report, cli::Output& out);
void print_report(const verify::Result& result, cli::Output& out);

// These print nothing if there are no problems.
void print_problems(const health::Report& report, cli::Output& out);
void print_problems(const verify::Result& result, cli::Output& out);

}  // namespace om::status
