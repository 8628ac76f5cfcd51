#include "tests/tools/om-parse/support.h"

#include <fmt/core.h>
#include <sqlite3.h>
#include <zip.h>
#include <zlib.h>
#include <zstd.h>

#include "common/base/util/utf8.h"

namespace om::test {

Path fixtures() { return source_directory() / "tests/tools/om-parse/fixtures"; }

Path fixture(std::string_view ending) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(fixtures())) {
    if (entry.path().string().ends_with(ending)) return entry.path();
  }
  throw std::runtime_error(fmt::format("no fixture ends in {}", ending));
}

void install_fixtures(const Sandbox& box) {
  box.copy(fixtures() / "home");
  box.copy(fixtures() / "exports", "exports");
  for (const auto& entry : std::filesystem::recursive_directory_iterator(fixtures() / "home")) {
    if (entry.path().extension() != ".sql") continue;
    const Path script = box.home() / entry.path().lexically_relative(fixtures() / "home");
    Sql(Path(script).replace_extension()).run("BEGIN;" + read_file(script) + "COMMIT;");
    remove_file(script);
  }
  if (kIsMacOs) {
    make_directories(box.home() / "Library");
    std::filesystem::rename(box.home() / ".config", box.home() / kSettings);
  }
}

Texts exchanges(const std::vector<Turn>& turns) {
  Texts texts;
  for (const Turn& turn : turns) texts.push_back(turn.user + " => " + turn.assistant);
  return texts;
}

Texts exchanges(std::string_view ndjson) { return exchanges(turns_in(ndjson)); }

Texts sorted_exchanges(std::string_view ndjson) {
  Texts texts;
  for (const Turn& turn : turns_in(ndjson))
    texts.push_back(fmt::format("{}: {} => {}", turn.source, turn.user, turn.assistant));
  std::ranges::sort(texts);
  return texts;
}

Texts memory_texts(std::string_view ndjson) {
  Texts texts;
  for (const Memory& memory : memories_in(ndjson)) texts.push_back(memory.text);
  return texts;
}

std::string import_new(const Sandbox& box) {
  std::string records = box.quietly("om-parse");
  box.quietly("om-score --quiet", records);
  return records;
}

std::string stored_turns(const Sandbox& box) { return box.quietly("om-grep --turns --json --limit 0"); }

namespace {

std::string claude_line(int number, std::string_view type, std::string_view message,
                        std::string_view folder) {
  return fmt::format(R"({{"type":"{0}","sessionId":"session","cwd":{1},"uuid":"{0}-0000-4000-8000-{2:012}",)"
                     R"("timestamp":"2026-03-02T08:{3:02}:00Z","message":{{"role":"{0}",{4}}}}})"
                     "\n",
                     type, json_string(folder), number, number % 60, message);
}

}  // namespace

std::string claude_user(int number, std::string_view content, std::string_view folder) {
  return claude_line(number, "user", fmt::format(R"("content":{})", content), folder);
}

std::string claude_assistant(int number, std::string_view content) {
  return claude_line(number, "assistant",
                     fmt::format(R"("id":"msg_{:024}","model":"opus","content":{})", number, content), "");
}

std::string claude_prompt(int number, std::string_view text, std::string_view folder) {
  return claude_user(number, json_string(text), folder);
}

std::string claude_reply(int number, std::string_view text) {
  return claude_assistant(number, fmt::format(R"([{{"type":"text","text":{}}}])", json_string(text)));
}

std::string claude_turn(int number, std::string_view folder) {
  return claude_prompt(number, fmt::format("Question {}.", number), folder) +
         claude_reply(number, fmt::format("Answer {}.", number));
}

std::string json_string(std::string_view text) { return json::Writer().value(text).take(); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  REQUIRE_THAT(text, has(from));
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string utf16_of(std::string_view text, bool big_endian) {
  std::string bytes;
  const auto put = [&](char32_t unit) {
    for (const unsigned shift : {big_endian ? 8U : 0U, big_endian ? 0U : 8U})
      bytes += static_cast<char>(unit >> shift);
  };
  while (!text.empty()) {
    const char32_t character = take_character(text);
    if (character > 0xFFFF) put(0xD800 + ((character - 0x10000) >> 10U));
    put(character > 0xFFFF ? 0xDC00 + (character & 0x3FFU) : character);
  }
  return bytes;
}

std::string zstd_of(std::string_view bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  return packed;
}

std::string gzip_of(std::string_view bytes) {
  const Sandbox box;
  gzFile file = gzopen((box.home() / "gz").c_str(), "wb");
  gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  return read_file(box.home() / "gz");
}

void write_zip(const Path& path, const std::map<std::string, std::string>& members) {
  zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  REQUIRE(archive != nullptr);
  for (const auto& [name, bytes] : members) {
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
  }
  REQUIRE(zip_close(archive) == 0);
}

Sql::Sql(const Path& path) {
  std::filesystem::create_directories(path.parent_path());
  sqlite3* connection = nullptr;
  sqlite3_open(path.c_str(), &connection);
  connection_.reset(connection, sqlite3_close);
  run("PRAGMA synchronous = OFF");
}

void Sql::run(const std::string& statements) {
  if (sqlite3_exec(connection_.get(), statements.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    throw std::runtime_error(sqlite3_errmsg(connection_.get()));
  }
}

}  // namespace om::test
