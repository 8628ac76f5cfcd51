#include "tests/pipeline/user.h"

namespace om::test {

TEST_CASE("each tool has help with examples and a page that names every flag") {
  const User user;
  const Texts tools = list_directory(bin_directory());
  REQUIRE(tools.size() >= 6);
  for (const std::string& tool : tools) {
    const std::string help = user.quietly(tool + " --help");
    const std::string page = read_file(source_directory() / "man" / (tool + ".1"));
    CHECK_THAT(help, has("Examples:"));
    CHECK_THAT(user.quietly(tool + " --version"), has(tool + " (OneMemory) "));
    for (const std::string_view line : split(help, '\n')) {
      if (!line.starts_with("  -")) continue;
      for (std::string_view word : split(line.substr(2, line.find("  ", 2) - 2), ' ')) {
        if (word.ends_with(',')) word.remove_suffix(1);
        if (!consume(word, "-") || word == "-completion") continue;  // That is in onememory(7).
        INFO(tool << " -" << word);
        CHECK((contains(page, "Fl " + std::string(word)) || contains(page, " , " + std::string(word))));
      }
    }
  }
  CHECK_FALSE(stamp_of(user.store()));
}

TEST_CASE("the demonstration shows memories and a search and leaves the home folder alone") {
  const User user;
  const Result demo =
      user.run({"/bin/sh", "-c", "PATH=/usr/bin:/bin; export PATH; exec sh \"$0\" \"$1\"",
                (source_directory() / "examples/demo.sh").string(), bin_directory().string()});
  CHECK((demo.status == 0 && demo.err.empty()));
  CHECK_THAT(demo.out,
             has("claude_code") && has("codex") && has("uses pnpm") && has("CORS") && has("make install"));
  CHECK(std::filesystem::is_empty(user.home()));
}

}  // namespace om::test
