#include "common/base/os/process.h"

#include "common/base/util/limits.h"
#include "tests/support/test.h"

namespace om::test {

TEST_CASE("a child process gets its arguments and variables and reports its output and status") {
  const process::Ended ended = process::run_to_end(
      {.words = {"/bin/sh", "-c", R"(read -r line; echo "$line $1 $GIVEN"; echo oops >&2; exit 3)", "sh",
                 "$a 'b'"},
       .input = "in\n",
       .variables = {"GIVEN=value"}});
  CHECK(ended.out == "in $a 'b' value\n");
  CHECK(ended.err == "oops\n");
  CHECK(ended.status == 3);
  CHECK(process::run_to_end({.words = {"/bin/sh", "-c", "kill -9 $$"}}).status == 128 + 9);
}

TEST_CASE("input and output larger than a pipe do not deadlock") {
  const std::string input(kMiB, 'x');
  CHECK(process::run_to_end({.words = {"/bin/cat"}, .input = input}).out.size() == input.size());
}

TEST_CASE("a program that is missing or stays silent is an error") {
  CHECK_THROWS_WITH(process::run_to_end({.words = {"om-no-such-program"}}),
                    has("no om-no-such-program command"));
  CHECK_THROWS_AS(
      process::run_to_end({.words = {"/bin/sleep", "600"}, .longest_silence = std::chrono::milliseconds(1)}),
      process::TimedOut);
}

}  // namespace om::test
