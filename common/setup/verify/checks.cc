#include "common/setup/verify/checks.h"

#include <algorithm>
#include <thread>

#include "common/base/compression/decompressor.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/rules/rulebook.h"
#include "common/memory/cortex/hand_edits.h"
#include "common/search/index/table.h"
#include "common/store/config/config.h"
#include "common/store/files/damage.h"
#include "common/store/files/read_positions.h"
#include "common/store/files/uses.h"
#include "common/store/records/record.h"
#include "common/store/records/verdict.h"

namespace om::verify {
namespace {

constexpr const char* kNotUtf8 = "has bytes that are not UTF-8, which are read as U+FFFD";

// An unterminated last line may still be being written.
bool is_still_growing(const File& file, std::uint64_t size) {
  const auto age = now().time_since_epoch() - std::chrono::nanoseconds(file.stamp().modified);
  if (age < std::chrono::seconds(1)) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return file.stamp().size != size;
}

// `read` throws Error for an invalid record. Returns the number of valid records.
std::uint64_t check_lines(Inspection& of, void (*read)(json::Value)) {
  File file = File::open_to_read(of.file);
  LineReader lines(file, kLongestStoredLine);
  json::Document document;
  std::uint64_t sound = 0;
  while (const auto line = lines.next()) {
    for (const std::string_view record : split_records(line->text)) {
      if (!line->too_long && trim(record).empty()) continue;
      try {
        read(parse_or_throw(document, record));
        ++sound;
        if (!is_valid_utf8(record)) of.damaged(kNotUtf8, line->number);
      } catch (const Error& error) {
        if (has_newer_format(record)) {
          of.found("newer", newer_format_in(of.file, line->number));
        } else if (line->terminated) {
          of.damaged(error.what(), line->number);
        } else if (!is_still_growing(file, lines.consumed())) {
          of.damaged("the last line is cut short, or its writer was killed", line->number);
        }
      }
    }
    if (!line->terminated) break;
  }
  return sound;
}

void read_stored_turn(json::Value object) {
  if (kind_of(object) != "turn") throw Error("the record is not a turn");
  read_turn(object);
}

void read_journal_record(json::Value object) {
  const std::string_view kind = kind_of(object);
  if (kind == "memory") return void(read_memory(object));
  if (kind == "edit") return void(read_edit(object));
  if (kind == "verdict") return void(read_verdict(object));
  if (kind == "tombstone") return void(read_tombstone(object));
  throw Error("the record is no memory, edit or tombstone");
}

void read_dreamlog_record(json::Value object) {
  kind_of(object);
  if (!field::time({"time", object["time"]})) throw Error(R"(the record has no "time")");
}

// Returns the file's text, or nothing if it has a newer format.
std::optional<std::string> text_of(Inspection& of) {
  std::string text = read_file(of.file);
  if (has_newer_format(text)) {
    of.found("newer", newer_format_in(of.file));
    return std::nullopt;
  }
  if (!is_valid_utf8(text)) of.damaged(kNotUtf8);
  return text;
}

}  // namespace

void Inspection::found(std::string_view subject, Problem problem) {
  constexpr std::size_t kMostListed = 20;
  if (flaws.size() < kMostListed) {
    flaws.push_back({subject, std::move(problem)});
  } else {
    ++unlisted;
  }
}

void check_turns(Inspection& of) { of.records = check_lines(of, read_stored_turn); }
void check_journal(Inspection& of) { of.records = check_lines(of, read_journal_record); }
void check_dreamlog(Inspection& of) { check_lines(of, read_dreamlog_record); }
void check_spool(Inspection& of) { check_lines(of, read_stored_turn); }

void check_json_lines(Inspection& of) {
  check_lines(of, [](json::Value object) { kind_of(object); });
}

void check_torn_lines(Inspection& of) {
  of.found("torn", {.file = of.file, .cause = "holds last lines that were found cut short, and set aside"});
}

void check_memory(Inspection& of) {
  const auto text = text_of(of);
  if (!text) return;
  if (text->find_first_not_of('\0') == std::string::npos) return of.damaged("is empty");
  try {
    if (read_memory_file(of.store, of.file.lexically_relative(of.store.cortex()))) of.records = 1;
  } catch (const SystemError&) {
    throw;
  } catch (const Error& error) {
    of.damaged(error.what(), error.problem().line);
  }
}

void check_uses(Inspection& of) {
  if (const auto text = text_of(of); text && !is_valid_uses_file(*text))
    of.damaged("not all of it can be read");
}

// Reads all rule files, since one file may use what another defines.
void check_rules(Inspection& of) {
  try {
    extract::Rulebook::of(of.store);
  } catch (const Error& error) {
    if (error.problem().file == of.file) throw;
  }
}

void check_config(Inspection& of) { const Config throws_if_invalid(of.file); }

void check_json(Inspection& of) {
  json::Document document;
  if (const auto text = text_of(of)) parse_or_throw(document, *text);
}

void check_cortex_manifest(Inspection& of) {
  if (!memory::is_valid_manifest(read_file(of.file))) of.damaged("does not match its checksum");
}

void check_unrecorded_chats(Inspection& of) {
  const std::string text = read_file(of.file);
  std::uint64_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    const bool is_key = line.size() == to_hex(0).size() && parse_integer<std::uint64_t>(line, 16);
    if (++number; !line.empty() && !is_key) of.damaged("the line is no key", number);
  }
}

void check_pem(Inspection& of) {
  const std::string text = read_file(of.file);
  const auto is_pem = [](char c) { return is_alnum(c) || contains("+/=- \r\n", {&c, 1}); };
  const bool is_closed = contains(text, "\n-----END ") && trim(text).ends_with("-----");
  if (!text.starts_with("-----BEGIN ") || !is_closed || !std::ranges::all_of(text, is_pem))
    of.damaged("is not whole PEM");
}

void check_backup(Inspection& of) {
  File file = File::open_to_read(of.file);
  Decompressor gzip(Compression::kGzip, Decompressor::kUnlimited);
  std::string piece(256 * kKiB, '\0');
  while (const std::size_t size = file.read_some(piece.data(), piece.size()))
    gzip.feed({piece.data(), size}, [](std::string_view) {});
  if (!gzip.complete()) of.damaged("is cut short");
}

// Also checks the segments of the manifest's epoch, except any that a writer has not finished.
void check_manifest(Inspection& of) {
  const Path folder = of.file.parent_path();
  try {
    const index::Table table = index::Table::open(folder);
    for (const std::string& name : list_directory(folder)) {
      const auto parts = split(name, '-');
      if (parts[0] != to_hex(table.epoch()) || parse_integer<index::Doc>(parts.back()) > table.size())
        continue;
      const Mapping segment(File::open_to_read(folder / name));
      const index::CheckedReader reader(segment.bytes(), hash(name));
      reader.read(0, reader.size());
    }
  } catch (const index::Unusable&) {
    of.found("damaged", {.file = folder, .cause = "is damaged, or another version's"});
  }
}

}  // namespace om::verify
