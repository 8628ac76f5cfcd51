// The limits of onememory-records(5), in each tool that reads such input, under caps on memory and time.
#include <fmt/core.h>

#include <filesystem>

#include "common/base/util/limits.h"
#include "tests/tools/om-parse/support.h"

namespace om::test {
namespace {

constexpr std::size_t kMemoryCap = 512 * kMiB;

// Its output and its messages together.
std::string under_caps(const Sandbox& box, const std::string& command) {
  // A sanitizer reserves terabytes.
  const bool is_sanitized = tools_are_sanitized() || box.environment.contains("TSAN_OPTIONS");
  const std::string caps =
      is_sanitized ? "ulimit -t 60" : fmt::format("ulimit -t 10; ulimit -d {}", kMemoryCap / kKiB);
  return box.shell(caps + "; " + command + " 2>&1").out;
}

// Between the two texts lies a hole, which takes no room on the disk.
void write_oversized(const Sandbox& box, const Path& name, std::string_view before, std::string_view after,
                     std::size_t size = kMemoryCap + kMiB) {
  std::filesystem::resize_file(box.write(name, before), size);
  box.append(name, after);
}

constexpr std::string_view kPing = R"({"jsonrpc":"2.0","id":"goes on","method":"ping"})"
                                   "\n";

TEST_CASE("a record that is larger than memory is refused by name and the next is read") {
  const Sandbox box;
  write_oversized(box, "in", claude_turn(1) + R"({"user":")",
                  "\"}\n" + claude_turn(2) + std::string(kPing) + R"({"user":"goes on"})");
  CHECK_THAT(under_caps(box, "om-score --no-store in"),
             has("in:3: the record is larger than the limit of 64 MiB") && has("goes on"));
  CHECK_THAT(under_caps(box, "om-parse in"),
             has("in:3: a record is larger than the limit of 64 MiB") && has("Answer 2."));
  CHECK_THAT(under_caps(box, "om-mcp <in"), has("limit of 64 MiB") && has("goes on"));
  CHECK_THAT(under_caps(box, "om-edit archive - <in"), has("stdin:3: the line is over the limit of 64 MiB"));
  CHECK_THAT(under_caps(box, "mkdir store && mv in store/config.json && om-dream --store store"),
             has("config.json: is larger than the limit of 64 MiB"));
}

TEST_CASE("a record over the limit is named wherever it stands in a transcript") {
  const Sandbox box;
  write_oversized(box, "first", R"([{"title":")", "\"}]");
  CHECK_THAT(under_caps(box, "om-parse first"), has("limit of 64 MiB"));
  write_oversized(box, "unfinished", claude_turn(1) + R"({"type":")", "", kMaxRecordBytes + kMiB);
  CHECK_THAT(under_caps(box, "om-parse unfinished"), has("limit of 64 MiB") && has("Answer 1."));
  write_oversized(box, "notes", std::string(8 * kKiB, 'a'), "");
  CHECK_THAT(under_caps(box, "om-parse --source notes notes"), has("limit of 64 MiB"));
}

TEST_CASE("nesting beyond the limit is refused by name in each tool") {
  const Sandbox box;
  const std::string nest = std::string(1'000'000, '[') + std::string(1'000'000, ']');
  const std::string record = R"({"user":"a","deep":)" + nest + "}\n";
  box.write("in", record);
  box.write("arrays", nest);
  box.write("store/config.json", record);
  box.write("in.har",
            R"({"log":{"entries":[{"request":{"method":"POST","url":"https://api.anthropic.com/v1/messages",)"
            R"("postData":{"text":)" +
                json_string(record) + R"(}},"response":{"status":200,"content":{"text":"{}"}}}]}})");
  Texts silent;
  for (const char* command :
       {"om-score in", "om-score arrays", "om-parse in", "om-parse arrays", "om-parse in.har", "om-mcp <in",
        "om-edit archive - <in", "om-dream --store store"}) {
    if (!contains(under_caps(box, command), "limit of 512 levels")) silent.emplace_back(command);
  }
  CHECK(silent == Texts{});
}

TEST_CASE("an archive is refused when its layers or its members together expand too far") {
  const Sandbox box;
  // Alone, each of these is too small to count as a bomb.
  const std::string part = zstd_of(claude_turn(1) + std::string(4 * kMiB, ' ') + '\n');
  std::map<std::string, std::string> members;
  for (int n = 0; n < 1000; ++n) members[fmt::format("{}.jsonl.zst", n)] = part;
  write_zip(box.home() / "members.zip", members);
  box.write("layers.zst", zstd_of(read_file(box.home() / "members.zip")));
  const std::string said = under_caps(box, "om-parse layers.zst");
  CHECK_THAT(said, has("limit of 1,000-fold"));
  CHECK(said.find("1,000-fold") == said.rfind("1,000-fold"));
}

}  // namespace
}  // namespace om::test
