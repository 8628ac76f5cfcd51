// What the tests of om-parse share: fixtures, transcripts made to order, archives and databases.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/test.h"

struct sqlite3;

namespace om::test {

using Texts = std::vector<std::string>;
inline constexpr const char* kSettings = kIsMacOs ? "Library/Application Support" : ".config";
inline constexpr const char* kSession = ".claude/projects/shop/session.jsonl";

Path fixtures();
// The one file below fixtures() whose path ends so.
Path fixture(std::string_view ending);
// Copies the fixtures' home folder, with exports/ in it, and builds its databases.
void install_fixtures(const Sandbox& box);

// "user => assistant" for each turn, in order.
Texts exchanges(const std::vector<Turn>& turns);
Texts exchanges(std::string_view ndjson);
// "source: user => assistant", sorted; from records, or from a list of expected turns.
Texts sorted_exchanges(std::string_view ndjson);
Texts memory_texts(std::string_view ndjson);

// Runs om-parse, stores what it printed, and returns that.
std::string import_new(const Sandbox& box);
std::string stored_turns(const Sandbox& box);

// Lines of a Claude Code log. `number` makes the ids; `content` is JSON.
std::string claude_user(int number, std::string_view content, std::string_view folder = "/work/shop");
std::string claude_assistant(int number, std::string_view content);
std::string claude_prompt(int number, std::string_view text, std::string_view folder = "/work/shop");
std::string claude_reply(int number, std::string_view text);
// "Question 1." and "Answer 1."
std::string claude_turn(int number, std::string_view folder = "/work/shop");

std::string json_string(std::string_view text);
std::string replaced(std::string text, std::string_view from, std::string_view to);
std::string utf16_of(std::string_view text, bool big_endian);
std::string zstd_of(std::string_view bytes);
std::string gzip_of(std::string_view bytes);
void write_zip(const Path& path, const std::map<std::string, std::string>& members);

// Stands for the program that owns a database.
class Sql {
 public:
  explicit Sql(const Path& path);
  void run(const std::string& statements);

 private:
  std::shared_ptr<sqlite3> connection_;
};

}  // namespace om::test
