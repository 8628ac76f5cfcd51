// Reports which judges om-dream uses and, for a language model, its backlog, token use and failures.
#include <fmt/core.h>

#include "common/memory/judge/install.h"
#include "common/memory/llm/backlog.h"
#include "common/memory/llm/run_llm.h"
#include "common/search/query/recall.h"
#include "common/setup/health/examination.h"

namespace om::health {

void examine_judge(Examination& exam) {
  Judge& report = exam.report.judge;
  report.is_local = exam.config.flag("judge.local").value_or(false);
  const auto settings = llm::Settings::of(exam.config);
  if (settings) report.assistant = settings->name;
  if (report.is_local && !judge::is_local_installed(exam.store)) {
    // Choosing the local judge turns the assistant off.
    const std::string then =
        settings && settings->judge ? " && " + exam.advice("om-init", {"--judge", settings->name}) : "";
    exam.problem({"judge", "the local judge is on, but not installed on this device",
                  exam.advice("om-init", {"--judge", "local"}) + then});
  }
  if (!report.is_local && !settings) {
    exam.note({"judge", "rules alone keep only plain statements, and a judge finds more",
               exam.advice("om-init", {"--judge", "local"}), "see onememory-models(7)"});
  }
}

void examine_model(Examination& exam) {
  const auto settings = llm::Settings::of(exam.config);
  if (!settings) return;
  const llm::JudgeLog judge_log(exam.store, settings->name);
  Model& report = exam.report.model.emplace();
  report = {.name = settings->name,
            .today = judge_log.today(),
            .ever = judge_log.ever(),
            .daily_tokens = settings->daily_tokens,
            .outcome = cli::read_outcome(exam.store, llm::kOutcomeName)};
  Diagnostics discarded("", [](std::string_view) {});
  const auto pending =
      search::Recall(exam.store, exam.config, discarded).read([&](const search::SearchContext& indexes) {
        return pending_turns(indexes.turns, judge_log, *settings, exam.config);
      });
  report.pending = pending.size();
  for (const llm::Pending& turn : pending) report.failed += turn.failures.count > 0 ? 1 : 0;

  const std::string waiting = counted(report.pending, "turn waits", "turns wait") + " for the model";
  try {
    open_model(*settings, exam.store);
  } catch (const Error& error) {
    return exam.problem({.subject = "model", .message = error.what(), .hint = error.problem().remedy});
  }
  if (pending.empty()) return;
  if (report.outcome.is_failing()) {
    const Problem& error = report.outcome.last_error->problem;
    exam.problem({"model", "the model was not asked, or failed: " + error.cause, exam.advice("om-dream"),
                  error.remedy});
  } else if (report.failed > 0) {
    exam.note({"model", fmt::format("{}, which has failed on {} of them", waiting, report.failed), "",
               "they are tried again, after three failures once a day"});
  }
  if (judge_log.is_out_of_budget()) {
    exam.note({"model", waiting + ", whose budget for today is spent", "", R"(see "model.daily_tokens")"});
  }
}

}  // namespace om::health
