#include "common/search/work/outcome.h"

#include "common/base/util/utf8.h"
#include "common/search/work/command_line.h"
#include "tests/support/test.h"

namespace om::test {

TEST_CASE("the outcome of a reply is what was done or found") {
  for (const auto& [reply, outcome] : std::vector<std::pair<std::string, std::string>>{
           {"I'll look into it.\n\nThe port was taken. I moved it to 3001.\n\nWant me to commit?",
            "The port was taken. I moved it to 3001."},
           {"Let me check the logs: Now let me patch it: Perfect! The **cache** is cleared.",
            "The cache is cleared."},
           {"Fixed the rounding.\n\n```js\nround(x)\n```\n\n| a | b |\n|---|---|", "Fixed the rounding."},
           {"Tests pass.\n\nIf you want, I can:\n1. Add a flag\n2. Remove the old one", "Tests pass."},
           {"Tests pass.\n\n## Next steps\n\n- Deploy it", "Tests pass."},
           {"I changed two things:\n- The `**/*.ts` glob\n- The timeout",
            "I changed two things: The `**/*.ts` glob; The timeout"},
           {"The lock is never released.\n\nNow let me fix it:\n\nYou've hit your limit · resets 3pm",
            "The lock is never released."},
           {"I apologize for the confusion.\n\nLet me check the output.", ""},
           {"You're right, and I'm sorry about that. I removed the flag.", "I removed the flag."},
           {"Sorry for the mix-up, the port is 3001.", "Sorry for the mix-up, the port is 3001."},
           {"Now I see the problem! Now I have a clear picture of the code.", ""},
           {"I found the issue:\n- The lock leaks", "The lock leaks"},
           {"I'll log the page. This will help us see its structure.", ""},
           {"I merged the helpers.\n\n## Benefits\n\n- Less code was needed", "I merged the helpers."},
           {"Benefits are now paid monthly.", "Benefits are now paid monthly."},
           {"Todo List:\n- [ ] Fix the timeouts", ""},
           {"API Error: 529 Overloaded. Try again.", ""},
           {"I'll look into it.", ""},
           {"Let's see if that fixed it: Now let’s restart it:", ""},
           {"", ""}}) {
    CHECK(search::outcome_in(reply, 200) == outcome);
  }
}

TEST_CASE("an outcome comes from the end of a long reply and keeps to its size") {
  std::string reply = "I'll look into it.\n\n";
  for (int n = 0; n < 2000; ++n) reply += "Módulo " + std::to_string(n) + " has three callers. ";
  reply += "The pool was too small, so I raised it to 20.";
  for (std::size_t size = 0; size < 300; size += 7) {
    const std::string outcome = search::outcome_in(reply, size);
    CHECK((count_characters(outcome) <= size && is_valid_utf8(outcome)));
    if (size > 50) CHECK(outcome.ends_with("so I raised it to 20."));
  }
}

TEST_CASE("a prompt that only moves the work along is no request") {
  for (const char* prompt :
       {"yes", "let's go", "Go on.", "commit and push", "ok, option 2 please", "where were we?", ""})
    CHECK_FALSE(search::is_request({.user = prompt}));
  for (const char* prompt : {"fix the cart", "yes, and add a retry", "fix issue 42", "修复购物车"})
    CHECK(search::is_request({.user = prompt}));
}

TEST_CASE("a command line is read without its wrapping") {
  using enum search::CommandKind;
  for (const auto& [run, text, kind] : std::vector<std::tuple<std::string, std::string, search::CommandKind>>{
           {"cd /p && npm test 2>&1 | tail -20", "npm test", kTask},
           {"bash -lc 'cd web && make'", "cd web && make", kTask},
           {"cat dump.sql | psql shop", "cat dump.sql | psql shop", kTask},
           {"grep -rn 'a|make' . | head", "grep -rn 'a|make' . | head", kLook},
           {"git -C web --no-pager log", "git -C web --no-pager log", kLook},
           {"./test.sh || true", "./test.sh", kTask},
           {"python3 - <<E\nmake\nE", "python3 - <<E\nmake\nE", kChore},
           {" ; ", "", kLook}}) {
    const search::CommandLine line = search::read_command_line(run, "/p");
    CHECK(line.text == text);
    CHECK(line.kind == kind);
  }
}

}  // namespace om::test
