#include "tools/om-parse/read.h"

#include <fmt/core.h>

#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/base/util/utf8.h"
#include "tools/om-parse/archive.h"
#include "tools/om-parse/database.h"
#include "tools/om-parse/decode.h"
#include "tools/om-parse/recognise.h"
#include "tools/om-parse/stop.h"
#include "tools/om-parse/text.h"

namespace om::parse {

class FileReader {
 public:
  FileReader(const Run& run, const Found& found, FileState before, const Deliver& deliver)
      : found_(found), reading_(run, found, std::move(before), deliver), after_(reading_.after_) {}

  void run() {
    after_.parser = reading_.run_.settings.parser;
    after_.stamp = to_hex(found_.stamp);
    try {
      open_and_read();
      reading_.send_memories();
      report_if_unread();
    } catch (const SystemError& error) {
      if (error.code() == ENOENT && !is_named()) return;  // Deleted since it was found.
      fail(error.problem());
    } catch (const Error& error) {
      fail(error.problem());
    } catch (const Stopped&) {
      throw;
    } catch (const std::exception& error) {
      // Whatever one file does to its reader, the other files must still be read.
      fail({.cause = fmt::format("could not be read: {}", error.what()),
            .remedy = "please report this as a bug"});
    }
    count_bytes(found_.size - std::min(found_.size, counted_));
    deliver_last();
  }

 private:
  static constexpr int kMostLayers = 4;

  bool is_named() const { return found_.standing == Standing::kNamed; }

  void open_and_read() {
    File file = found_.path == "-" ? File::standard_input() : File::open_to_read(found_.path);
    const FileState& before = reading_.before_;
    if (!before.fingerprint.empty() && before.end < found_.size &&
        before.fingerprint == fingerprint_of(file, before.resume.offset, before.end)) {
      warned_up_to_ = before.end;
      reading_.resumed_ = before.resume.offset > 0 && before.first_folder.has_value();
    }
    const Position start = reading_.resumed_ ? before.resume : Position();
    if (reading_.resumed_) file.seek(start.offset);
    Input input([&](std::span<char> into) { return count_bytes(file.read_some(into.data(), into.size())); },
                start.offset);

    if (reading_.resumed_) {
      read_entries(source_named(before.source), input, start.line);
    } else {
      read_content(input, &file, 0);
    }
    if (is_plain_log_ && reading_.run_.keeps_checkpoints && file.stamp().size > 0) {
      after_.end = input.offset();
      after_.fingerprint = fingerprint_of(file, after_.resume.offset, after_.end);
    }
  }

  // `file` is null once the input is no longer the bytes of the file itself.
  void read_content(Input& input, const File* file, int layers) {
    if (layers > kMostLayers) throw Error("archives are nested too deeply", "unpack the outer ones");
    if (input.peek(4) == "PK\3\4" || input.peek(4) == "PK\5\6") {
      const bool can_seek = file != nullptr && file->stamp().size > 0;
      read_archive(can_seek ? Archive(*file) : Archive(input), layers);
    } else if (input.peek(kSqliteMagic.size()) == kSqliteMagic) {
      if (file != nullptr && found_.size > 0) return read_database();
      note_unknown({.cause = "a database cannot be read from a pipe or an archive",
                    .remedy = "save or unpack it, and name the file"});
    } else if (const Stream decoded = decode(input)) {
      Input unpacked([&](std::span<char> into) { return count_unpacked(decoded(into)); });
      read_content(unpacked, nullptr, layers + 1);
    } else {
      read_text(input);
    }
    if (layers > 0) is_plain_log_ = false;
  }

  void read_archive(const Archive& archive, int layers) {
    const std::string outer = reading_.origin_;
    ++archives_;
    for (const Archive::Member& member : archive.members()) {
      if (is_clutter(member.name)) continue;
      reading_.origin_ = fmt::format("{}/{}", outer, member.name);
      try {
        Input input([&, stream = archive.open(member)](std::span<char> into) {
          const std::size_t count = count_unpacked(stream(into));
          if (layers == 0 && found_.size > 0)
            count_bytes(count * member.packed_size / std::max<std::uint64_t>(member.size, 1));
          return count;
        });
        read_content(input, nullptr, layers + 1);
      } catch (const Error& error) {
        if (is_bomb_) throw;
        fail(error.problem());  // The other members may be intact.
      }
    }
    reading_.origin_ = outer;
    if (!unknown_) {
      note_unknown({.cause = "the zip file holds no chats or memories in a known format",
                    .remedy = "onememory-sources(7) lists the exports that can be read"});
    }
  }

  void read_database() {
    // Delivering a batch can block on a slow reader of the output, while our lock blocks the database's
    // owner.
    reading_.batch_bytes_ = 64 * kMiB;
    const Database database(found_.path);
    if (const Source* source = recognise(database, found_.path, found_.source)) {
      adopt(*source);
      source->database.read(database, reading_);
    } else if (database.query("SELECT 1 FROM sqlite_master").next()) {
      note_unknown({.cause = "an SQLite database, but with the tables of no known source",
                    .remedy = "onememory-sources(7) lists the databases that can be read"});
    } else {
      is_empty_ = true;
    }
  }

  void read_text(Input& input) {
    if (input.peek(kByteOrderMark.size()) == kByteOrderMark) input.skip(kByteOrderMark.size());
    const bool is_asked_for = is_named() && archives_ == 0 && !reading_.run_.warns_only;
    const Recognition result = recognise(input, reading_.origin_, found_.source, is_asked_for);
    if (result.source == nullptr) {
      skip_unknown(result);
    } else if (result.is_json) {
      read_entries(*result.source, input, 1);
    } else {
      adopt(*result.source);
      result.source->text.read(input, reading_);
    }
  }

  void skip_unknown(const Recognition& result) {
    const auto is_export = [](const Found& file) { return name_in(file.path).starts_with("conversations"); };
    if (result.is_empty || (result.is_manifest && std::ranges::any_of(reading_.run_.files, is_export))) {
      is_empty_ = archives_ == 0;
      return;
    }
    // An unreadable shard of an export is reported even if the other shards are intact.
    const std::string_view name = name_in(reading_.origin_);
    const bool is_shard =
        name.starts_with("conversations") && name.ends_with(".json") && found_.source == nullptr;
    if (is_shard && archives_ > 0) return fail(result.problem);
    // Folders and exports hold many unrelated files, but JSON lines and broken JSON are likely to be chats.
    const bool may_be_chat =
        archives_ == 0 && !result.is_identified &&
        (name.ends_with(".jsonl") || (name.ends_with(".json") && result.problem.line > 0));
    is_near_miss_ = is_near_miss_ || result.is_near_miss || is_shard || may_be_chat;
    if (archives_ == 0 || result.is_near_miss) note_unknown(result.problem);
  }

  void read_entries(const Source& source, Input& input, std::uint64_t line) {
    if (source.json.read == nullptr) throw Error("the checkpoint is damaged", "run om-parse --all once");
    adopt(source);
    Entries entries(
        input,
        [&](Damage damage, Problem problem) {
          reading_.lost_prompt_ |= damage == Damage::kPrompt;
          if (damage == Damage::kCutShort) {
            fail(std::move(problem));
          } else if (input.offset() > warned_up_to_) {
            reading_.warn(std::move(problem));
          }
        },
        line);
    source.json.read(entries, reading_);
    is_plain_log_ = entries.by_lines();
  }

  void adopt(const Source& source) {
    if (reading_.source_ != &source) reading_.send_memories();
    reading_.source_ = &source;
    after_.source = source.name;
  }

  void note_unknown(Problem problem) {
    problem.file = reading_.origin_;
    if (!unknown_) unknown_ = std::move(problem);
  }

  // Reports a file that gave no records although it should have.
  void report_if_unread() {
    const bool recognised = reading_.source_ != nullptr;
    if (!after_.error.empty()) return;
    if (recognised ? reading_.saw_unknown_entry_ && !reading_.understood_
                   : found_.standing == Standing::kExpected && !is_empty_) {
      after_.source = (recognised ? reading_.source_ : found_.source)->name;
      complain(
          {.problem = {.file = reading_.origin_,
                       .cause = fmt::format("has content but no turn: the format of {} has likely changed",
                                            after_.source),
                       .remedy = "upgrade OneMemory, which then reads the file again"},
           .is_error = is_named() && !reading_.run_.warns_only,
           .affects_many = true});
    } else if (!recognised && unknown_ && is_named() && !is_empty_) {
      complain({.problem = *unknown_, .is_error = !reading_.run_.warns_only});
    } else if (!recognised && is_near_miss_) {
      complain({.problem = *unknown_});
    }
  }

  void fail(Problem problem) {
    after_.stamp.clear();  // Try again: a chmod or a released lock does not change the file's stamp.
    failed_ = true;
    if (problem.file.empty()) problem.file = reading_.origin_;
    const bool is_ours =
        is_named() || reading_.source_ != nullptr || name_in(found_.path).starts_with("conversations");
    complain({.problem = std::move(problem), .is_error = is_ours && !reading_.run_.warns_only});
  }

  // Reports each problem only once, because om-parse runs every few minutes.
  void complain(Report report) {
    after_.error = report.problem.cause;
    if (after_.error != reading_.before_.error) reading_.report(std::move(report));
  }

  std::size_t count_bytes(std::size_t count) {
    counted_ += count;
    reading_.run_.bytes_read += count;
    return count;
  }

  // The limit holds for all members and layers together, since each alone may stay within it.
  std::size_t count_unpacked(std::size_t count) {
    is_bomb_ = expands_too_far(found_.size > 0 ? found_.size : counted_, unpacked_ += count);
    if (is_bomb_) refuse_expansion();
    return count;
  }

  void deliver_last() {
    if (failed_) after_.sent.merge(reading_.before_.sent);
    Batch& batch = reading_.batch_;
    batch.recognised = reading_.source_ != nullptr;
    // For a small unknown file, looking at it again is faster than loading a checkpoint.
    const bool worth_noting = found_.standing != Standing::kPassing || batch.recognised ||
                              !after_.error.empty() || found_.size > 16 * kKiB;
    if (reading_.run_.keeps_checkpoints && worth_noting)
      batch.checkpoint = to_checkpoint(after_, found_.path);
    reading_.deliver_(std::move(batch));
  }

  const Found& found_;
  Reading reading_;
  FileState& after_;
  std::optional<Problem> unknown_;  // Describes the first file or member that was not recognised.
  std::uint64_t counted_ = 0;
  std::uint64_t unpacked_ = 0;
  std::uint64_t warned_up_to_ = 0;
  int archives_ = 0;
  bool is_bomb_ = false;
  bool is_plain_log_ = false;
  bool is_empty_ = false;
  bool is_near_miss_ = false;
  bool failed_ = false;
};

void read_found(const Run& run, const Found& file, FileState before, const Deliver& deliver) {
  FileReader(run, file, std::move(before), deliver).run();
}

}  // namespace om::parse
