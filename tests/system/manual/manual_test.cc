#include "tests/support/user.h"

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

TEST_CASE("a misspelt flag is answered with the one that was meant") {
  const User user;
  const Result result = user.run({"om-grep", "--projet=shop", "--", "--jsn"});
  CHECK(result.status == 2);
  CHECK(result.err == "om-grep: option --projet does not exist\n  hint: did you mean --project?\n");
}

TEST_CASE("the completion for bash offers flags and their values") {
  const User user;
  user.quietly("om-grep --completion bash > script");
  const auto offers = [&](const std::string& previous, const std::string& word) {
    return user.quietly("bash -c '. ./script; _om_grep - " + word + " " + previous +
                        "; echo ${COMPREPLY[@]}'");
  };
  CHECK(offers("om-grep", "--pro") == "--project --profile\n");
  CHECK(offers("--category", "pr") == "preference project_context\n");
  CHECK_THAT(user.quietly("om-grep --completion zsh"), has("--category=") && has("(identity preference "));
  CHECK_THAT(user.quietly("om-grep --completion fish"), has("-l category -x -a 'identity preference "));
  CHECK(user.run({"om-grep", "--completion", "csh"}).status == 2);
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
