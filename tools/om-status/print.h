// The report, for people.
#pragma once

#include "common/cli/output.h"
#include "common/health/report.h"

namespace om::status {

void print_report(const health::Report& report, Output& out);

// Nothing if there are none.
void print_problems(const health::Report& report, Output& out);

}  // namespace om::status
