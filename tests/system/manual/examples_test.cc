#include "tests/system/manual/examples.h"

#include <re2/re2.h>

#include <filesystem>

#include "tests/support/machine.h"
#include "tests/support/user.h"
#include "tests/system/manual/terminal.h"

namespace om::test {
namespace {

namespace fs = std::filesystem;

// The home folder that the manual's examples assume: the chats of examples/home, moved to the last few days
// and already processed; the git repositories ~/shop and ~/notes; files to import; and a link to examples/.
class ReadersHome : public Machine {
 public:
  ReadersHome() {
    install_programs();
    environment["NO_COLOR"] = "1";
    environment["TMPDIR"] = home() / "system";
    environment["HF_ENDPOINT"] = "file:///no-downloads";
    fs::create_directory_symlink(source_directory() / "examples", home() / "examples");
    add_files_to_import();
    copy_sample_chats();
    const Result setup = run_on_terminal(*this, R"(
      for project in shop notes; do
        git init --quiet $project
        git -C $project remote add origin https://example.org/ada/$project.git
      done
      om-parse | om-score --quiet; om-dream)");
    INFO(setup.out);
    REQUIRE(setup.status == 0);
  }

  void check(const Example& example) const {
    if (example.kind == Example::Kind::kCommands) run_script(example.text);
    if (example.kind == Example::Kind::kSession) check_session(example.text);
    if (example.kind == Example::Kind::kFile) write(example.path, example.text);
    if (example.path == ".onememory/config.json") CHECK_THAT(problems(), !has("config:"));
  }

 private:
  // The PATH gets our tools and harmless utilities, and keeps Machine's stand-ins for the system's commands.
  void install_programs() {
    install_in("system/bin");
    for (const std::string_view name :
         split("sh cat cp mv ls head tail grep sed sort uniq wc cut tr find tar gzip jq git mktemp "
               "basename cksum cmp dirname perl",
               ' ')) {
      const auto program = find_program(name);
      if (!program) FAIL(name << " is not installed");
      fs::create_symlink(program.value_or(""), home() / "system/bin" / name);
    }
    stand_in("notify-send");
    // om-capture --trust uses these two on the system's folders, so they work only in the home folder.
    for (const std::string name : {"mkdir", "rm"}) {
      stand_in(name, R"(for each; do case $each in "$HOME"/*) ;; /*) exit 0 ;; esac; done; exec /bin/)" +
                         name + R"( "$@")");
    }
  }

  void add_files_to_import() const {
    write("Downloads/chatgpt-export.zip",
          read_file(source_directory() / "tests/tools/om-parse/fixtures/exports/chatgpt-sharded.zip"));
    write("about-me.md", "- Plays the cello.\n");
    fs::create_directories(home() / "Documents/chat-exports");
    fs::copy(source_directory() / "examples/home", home() / "old-laptop", fs::copy_options::recursive);
  }

  void copy_sample_chats() const {
    const Path samples = source_directory() / "examples/home";
    for (const auto& entry : fs::recursive_directory_iterator(samples)) {
      if (!entry.is_regular_file()) continue;
      std::string text = read_file(entry.path());
      re2::RE2::GlobalReplace(&text, "/home/user", home().string());
      for (const int day : {18, 16, 14}) {
        re2::RE2::GlobalReplace(&text, "\"2026-12-" + std::to_string(day),
                                '"' + format_time(days_ago(20 - day)).substr(0, 10));
      }
      write(entry.path().lexically_relative(samples), text);
    }
  }

  std::string run_script(const std::string& script) const {
    Result result = run_on_terminal(*this, script);
    re2::RE2::GlobalReplace(&result.out, re2::RE2::QuoteMeta(home().string()), "/home/user");
    INFO("The terminal showed:\n" << result.out);
    CHECK(result.status == 0);
    return std::move(result.out);
  }

  // All commands run in one shell, which prints a form feed before the output of each.
  void check_session(const std::string& session) const {
    const std::vector<SessionStep> steps = steps_of(session);
    std::string script;
    for (const SessionStep& step : steps) script += "printf '\\f'\n" + step.command;
    const std::string screen = run_script(script);
    const std::vector<std::string_view> outputs = split(screen, '\f');
    for (std::size_t at = 0; at < steps.size() && at + 1 < outputs.size(); ++at) {
      const std::string actual(outputs[at + 1]);
      INFO("$ " << steps[at].command << "showed:\n" << actual);
      const bool is_as_shown = output_matches(steps[at].output, actual);
      CHECK(is_as_shown);
    }
  }
};

// The README and the pages, relative to the source folder.
Texts documents() {
  Texts names{"README.md"};
  for (const std::string& page : list_directory(source_directory() / "man")) names.push_back("man/" + page);
  return names;
}

std::vector<Example> examples_of(const std::string& document) {
  const std::string text = read_file(source_directory() / document);
  return document.ends_with(".md") ? examples_in_markdown(text) : examples_in_page(text);
}

// The first group of each match.
Texts all_matches(const std::string& text, const re2::RE2& pattern) {
  Texts matches;
  re2::StringPiece rest(text);
  for (std::string match; re2::RE2::FindAndConsume(&rest, pattern, &match);) matches.push_back(match);
  return matches;
}

}  // namespace

// Hidden, because CMakeLists.txt registers each section as a test of its own.
TEST_CASE("the examples work and print what is shown", "[.examples]") {
  for (const std::string& document : documents()) {
    DYNAMIC_SECTION(document) {
      const std::vector<Example> examples = examples_of(document);
      REQUIRE_FALSE(examples.empty());
      const ReadersHome reader;
      for (const Example& example : examples) {
        INFO(document << ":" << example.line << "\n" << example.text);
        reader.check(example);
      }
    }
  }
}

TEST_CASE("the examples that cannot be run use only flags that exist") {
  const User user;
  int checked = 0;
  for (const std::string& document : documents()) {
    for (const Example& example : examples_of(document)) {
      if (example.kind == Example::Kind::kCommands || example.kind == Example::Kind::kSession) continue;
      for (const std::string& command : all_matches(example.text, R"(\b(om-[a-z]+ [^|;#")\n]*))")) {
        const std::string tool = command.substr(0, command.find(' '));
        for (const std::string& flag : all_matches(command, " (--?[a-zA-Z][a-z-]*)")) {
          INFO(document << ":" << example.line << ": " << command);
          CHECK(re2::RE2::PartialMatch(user.run({tool, "--help"}).out, " " + flag + "[ ,=\n]"));
          ++checked;
        }
      }
    }
  }
  CHECK(checked > 0);
}

TEST_CASE("the source files and pages that the manual names exist") {
  for (const std::string& document : documents()) {
    const std::string text = read_file(source_directory() / document);
    Texts paths = all_matches(text, R"([ (]((?:common|tools|tests|examples|man|\.scripts|\.ci)/[\w./-]*\w))");
    for (std::string page : all_matches(text, R"(Xr ((?:om-|onememory)\S* \d))")) {
      std::ranges::replace(page, ' ', '.');
      paths.push_back("man/" + page);
    }
    std::erase(paths, "tools/om-parse/sources/mychat.cc");  // The reader creates this one.
    for (const std::string& path : paths) {
      INFO(document << " names " << path);
      CHECK(fs::exists(source_directory() / path));
    }
  }
}

TEST_CASE("the README and the Homebrew formula name every package that the build needs") {
  const std::string table = read_file(source_directory() / ".scripts/packages.txt");
  const Texts debian = all_matches(table, R"((?m)^build +\S+ +([^ |]+))");
  const Texts homebrew = all_matches(table, R"((?m)^build .* (\w\S*)$)");
  REQUIRE_FALSE((debian.empty() || homebrew.empty()));
  const std::string readme = read_file(source_directory() / "README.md");
  for (const std::string& package : debian) CHECK_THAT(readme, has(" " + package));
  const std::string formula = read_file(source_directory() / "examples/homebrew/onememory.rb");
  for (const std::string& package : homebrew) CHECK_THAT(formula, has("depends_on \"" + package + '"'));
}

TEST_CASE("shown output may differ from the real one only in spacing and times and where it has dots") {
  CHECK(output_matches("a  b\n2026-12-20, 2 days ago\n", "a\tb\r\n2031-01-02, just now\r\n"));
  CHECK(output_matches("first.\n...\nlast [...]\n", "first.\nsecond\nthird\nlast [1 2]\n"));
  CHECK_FALSE(output_matches("Lives in Oslo.\n", "Lives in Bergen.\n"));
  CHECK_FALSE(output_matches("a.c\n", "abc\n"));
  CHECK_FALSE(output_matches("", "a warning\n"));
}

}  // namespace om::test
