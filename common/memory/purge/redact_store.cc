#include "common/memory/purge/redact_store.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/memory_id.h"
#include "common/store/files/cortex.h"
#include "common/store/files/damage.h"
#include "common/store/files/read_positions.h"
#include "common/store/files/record_files.h"
#include "common/store/files/tombstones.h"
#include "common/store/records/record.h"
#include "common/store/redact/redact.h"

namespace om::memory {
namespace {

// Includes hidden files. Skips *.tmp: our own drafts, which apply_tombstones() deletes, and unfinished
// downloads of sync tools.
std::vector<Path> files_below(const Path& folder) {
  namespace fs = std::filesystem;
  std::vector<Path> files;
  std::error_code ignored;
  const auto options = fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator entry(folder, options, ignored), end; entry != end;
       entry.increment(ignored)) {
    if (entry->path().filename() == ".git" || entry.depth() > 3) entry.disable_recursion_pending();
    if (entry->is_regular_file(ignored) && entry->path().extension() != ".tmp")
      files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

std::string excerpt_of_change(std::string_view before, std::string_view after) {
  constexpr std::size_t kAround = 40;
  const auto change = static_cast<std::size_t>(std::ranges::mismatch(before, after).in2 - after.begin());
  const std::size_t place =
      std::min(after.find(kRedacted, change - std::min(change, kRedacted.size())), after.size());
  const std::size_t start = clip(after, place - std::min(place, kAround)).size();
  return printable_line(squeeze(clip(after.substr(start), place - start + kRedacted.size() + kAround / 2)));
}

class FileRedactor {
 public:
  FileRedactor(const Store& store, Redactor redactor) : store_(store), redactor_(std::move(redactor)) {}

  // Returns the file's new text, or nothing if it is unchanged. Appends what it finds to `leaks`.
  std::optional<std::string> revise(const Path& file, std::string_view text, std::vector<Leak>& leaks) {
    const std::string obstacle = obstacle_to(file, text);
    const std::size_t known = leaks.size();
    const auto revise_piece = [&](std::string_view piece, std::uint64_t line) {
      Leak leak{.file = file, .line = line, .obstacle = obstacle};
      if (obstacle.empty() && has_newer_format(piece))
        leak.obstacle = "it has a newer format: run this with that version";
      // Users edit the files in cortex/, so preserve their layout.
      const auto revised = line == 0 ? revise_strings(piece, leak) : revise_record(piece, leak);
      if (revised) leaks.push_back(leak);
      return revised && leak.obstacle.empty() ? *revised : std::string(piece);
    };
    std::string result;
    if (lies_in(file, store_.cortex())) {
      result = revise_piece(text, 0);
    } else {
      std::uint64_t number = 0;
      for (const std::string_view line : split(text, '\n')) {
        if (number++ > 0) result += '\n';
        for (const std::string_view record : split_records(line)) result += revise_piece(record, number);
      }
    }
    return leaks.size() == known || result == text ? std::nullopt : std::optional(std::move(result));
  }

 private:
  static bool lies_in(const Path& file, const Path& folder) {
    return file.native().starts_with((folder / "").native());
  }

  std::string obstacle_to(const Path& file, std::string_view text) const {
    if (lies_in(file, store_.spool())) return "om-capture deletes it some minutes after om-score has read it";
    if (lies_in(file, store_.local())) return "";
    const std::string name = file.filename().string();
    const bool is_ours = lies_in(file, store_.cortex())
                             ? (contains(text, R"("v")") || contains(text, R"("seal")")) &&
                                   is_valid_utf8(text) && !contains(text, {"\0", 1})
                             : contains(name, ".ndjson") && !name.ends_with(".swp");
    return is_ours ? "" : "this version did not write it: edit or delete it";
  }

  std::optional<std::string> revise_record(std::string_view text, Leak& leak) {
    try {
      const json::Value object = parse_or_throw(document_, text);
      leak.kind = kind_of(object);
      if (leak.kind == "tombstone") return std::nullopt;
      // A missing id is derived from the text, so set it before the text changes.
      if (leak.kind == "turn") {
        Turn turn = read_turn(object);
        leak.id = turn.id = turn.id.empty() ? derive_id(turn) : turn.id;
        return redacted(turn, leak, dialogues_.follow(turn).value_or(Asked::kNothing));
      }
      if (leak.kind == "memory") {
        Memory memory = read_memory(object);
        if (memory.profile.empty()) memory.profile = kDefaultProfile;
        leak.id = memory.id = is_memory_id(memory.id) ? memory.id : extract::memory_id(memory);
        return redacted(memory, leak);
      }
      if (leak.kind == "edit") {
        Edit edit = read_edit(object);
        leak.id = edit.memory;
        return redacted(edit, leak);
      }
    } catch (const Error&) {
      leak.kind.clear();
    }
    return revise_strings(text, leak);
  }

  template <typename Record, typename... Context>
  std::optional<std::string> redacted(const Record& record, Leak& leak, Context... context) const {
    Record safe = record;
    if (!redactor_.redact(safe, context...)) return std::nullopt;
    const std::string before = to_json(record);
    std::string after = to_json(safe);
    if (after == before) return std::nullopt;
    leak.excerpt = excerpt_of_change(before, after);
    return after;
  }

  // Redacts JSON that may be truncated or damaged. A quotation mark may be missing, so all text between two
  // quotation marks is treated as a string.
  std::optional<std::string> revise_strings(std::string_view text, Leak& leak) {
    std::vector<std::string> pieces(1);
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '"') {
        pieces.emplace_back();
        continue;
      }
      if (text[at] == '\\' && at + 1 < text.size()) pieces.back() += text[at++];
      pieces.back() += text[at];
    }
    for (std::size_t at = 0; at < pieces.size(); ++at)
      revise_string(at >= 2 && trim(pieces[at - 1]) == ":" ? pieces[at - 2] : "", pieces[at]);
    std::string result = join(pieces, "\"");
    if (result == text) return std::nullopt;
    leak.excerpt = excerpt_of_change(text, result);
    return result;
  }

  void revise_string(const std::string& name, std::string& escaped) {
    if (name == "id" || name == "seal") return;
    std::string member = "{\"" + name + "\":\"" + escaped + "\"}";
    if (!document_.parse(member)) return void(redactor_.redact(escaped));
    const std::string before = document_.root().dump();
    if (!redactor_.redact_json(member) || member == before) return;
    for (const json::Member only : document_.parse(member).members()) escaped = only.value.dump();
    escaped = escaped.substr(1, escaped.size() - 2);
  }

  const Store& store_;
  Redactor redactor_;
  Dialogues dialogues_;
  json::Document document_;
};

// Memory files are left for the dream to rewrite, because it needs their checksum intact to detect hand
// edits.
bool is_memory_file(const Store& store, const Path& file) {
  const Path name = file.lexically_relative(store.cortex());
  if (std::ranges::count(kCategoryNames, name.parent_path().native()) == 0 || name.extension() != ".json")
    return false;
  try {
    return read_memory_file(store, name.string()).has_value();
  } catch (const Error&) {
    return false;
  }
}

// A sync can add secrets to turns and the journal at any time. The other folders need checking only when the
// rules have changed.
std::vector<Path> files_to_redact(const Store& store, bool checks_everything) {
  std::vector<Path> folders{store.hippocampus(), store.journal()};
  if (checks_everything)
    folders.insert(folders.end(), {store.cortex(), store.local() / "log", store.spool()});
  std::vector<Path> files;
  for (const Path& folder : folders) std::ranges::move(files_below(folder), std::back_inserter(files));
  return files;
}

}  // namespace

std::vector<Leak> find_leaks(const Store& store, const Config& config) {
  FileRedactor file_redactor(store, Redactor(config));
  std::vector<Leak> leaks;
  for (const Path& file : files_to_redact(store, true))
    file_redactor.revise(file, read_file_if_exists(file).value_or(""), leaks);
  return leaks;
}

Tombstone redaction_tombstone(const Config& config) {
  Tombstone tombstone{.time = now(), .secrets = {secrets_key("")}};
  for (const std::string& pattern : config.texts("redact.patterns").value_or(std::vector<std::string>()))
    tombstone.secrets.push_back(secrets_key(pattern));
  return tombstone;
}

Redaction required_redaction(const Store& store, const Tombstones& tombstones) {
  const std::optional<Time> requested = tombstones.redacted(secrets_key(""));
  // Hash the patterns actually in use, because the config may be synced later than the tombstone that names
  // them.
  std::uint64_t fingerprint = hash(format_time(requested.value_or(Time())), kSecretRulesVersion);
  const auto file_redactor =
      std::make_shared<FileRedactor>(store, Redactor(Config(store.config()), [&](std::string_view pattern) {
                                       if (!tombstones.redacted(secrets_key(pattern))) return false;
                                       fingerprint = hash(pattern, fingerprint);
                                       return true;
                                     }));
  return {fingerprint, requested.has_value(), [file_redactor](const Path& file, std::string_view text) {
            std::vector<Leak> leaks;
            return file_redactor->revise(file, text, leaks);
          }};
}

void redact_store(const WriteAccess& access, const Tombstones& tombstones,
                  const std::function<void()>& before_change) {
  const Store& store = access.store();
  const Redaction redaction = required_redaction(store, tombstones);
  const std::uint64_t fingerprint = redaction.fingerprint;

  const Path note = store.local() / "scrubbed.json";
  const std::string saved = read_file_if_exists(note).value_or("");
  const json::Document state(saved);
  const bool checks_everything = state.root()["task"].str() != to_hex(fingerprint);
  std::map<std::string, std::string_view> clean;
  for (const auto [name, stamp] : state.root()["files"].members())
    clean.emplace(name, checks_everything ? "" : stamp.str());

  json::Writer out;
  out.begin_object().field("task", to_hex(fingerprint)).key("files").begin_object();
  bool changed = false;
  for (const Path& file : files_to_redact(store, checks_everything)) {
    const std::string name = file.lexically_relative(store.root()).string();
    // Take the stamp before reading, so that lines a sync adds meanwhile are checked next time.
    const std::string stamp = to_hex(digest(stamp_of(file).value_or(Stamp{})));
    out.field(name, stamp);
    if (clean[name] == stamp) continue;
    revise_file(access, file, [&](std::string_view text) {
      auto revised = redaction.revise(file, text);
      if (revised && !std::exchange(changed, true)) {
        // Exports and backups are purged only after a new tombstone, so write one.
        if (!redaction.has_tombstone)
          append_to_journal(access, to_json(Tombstone{.time = now(), .secrets = {secrets_key("")}}) + '\n');
        before_change();
      }
      return revised && !is_memory_file(store, file) ? revised : std::nullopt;
    });
  }
  if (const std::string text = out.end_object().end_object().take(); text != saved) replace_file(note, text);
}

}  // namespace om::memory
