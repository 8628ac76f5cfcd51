#include "common/setup/health/health.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/extract/rules/rulebook.h"
#include "common/setup/health/examination.h"
#include "common/store/config/check.h"
#include "common/store/config/nearest.h"
#include "common/store/config/privacy.h"
#include "common/store/project/exclusions.h"
#include "common/store/project/profiles.h"
#include "common/store/redact/redact.h"
#include "common/wire/services.h"

namespace om::health {
namespace {

void read_config(Examination& exam) { exam.config = Config(exam.store.config()); }

void examine_config(Examination& exam) {
  for (const Problem& problem : unknown_keys(exam.config)) exam.problem_in_file("config", problem);
  for (const Problem& problem : wrong_values(exam.config)) exam.problem_in_file("config", problem);
}

// The table of keys checks only types, so invalid patterns are found by compiling them.
void examine_patterns(Examination& exam) { const Redactor throws_if_invalid(exam.config); }

void examine_privacy(Examination& exam) {
  for (const Problem& problem : privacy_problems(exam.config)) exam.problem_in_file("config", problem);
}

void examine_exclusions(Examination& exam) { const Exclusions throws_if_invalid(exam.config); }

void examine_rule_files(Examination& exam) {
  for (const std::string& name : list_directory(exam.store.amygdala())) {
    if (name == "uses" || extract::is_rules_file(name)) continue;
    exam.note({.subject = "rules",
               .message = setup::short_name(exam.store.amygdala() / name) + " is not read",
               .hint = "if it holds rules, end its name in .rules"});
  }
}

void examine_profiles(Examination& exam) { const Profiles throws_if_invalid(exam.config, ""); }

void examine_tunnelled_hosts(Examination& exam) {
  const std::vector<std::string>& known = wire::chat_hosts();
  for (const std::string& host : exam.config.texts("capture.tunnel").value_or(setup::Words())) {
    if (wire::is_chat_host(to_lower(host))) continue;
    exam.problem_in_file(
        "config", {.file = exam.store.config(),
                   .cause = fmt::format(R"("capture.tunnel" names {}, which is never decrypted)", host),
                   .remedy = suggestion(host, {known.begin(), known.end()})});
  }
}

void examine_log(Examination& exam) {
  constexpr std::size_t kMostShown = 5;
  exam.log = cli::read_log(exam.store);
  std::vector<Repeated>& shown = exam.report.log;
  for (auto entry = exam.log.rbegin(); entry != exam.log.rend(); ++entry) {
    if (entry->severity == Severity::kNote || exam.report.time - entry->time > std::chrono::weeks(1))
      continue;
    const auto same = std::ranges::find_if(shown, [&](const Repeated& other) {
      return other.last.tool == entry->tool && other.last.problem.cause == entry->problem.cause;
    });
    if (same != shown.end()) {
      ++same->count;
    } else if (shown.size() < kMostShown) {
      shown.push_back({*entry, 1});
    }
  }
}

// Applies status.ignore, in which "source" also matches "source.codex".
void drop_ignored(Examination& exam) {
  for (const std::string& ignored : exam.config.texts("status.ignore").value_or(setup::Words())) {
    const auto is_ignored = [&](const Issue& issue) {
      return (issue.subject + '.').starts_with(ignored + '.');
    };
    std::erase_if(exam.report.problems, is_ignored);
    std::erase_if(exam.report.notes, is_ignored);
  }
}

void attempt(Examination& exam, const char* subject, void (*part)(Examination&)) {
  try {
    part(exam);
  } catch (const Error& error) {
    exam.problem_in_file(subject, error.problem());
  } catch (const std::filesystem::filesystem_error& error) {
    exam.problem_in_file(subject, SystemError(error.path1(), "examine", error.code().value()).problem());
  }
}

Examination begin(const setup::Installation& installation) {
  Examination exam{.installation = installation,
                   .store = installation.store(),
                   .report = {.time = now(), .store = installation.store().root()}};
  attempt(exam, "config", read_config);
  return exam;
}

}  // namespace

Time modified(const Stamp& stamp) {
  return Time(std::chrono::floor<Time::duration>(std::chrono::nanoseconds(stamp.modified)));
}

// One wrong setting can fail several checks, but is reported once.
void Examination::problem(Issue issue) {
  const auto is_duplicate = [&](const Issue& told) {
    return told.message == issue.message || told.message.starts_with(issue.message + ';');
  };
  if (std::ranges::none_of(report.problems, is_duplicate)) report.problems.push_back(std::move(issue));
}

void Examination::problem_in_file(std::string subject, const Problem& found) {
  const bool is_editable = found.file.starts_with('/') && !found.cause.starts_with("cannot ");
  problem({.subject = std::move(subject),
           .message = om::describe(
               Problem{.file = setup::short_name(found.file), .line = found.line, .cause = found.cause}),
           .command = is_editable ? "${EDITOR:-vi} " + setup::shell_line({found.file}) : "",
           .hint = found.remedy});
}

Report count(const setup::Installation& installation) {
  Examination exam = begin(installation);
  count_records(exam);
  return std::move(exam.report);
}

Report examine(const setup::Installation& installation) {
  Examination exam = begin(installation);
  attempt(exam, "config", examine_privacy);
  attempt(exam, "config", examine_config);
  attempt(exam, "config", examine_exclusions);
  attempt(exam, "config", examine_patterns);
  attempt(exam, "config", examine_profiles);
  attempt(exam, "config", examine_tunnelled_hosts);
  attempt(exam, "config", [](Examination& of) { setup::configured_address(of.config); });
  attempt(exam, "store", examine_log);
  attempt(exam, "store", [](Examination& of) { of.receipt = setup::Receipt::load(of.store); });
  attempt(exam, "store", count_records);
  attempt(exam, "store", measure_store);
  attempt(exam, "rules", examine_rule_files);
  attempt(exam, "dream", examine_dream);
  attempt(exam, "embeddings", examine_embeddings);
  attempt(exam, "judge", examine_judge);
  attempt(exam, "model", examine_model);
  attempt(exam, "schedule", examine_schedule);
  attempt(exam, "backup", examine_backups);
  attempt(exam, "assistant", examine_assistants);
  attempt(exam, "capture", examine_capture);
  attempt(exam, "browser", examine_browser);
  attempt(exam, "source", examine_sources);
  attempt(exam, "config", drop_ignored);
  return std::move(exam.report);
}

}  // namespace om::health
