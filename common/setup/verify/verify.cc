#include "common/setup/verify/verify.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/setup/verify/checks.h"

namespace om::verify {
namespace {

enum class Cost { kLoss, kNone };

struct FileKind {
  const char* pattern;  // Matched against the path in the store. The first match wins.
  void (*check)(Inspection&);
  Cost cost;  // What is lost if the file is damaged.
  const char* remedy;
};

constexpr const char* kFixLine = "only that record is lost: fix or delete the line, or take it from a backup";
constexpr const char* kHarmless = "nothing that matters is lost";
constexpr const char* kLookAtTorn = "nothing reads it: pipe what you want of it into om-score, and delete it";
constexpr const char* kNewAuthority =
    "make a new CA: om-capture --untrust, delete ca.pem, om-capture --trust";

// Files not listed here hold no records, and are checked or recreated by the tools that use them.
constexpr FileKind kFileKinds[] = {
    {"hippocampus/*/*.ndjson", check_turns, Cost::kLoss,
     "only that turn is lost: delete the line; om-parse --all | om-score -q brings it back from its "
     "transcript"},
    {"hippocampus/*/*.torn", check_torn_lines, Cost::kNone, kLookAtTorn},
    {"journal/*.ndjson", check_journal, Cost::kLoss, kFixLine},
    {"journal/*.torn", check_torn_lines, Cost::kNone, kLookAtTorn},
    {"dreamlog/*/*.ndjson", check_dreamlog, Cost::kLoss, kFixLine},
    {"cortex/*/*.json", check_memory, Cost::kLoss,
     "fix the file, or empty it and run om-dream to have it written anew"},
    {"amygdala/uses/*.json", check_uses, Cost::kLoss,
     "its device writes it anew, with the counts that can be read, when it next dreams after a recall"},
    {"amygdala/*.rules", check_rules, Cost::kLoss, ""},
    {"config.json", check_config, Cost::kLoss, ""},
    {"export/backups/*.tar.gz", check_backup, Cost::kLoss,
     "make another with om-export --backup, and delete this one"},
    {"export/*.ndjson", check_json_lines, Cost::kNone, "delete it, and run om-export again"},
    {"local/spool/*.ndjson", check_spool, Cost::kNone, "that turn is lost unless it was stored before"},
    {"local/init.json", check_json, Cost::kLoss,
     "delete it; om-init --undo then leaves the assistants' entries for you to remove"},
    {"local/exports/*.json", check_json, Cost::kLoss,
     "forgetting misses one export: delete this file, and run each of your om-export commands again"},
    {"local/capture/pauses.json", check_json, Cost::kLoss, "delete it, or om-capture records nothing"},
    {"local/capture/withheld", check_unrecorded_chats, Cost::kLoss,
     "delete the line; one temporary or paused chat is recorded if you open it again"},
    {"local/capture/ca.pem", check_pem, Cost::kLoss, kNewAuthority},
    {"local/capture/ca.key", check_pem, Cost::kLoss, kNewAuthority},
    {"local/index/*/manifest", check_manifest, Cost::kNone,
     "the index is rebuilt when a tool meets the damage, or now by om-dream --rebuild"},
    {"local/cortex.roll", check_cortex_manifest, Cost::kNone, "the next dream writes it anew"},
    {"local/*.json", check_json, Cost::kNone, kHarmless},
    {"local/*.ndjson", check_json_lines, Cost::kNone, kHarmless},
    {"local/log/*.ndjson", check_json_lines, Cost::kNone, kHarmless},
};

// Whether files that match `pattern` can be below the folder `name`.
bool leads_to(const std::string& name, std::string_view pattern) {
  for (std::size_t end = pattern.find('/'); end != std::string_view::npos; end = pattern.find('/', end + 1)) {
    if (::fnmatch(std::string(pattern.substr(0, end)).c_str(), name.c_str(), FNM_PATHNAME) == 0) return true;
  }
  return false;
}

void inspect(const Path& file, const FileKind& kind, const Store& store, Result& result) {
  Inspection inspection{.store = store, .file = file};
  try {
    kind.check(inspection);
  } catch (const SystemError& error) {
    if (error.code() == ENOENT && !std::filesystem::is_symlink(file))
      return;  // A writer has just removed it.
    inspection.found("unreadable", error.problem());
  } catch (const Error& error) {
    inspection.found("damaged", error.at(file, error.problem().line));
  }
  ++result.files;
  result.records += inspection.records;
  if (inspection.unlisted > 0) {
    inspection.flaws.push_back(
        {inspection.flaws.back().subject,
         {.file = file, .cause = fmt::format("has {} more flaws", inspection.unlisted)}});
  }
  for (Flaw& flaw : inspection.flaws) {
    if (flaw.problem.remedy.empty()) flaw.problem.remedy = kind.remedy;
    const bool matters = kind.cost == Cost::kLoss || flaw.subject == "newer";
    (matters ? result.problems : result.notes).push_back(std::move(flaw));
  }
}

// `folder` is empty, or ends in a slash.
void walk(const Store& store, const std::string& folder, Result& result) {
  for (const std::string& entry : list_directory(store.root() / folder)) {
    const std::string name = folder + entry;
    const auto* const kind = std::ranges::find_if(kFileKinds, [&](const FileKind& each) {
      return ::fnmatch(each.pattern, name.c_str(), FNM_PATHNAME) == 0;
    });
    if (kind != std::end(kFileKinds)) {
      inspect(store.root() / name, *kind, store, result);
    } else if (std::ranges::any_of(kFileKinds,
                                   [&](const FileKind& each) { return leads_to(name, each.pattern); })) {
      try {
        walk(store, name + '/', result);
      } catch (const SystemError& error) {
        result.problems.push_back({"unreadable", error.problem()});
      }
    }
  }
}

void write_flaws(json::Writer& out, std::string_view name, const std::vector<Flaw>& flaws) {
  out.key(name).begin_array();
  for (const auto& [subject, problem] : flaws) {
    out.begin_object().field("subject", subject).field("file", problem.file);
    if (problem.line != 0) out.field("line", problem.line);
    out.field("message", problem.cause).optional_field("hint", problem.remedy).end_object();
  }
  out.end_array();
}

}  // namespace

Result verify(const Store& store) {
  Result result;
  walk(store, "", result);
  return result;
}

void write_json(json::Writer& out, const Result& result) {
  out.begin_object().field("v", 1).field("ok", result.problems.empty());
  out.field("files", result.files).field("records", result.records);
  write_flaws(out, "problems", result.problems);
  write_flaws(out, "notes", result.notes);
  out.end_object();
}

}  // namespace om::verify
