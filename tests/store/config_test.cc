// Tests the messages for mistakes in settings, and that the table of keys agrees with the code and the
// manual.
#include <re2/re2.h>

#include <set>

#include "common/store/config/check.h"
#include "common/store/config/keys.h"
#include "tests/support/machine.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

using Names = std::set<std::string>;

std::string complaints_about(const std::string& text) {
  const Sandbox sandbox;
  const Config config(sandbox.write("config.json", text));
  std::string lines;
  const auto add = [&](const Problem& problem) { lines += problem.cause + ": " + problem.remedy + "\n"; };
  std::ranges::for_each(unknown_keys(config), add);
  std::ranges::for_each(wrong_values(config), add);
  return lines;
}

Names matches_in(const std::string& text, const char* pattern) {
  const re2::RE2 expression(pattern);
  re2::StringPiece rest(text);
  Names found;
  for (std::string match; re2::RE2::FindAndConsume(&rest, expression, &match);) found.insert(match);
  return found;
}

std::string product_code() {
  std::string code;
  for (const char* folder : {"common", "tools"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_directory() / folder)) {
      const Path extension = entry.path().extension();
      if ((extension == ".cc" || extension == ".h") && entry.path().filename() != "keys.cc")
        code += read_file(entry.path());
    }
  }
  return code;
}

}  // namespace

TEST_CASE("a misspelt key is reported with the closest valid key") {
  CHECK(complaints_about(R"({"exclude_project": []})") ==
        "\"exclude_project\" is not a setting: did you mean \"exclude_projects\"?\n");
  CHECK_THAT(complaints_about(R"({"contextBudget": 5, "lgo": {}, "fade_days": {"lerning": 1},
                                  "sources": {"claude-code": false, "codex": {"enable": true}}})"),
             has("mean \"context_budget\"") && has("mean \"log\"") && has("mean \"fade_days.learning\"") &&
                 has("mean \"sources.claude_code\"") && has("mean \"sources.codex.enabled\""));
  CHECK_THAT(complaints_about(R"({"log.level": "info", "spool_mib": 1})"),
             has(R"(Write it as {"log": {"level": ...}})") && has("mean \"capture.spool_mib\""));
  CHECK_THAT(complaints_about(R"({"log": {"colour": true}})"), has("the keys here are: level, size_kib"));
}

TEST_CASE("an invalid value is reported with the closest valid value") {
  CHECK(complaints_about(R"({"log": {"level": "warn"}})") ==
        "\"log.level\" must be one of: off, error, warning, info: did you mean \"warning\"?\n");
  CHECK_THAT(
      complaints_about(
          R"({"context_budget": "500", "sources": {"codex": "off"}, "schedule": {"backup_hour": 25}})"),
      has("must be a number: did you mean 500?") &&
          has("\"sources.codex\" must be true or false: did you mean false?") &&
          has("from 0 to 23: did you mean 23?"));
  CHECK(complaints_about(R"({"capture": 7})") == "\"capture\" must be an object: see onememory-config(5)\n");
}

TEST_CASE("valid settings and comments are not reported") {
  CHECK(complaints_about(R"({"_why": 1, "$schema": "", "profile": null, "exclude_projects": "~/a",
                             "sources": {"codex": false, "cursor": {"paths": ["x"]}},
                             "profiles": {"my.work": ["~/work"]}, "capture": {"routes": {"any": "http://a"}}})")
            .empty());
}

TEST_CASE("om-status reports mistakes in the file and in variables") {
  Machine machine;
  machine.write(".onememory/config.json",
                R"({"profil": "a", "fade_days": {"gotcha": "soon"}, "redact": {"patterns": ["("]},
                                              "capture": {"listen": "8080", "tunnel": ["chatgtp.com"]}})");
  machine.environment["ONEMEMORY_LOG_LEVLE"] = "info";
  machine.environment["ONEMEMORY_SCHEDULE_BACKUP"] = "flase";
  CHECK_THAT(machine.problems(), has("mean \"profile\"") && has("\"fade_days.gotcha\" must be a number") &&
                                     has("RE2") && has("a loopback address") && has("mean \"chatgpt.com\"") &&
                                     has("mean ONEMEMORY_LOG_LEVEL") && has("mean false") &&
                                     has("${EDITOR:-vi} /"));
}

TEST_CASE("the table of keys and the manual and the code agree") {
  const std::string code = product_code();
  Names in_table;
  Names unread;
  for (const Key& key : known_keys()) {
    in_table.emplace(key.path);
    // The code builds a key that contains "*" from the parts before and after it.
    const std::size_t star = key.path.find('*');
    const bool is_read = star == std::string_view::npos
                             ? contains(code, '"' + std::string(key.path) + '"')
                             : contains(code, '"' + std::string(key.path.substr(0, star - 1))) &&
                                   contains(code, std::string(key.path.substr(star + 1)) + '"');
    if (!is_read) unread.emplace(key.path);
  }
  CHECK(unread.empty());

  const Names read = matches_in(
      code, R"re(config(?:\(\)|_)?(?:(?:\.|->)(?:text|texts|number|flag|at|refuse)\(|, )"([a-z_.]+)")re");
  Names unlisted;
  for (const std::string& key : read) {
    const auto next = in_table.lower_bound(key);
    if (next == in_table.end() || !next->starts_with(key)) unlisted.insert(key);
  }
  CHECK(read.size() > 15);
  CHECK(unlisted.empty());

  std::string page = read_file(source_directory() / "man/onememory-config.5");
  re2::RE2::GlobalReplace(&page, R"(\\& Ns Ar [a-z]+(?: Ns Li )?)", "*");
  CHECK(matches_in(page, R"((?m)^\.It Li ([a-z_.*]+))") == in_table);
}

}  // namespace om::test
