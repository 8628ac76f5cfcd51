#include "common/cli/question.h"

#include <fcntl.h>

#include "tests/support/test.h"

namespace om::test {

TEST_CASE("only y or yes confirms and each question takes one line of the input") {
  const Sandbox box;
  const File screen(box.write("screen", ""), O_WRONLY);
  cli::Questions questions(
      File::open_to_read(box.write("answers", "y\n YES \r\nn\n\nyes please\n Mixed Case \n")),
      screen.descriptor());
  for (const bool expected : {true, true, false, false, false}) CHECK(questions.confirm("Go?") == expected);
  CHECK(questions.ask_for_text("Text: ") == "Mixed Case");
  CHECK_FALSE(questions.ask("More? ").has_value());
  CHECK_FALSE(questions.confirm("Go?"));
  CHECK(read_file(screen.path()).starts_with("Go? [y/N] \nGo? [y/N] \n"));
}

}  // namespace om::test
