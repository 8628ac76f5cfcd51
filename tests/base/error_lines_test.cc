#include "common/base/text/error_lines.h"

#include "common/base/util/utf8.h"
#include "tests/support/test.h"

namespace om::test {

TEST_CASE("the line that states an error is found among warnings, code, frames and summaries") {
  const auto [output, line] = GENERATE(table<std::string, std::string>({
      {"a.c:1:16: warning: could not inline 'u'\r\n\x1b[01m\x1b[Ka.c:1:26:\x1b[m \x1b[31merror: \x1b[m'foo' "
       "undeclared\r\n",
       "a.c:1:26: error: 'foo' undeclared"},
      {"b.c:(.text+0xa): undefined reference to `f'\ncollect2: error: ld returned 1 exit status",
       "b.c:(.text+0xa): undefined reference to `f'"},
      {"Traceback (most recent call last):\nKeyError: 'id'\n\nTraceback (most recent call last):\n"
       "    raise RuntimeError(\"no user in session\")\nRuntimeError: no user in session\n",
       "RuntimeError: no user in session"},
      {"  throw err;\n  ^\n\nError: Cannot find module 'zod'\n    at Module._load "
       "(node:internal/modules:9:1)",
       "Error: Cannot find module 'zod'"},
      {"npm error code E404\nnpm error Missing script: \"build\"", "npm error Missing script: \"build\""},
      {"A.java:1: error: cannot find symbol\n zork();\n ^\n  symbol:   method zork()\n1 error",
       "A.java:1: error: cannot find symbol: method zork()"},
      {"java.lang.RuntimeException: startup broke\n\tat B.main(B.java:1)\nCaused by: java.io.IOException: "
       "disk is full",
       "Caused by: java.io.IOException: disk is full"},
      {"# shop\n./m.go:2:14: undefined: zork\nFAIL\tshop [build failed]", "./m.go:2:14: undefined: zork"},
      {"thread 'main' panicked at p.rs:1:36:\nattempt to divide by zero\nnote: run with `RUST_BACKTRACE=1`",
       "thread 'main' panicked at p.rs:1:36: attempt to divide by zero"},
      {"✓ says Error: bad price\nsh: 1: vite: not found\nmake: *** [Makefile:2: all] Error 127",
       "sh: 1: vite: not found"},
      {"Compiling.\nBuild failed\n", "Build failed"},
      {"3 files differ\n", ""},
  }));
  CHECK(error_line_in(output) == line);
}

TEST_CASE("an error keeps its signature when its circumstances change") {
  const auto [then, now] = GENERATE(table<std::string, std::string>({
      {"Error: listen EADDRINUSE: address already in use :::3000",
       "I get Error: listen EADDRINUSE: address already in use 127.0.0.1:8080 when I start it"},
      {"Error: connect ECONNREFUSED 127.0.0.1:5432",
       "web-1  | 2026-02-01T10:00:00Z connect ECONNREFUSED ::1:6543"},
      {"src/a.ts(3,1): error TS2304: Cannot find name 'cart'.",
       "lib/b.ts:91:4 - error TS2304: Cannot find name 'cart'."},
      {"TypeError: Cannot read properties of undefined (reading 'map')",
       "it says Cannot read properties of undefined (reading ‘map’), any idea?"},
      {"ReferenceError: Chart is not defined",
       "why `Uncaught ReferenceError: Chart is not defined` on the stats page?"},
      {"ModuleNotFoundError: No module named 'yaml'",
       "ModuleNotFoundError: No module named 'yaml' again, please fix"},
      {"Error: Cannot find module 'zod'",
       "ok so Error: Cannot find module 'zod' Require stack: - /app/index.js"},
      {"KeyError: 'price'", R"(if I run it, the log has {"msg":"KeyError: 'price'","service":"api"})"},
      {"ERROR:  relation \"users\" does not exist at character 15",
       "psycopg2.errors.UndefinedTable: relation \"users\" does not exist"},
      {"--- FAIL: TestCart (0.01s)", "I see --- FAIL: TestCart (2.31s) when I run it"},
      {"Error: request req_8fKq2LmZx91 was throttled",
       "Error: request req_Ab3dEfGh was throttled in production"},
      {"bash: line 1: vite: command not found", "zsh: command not found: vite"},
      {"Error: ENOENT: no such file or directory, open '/home/a/shop/.env'",
       R"(Error: ENOENT: no such file or directory, open 'C:\work\.env')"},
      {"ERROR: job 0b1f3c52-9d1e-4abc-beef-0123456789ab lost its lease after 31ms",
       "[12:00:01] ERROR: job 77aa0c52-1111-4222-8333-aaaaaaaaaaa1 lost its lease after 2.5s"},
  }));
  CAPTURE(then, now);
  CHECK(!error_signature(then).empty());
  CHECK(error_signature(then) == error_signature(now));
}

TEST_CASE("errors of one family have different signatures") {
  const auto [form, one, other] = GENERATE(table<std::string, std::string, std::string>({
      {"ModuleNotFoundError: No module named '{}'", "boto", "boto3"},
      {"Error: Cannot find module '{}'", "./lib/cart", "./lib/tax"},
      {"Error: Cannot find module '{}'", "@acme/core", "@babel/core"},
      {"NameError: name '{}' is not defined", "i", "help"},
      {"KeyError: '{}'", "price", "name"},
      {"./m.go:2:14: undefined: {}", "zork", "fix"},
      {"ERROR:  relation \"{}\" does not exist", "users", "orders"},
      {"AxiosError: Request failed with status code {}", "401", "404"},
      {"--- FAIL: {} (0.01s)", "TestCart", "TestTax"},
  }));
  const auto signature = [&, &form = form](const std::string& name) {
    return error_signature(std::string(form).replace(form.find("{}"), 2, name));
  };
  CAPTURE(form);
  CHECK(!signature(one).empty());
  CHECK(!signature(other).empty());
  CHECK(signature(one) != signature(other));
}

TEST_CASE("a line that only reports failure has no signature") {
  const std::string line =
      GENERATE("exit code 1", "Build failed",
               "Traceback (most recent call last):", "Error: Process completed with exit code 1.",
               "error: script \"test\" exited with code 1", "AssertionError: assert 1 == 2",
               "npm ERR! code ELIFECYCLE", "error: could not compile `shop` due to 2 previous errors",
               "make: *** [Makefile:2: all] Error 2", "Permission denied",
               "throw new Error(\"cannot find the cart\");", "commit and push", "Error Handling",
               "DatabaseError: If the query fails");
  CAPTURE(line);
  CHECK(error_signature(line).empty());
}

TEST_CASE("an error is found anywhere in a long text, and its line is bounded") {
  const std::string separator = GENERATE("\n", " ");
  std::string noise;
  for (int i = 0; i < 20'000; ++i) noise += "é GET /items/" + std::to_string(i) + " 200." + separator;
  const std::vector<StatedError> errors = errors_in(noise + "KeyError: 'price'\n" + noise, 10);
  REQUIRE(errors.size() == 1);
  CHECK(errors[0].signature == error_signature("KeyError: 'price'"));
  CHECK(errors[0].line.size() <= kLongestErrorLine);
  CHECK(is_valid_utf8(errors[0].line));
}

}  // namespace om::test
