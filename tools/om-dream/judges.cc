#include "tools/om-dream/judges.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "common/base/util/utf8.h"
#include "common/memory/judge/local_judge.h"
#include "common/memory/llm/estimate.h"

namespace om {
namespace {

// The scheduled job also reads transcripts, and launchd and systemd do not start it again while it is still
// running.
constexpr std::chrono::minutes kUnattendedRun{4};

}  // namespace

Judges::Judges(cli::Tool& tool, bool dry_run) : tool_(tool), dry_run_(dry_run) {
  const Config& config = tool.config();
  try {
    settings_ = llm::Settings::of(config);
    if (settings_) model_ = open_model(*settings_, tool.store());
  } catch (const Error& error) {
    Problem problem = error.problem();
    problem.cause += "; the model is not used";
    report(std::move(problem));
  }
}

void Judges::report(Problem problem) {
  if (!dry_run_) cli::Log(tool_.store(), llm::kOutcomeName).note_outcome(problem);
  tool_.diagnostics().warning(problem);
}

bool Judges::should_continue(std::string_view judge, std::uint64_t pending) {
  if (::isatty(STDERR_FILENO) == 0) return std::chrono::steady_clock::now() - start_ < kUnattendedRun;
  if (std::exchange(reported_pending_, pending) != pending)
    tool_.diagnostics().note(fmt::format("turns left for {}: {}", judge, pending));
  return true;
}

std::vector<memory::Change> Judges::read() {
  std::vector<memory::Change> changes = read_locally();
  std::ranges::move(ask_the_model(), std::back_inserter(changes));
  return changes;
}

std::vector<memory::Change> Judges::read_locally() {
  if (!tool_.config().flag("judge.local").value_or(false)) return {};
  try {
    auto done = judge::run_local_judge(
        tool_.store(), tool_.config(),
        [this](const judge::LocalRun& so_far) { return should_continue("the local judge", so_far.pending); },
        tool_.diagnostics());
    if (!done) return {};
    summary_.push_back(
        fmt::format("Turns read by the local judge: {}. Pending: {}.", done->turns_read, done->pending));
    return std::move(done->changes);
  } catch (const SystemError&) {
    throw;
  } catch (const Error& error) {
    tool_.diagnostics().warning(error.problem());
    return {};
  }
}

std::vector<memory::Change> Judges::ask_the_model() {
  if (!model_) return {};
  auto done = run_llm(
      *model_, *settings_, tool_.store(), tool_.config(),
      [this](const llm::LlmRun& so_far) { return should_continue(settings_->name, so_far.pending); },
      tool_.diagnostics());
  if (!done) {
    summary_.emplace_back("Another om-dream is asking the model.");
    return {};
  }
  if (done->failure) {
    done->failure->cause += fmt::format("; turns pending: {}", done->pending);
    report(std::move(*done->failure));
  } else if (done->turns_read > 0 || done->pending == 0) {
    cli::Log(tool_.store(), llm::kOutcomeName).note_outcome(std::nullopt);
  }
  summary_.push_back(fmt::format("Turns read by {}: {}, for {} tokens in {:.1f} s. Pending: {}{}.",
                                 printable_line(settings_->name), done->turns_read, done->usage.tokens(),
                                 static_cast<double>(done->usage.milliseconds) / 1000, done->pending,
                                 done->is_over_budget ? ", as today's budget is spent" : ""));
  return std::move(done->changes);
}

void Judges::print_estimate(bool json) {
  if (!settings_) return;
  const auto [turns, usage, left, price] =
      estimate(*settings_, tool_.store(), tool_.config(), tool_.diagnostics());
  const bool has_prices = settings_->input_price + settings_->output_price > 0;
  if (json) {
    json::Writer out;
    begin_record(out, "estimate");
    out.field("model", settings_->name).field("turns", turns).field("requests", usage.requests);
    out.field("input_tokens", usage.input_tokens).field("output_tokens", usage.output_tokens);
    out.field("daily_tokens", settings_->daily_tokens).field("tokens_left_today", left);
    if (has_prices) out.field("cost", price);
    return tool_.output().line(out.end_object().take());
  }
  tool_.output().line(fmt::format(
      "Turns for {}: {}. Requests: {}. About {} tokens in and {} out{}. Left of today's budget: {} of {}.",
      printable_line(settings_->name), turns, usage.requests, usage.input_tokens, usage.output_tokens,
      has_prices ? fmt::format(", costing {:.4f}", price) : "", left, settings_->daily_tokens));
}

void allow_model(cli::Tool& tool) {
  const auto settings = llm::Settings::of(tool.config());
  if (!settings)
    throw Error("no model is set",
                R"(run om-init --judge, or set "model.url" or "model.command"; see om-dream(1))");
  const WriteAccess creates_store(tool.store());
  settings->allow_in(tool.store());
  tool.output().line(fmt::format("On this device, om-dream may now {} {}",
                                 settings->url ? "send turns to" : "run",
                                 printable_line(settings->target())));
}

}  // namespace om
