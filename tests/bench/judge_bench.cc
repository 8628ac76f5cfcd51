// How fast the shipped local judge reads made-up prompts that imitate real ones. Fetches the base model.
#include <fmt/core.h>
#include <re2/re2.h>

#include "common/base/os/files.h"
#include "common/base/os/platform.h"
#include "common/base/util/strings.h"
#include "tests/bench/corpus.h"

namespace om::test {
namespace {

constexpr std::size_t kTurns = 10'000;

std::vector<std::string> prompts() {
  std::vector<std::string> all;
  for (const char* name : {"agent-prompts-web.tsv", "agent-prompts-systems.tsv"}) {
    const std::string lines = read_file(source_directory() / "tests/memory/judge/training" / name);
    for (const std::string_view line : split(trim(lines), '\n')) {
      std::string& prompt = all.emplace_back(line.substr(line.find('\t') + 1));
      RE2::GlobalReplace(&prompt, R"(\[\[\??\w+: |\]\])", "");
      RE2::GlobalReplace(&prompt, R"(\\n)", "\n");
    }
  }
  return all;
}

void measure() {
  Sandbox box;
  if (const auto mirror = environment("HF_ENDPOINT")) box.environment["HF_ENDPOINT"] = *mirror;
  cost_of(box, {"om-init", "--judge", "local"});
  const std::vector<std::string> said = prompts();
  std::string lines;
  for (std::size_t n = 0; n < kTurns; ++n) {
    lines += to_json(Turn{.id = std::to_string(n),
                          .source = "codex",
                          .user = said[n % said.size()],
                          .project = fmt::format("/src/project{}", n / said.size())});
    lines += '\n';
  }
  cost_of(box, {"om-score", "--quiet"}, lines);
  const Cost cost = cost_of(box, {"om-dream"});
  fmt::print("om-dream with the local judge: {} turns in {:.0f} s, in {:.0f} MB\n", kTurns, cost.seconds,
             cost.megabytes);
}

}  // namespace
}  // namespace om::test

int main() { om::test::measure(); }
