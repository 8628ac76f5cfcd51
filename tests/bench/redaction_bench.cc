// Measures how many secrets redaction catches, and how much harmless text it removes, on the sets in
// tests/store/secret-sets/.
//
//   redaction [--list] [SET...]
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "tests/support/secret_set.h"

namespace om::test {
namespace {

struct Tally {
  int cases = 0;
  int passed = 0;
};

void print_row(std::string_view name, const Tally& tally, bool counts_failures) {
  const int counted = counts_failures ? tally.cases - tally.passed : tally.passed;
  fmt::print("  {:<22}{:>6}{:>9.1f}%\n", name, tally.cases, 100.0 * counted / tally.cases);
}

void measure(const std::string& set, bool lists) {
  const std::vector<SecretCase> cases = secret_cases(set);
  fmt::print("Redaction, {} set (model-written)\n", set);
  for (const bool harmless : {false, true}) {
    std::map<std::string, Tally> kinds;
    std::map<std::string, int> failures;
    Tally all;
    for (const SecretCase& each : cases) {
      if (each.secrets.empty() != harmless) continue;
      const bool passed = each.passes_with(Redactor());
      for (Tally* tally : {&kinds[each.kind], &all})
        *tally = {tally->cases + 1, tally->passed + (passed ? 1 : 0)};
      if (lists && !passed) ++failures[each.form];
    }
    fmt::print("{:<24}{:>6}{:>10}\n", harmless ? "False alarms" : "Caught", "cases", "rate");
    for (const auto& [kind, tally] : kinds) print_row(kind, tally, harmless);
    print_row("all", all, harmless);
    for (const auto& [form, count] : failures) fmt::print("    {:>2} x {}\n", count, form);
  }
}

}  // namespace
}  // namespace om::test

int main(int argc, char** argv) {
  std::vector<std::string> sets(argv + 1, argv + argc);
  const bool lists = std::erase(sets, "--list") != 0;
  if (sets.empty()) sets = {"development", "conversational", "held-out"};
  for (const std::string& set : sets) om::test::measure(set, lists);
}
