#include "common/memory/llm/run_llm.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/base/util/utf8.h"
#include "common/memory/cortex/dream_cursor.h"
#include "common/memory/llm/validate_reply.h"
#include "common/search/query/recall.h"

namespace om::llm {
namespace {

using Clock = std::chrono::steady_clock;

// Enough to bisect the largest chunk down to the one turn that causes a failure.
constexpr int kMostFaultsInARow = 8;
// After this many failures, a turn is retried only once a day.
constexpr int kTriesBeforeBackoff = 3;

void append_keys(std::vector<std::uint64_t>& keys, const Turn& turn) {
  for (const std::uint64_t key : judge_log_keys(turn)) keys.push_back(key);
}

class LlmRunner {
 public:
  LlmRunner(Model& model, const Settings& settings, const Store& store, const Config& config,
            Diagnostics& diagnostics)
      : model_(model),
        settings_(settings),
        store_(store),
        config_(config),
        diagnostics_(diagnostics),
        chunker_(store, config, settings),
        judge_log_(store, settings.name),
        recall_(store, config, diagnostics) {}

  LlmRun run(const ShouldContinue& should_continue) {
    for (Step step = next_step(); !step.is_empty() && should_continue(result_); step = next_step()) {
      if (!take(step)) break;
    }
    return std::move(result_);
  }

 private:
  struct Step {
    Question question;
    std::vector<Turn> empty_turns;
    std::uint64_t tombstones = 0;

    bool is_empty() const { return question.excerpts.empty() && empty_turns.empty(); }
  };

  // Reads the backlog again each time, because turns may be added or forgotten during a request.
  Step next_step() {
    return recall_.read([this](const search::SearchContext& context) {
      memory::ClaimIndex claims(store_, nullptr, chunker_.rules(), false);
      if (!noted_) noted_ = turns_with_notes(claims);
      std::vector<Pending> pending = pending_turns(context.turns, judge_log_, settings_, config_, *noted_);
      result_.pending = pending.size();
      // Send only turns that the rules have processed, so that the model can rule on their results.
      const index::Doc processed = memory::processed_turn_count(store_, context.turns.table());
      std::erase_if(pending, [&](const Pending& turn) {
        return turn.doc >= processed || is_backing_off(turn.failures);
      });

      Chunk chunk = chunker_.next(context.turns, claims, pending, most_turns_);
      Step step{{std::move(chunk.excerpts)},
                std::move(chunk.empty_turns),
                context.turns.tombstones().fingerprint()};
      if (!step.question.excerpts.empty()) {
        step.question.memories =
            related_memories(step.question.excerpts, context, chunker_.redactor(), settings_);
      }
      return step;
    });
  }

  bool is_backing_off(const JudgeLog::Failures& failures) const {
    return failures.last >= began_ ||
           (failures.count >= kTriesBeforeBackoff && began_ - failures.last < std::chrono::days(1));
  }

  // Returns whether to continue.
  bool take(const Step& step) {
    JudgeLogEntry entry{.model = settings_.name};
    for (const Turn& turn : step.empty_turns) append_keys(entry.read, turn);
    result_.pending -= step.empty_turns.size();
    if (step.question.excerpts.empty()) {
      note(WriteAccess(store_), entry);
      return true;
    }

    const Prompt prompt = step.question.prompt(settings_);
    if (judge_log_.today().tokens() + prompt.tokens() + settings_.reply_tokens() > settings_.daily_tokens) {
      if (step.question.excerpts.size() > 1) {
        result_.pending += step.empty_turns.size();
        most_turns_ = step.question.excerpts.size() / 2;
        return true;
      }
      result_.is_over_budget = true;
      entry.outcome = kOutOfBudget;
      note(WriteAccess(store_), entry);
      return false;
    }

    const Clock::time_point start = Clock::now();
    Answer answer = model_.ask(prompt);
    const auto time = std::chrono::ceil<std::chrono::milliseconds>(Clock::now() - start);
    entry.usage = {1, answer.input_tokens, answer.output_tokens, static_cast<std::uint64_t>(time.count())};
    result_.usage += entry.usage;
    const Reply reply = read_reply(answer);
    // If the list reached its limit, the model may have skipped some turns.
    if (reply.proposals.size() == settings_.most_proposals() && step.question.excerpts.size() > 1)
      answer.fault = truncation_fault();

    const WriteAccess access(store_);
    const bool should_continue =
        answer.fault ? fail(step, *answer.fault, entry) : keep(access, step, reply, entry);
    note(access, entry);
    return should_continue;
  }

  bool keep(const WriteAccess& access, const Step& step, const Reply& reply, JudgeLogEntry& entry) {
    entry.proposed = reply.proposals.size();
    // The answer may repeat a turn or memory that was forgotten during the request.
    const bool is_stale = Tombstones(store_).fingerprint() != step.tombstones;
    const bool says_something = !reply.proposals.empty() || !reply.rulings.empty();
    if (says_something && (is_stale || !journal(access, step.question, reply, entry))) {
      entry.outcome = "overtaken";
      return false;
    }
    for (const Excerpt& excerpt : step.question.excerpts) append_keys(entry.read, excerpt.turn);
    result_.turns_read += step.question.excerpts.size();
    result_.pending -= step.question.excerpts.size();
    faults_in_a_row_ = 0;
    most_turns_ = std::min(most_turns_ + 1 + most_turns_ / 2, chunker_.most_turns());
    return true;
  }

  bool journal(const WriteAccess& access, const Question& question, const Reply& reply,
               JudgeLogEntry& entry) {
    const auto changes =
        memory::record_judgement(access, chunker_.rules(), diagnostics_, [&](memory::CortexWriter& known) {
          memory::Judgement judgement = validate_reply(reply, question, settings_.name, chunker_, known);
          entry.kept = judgement.proposals().size();
          entry.rulings = judgement.verdicts().size();
          return judgement;
        });
    if (changes) result_.changes.insert(result_.changes.end(), changes->begin(), changes->end());
    return changes.has_value();
  }

  bool fail(const Step& step, const Fault& fault, JudgeLogEntry& entry) {
    const std::vector<Excerpt>& excerpts = step.question.excerpts;
    entry.outcome = fault.name;
    const bool should_continue =
        fault.blame == Fault::Blame::kTurns && ++faults_in_a_row_ < kMostFaultsInARow;
    most_turns_ = std::max<std::size_t>(excerpts.size() / 2, 1);
    if (should_continue && excerpts.size() > 1) return true;
    if (fault.blame != Fault::Blame::kService) {
      for (const Excerpt& excerpt : excerpts) append_keys(entry.failed, excerpt.turn);
    }
    result_.failure = fault.problem;
    return should_continue;
  }

  void note(const WriteAccess& access, JudgeLogEntry& entry) {
    entry.time = std::max(now(), began_);
    entry.pending = result_.pending;
    judge_log_.add(access, entry);
  }

  Model& model_;
  const Settings& settings_;
  const Store& store_;
  const Config& config_;
  Diagnostics& diagnostics_;
  const Time began_ = now();
  Chunker chunker_;
  JudgeLog judge_log_;
  search::Recall recall_;
  std::optional<std::vector<std::uint64_t>> noted_;
  std::size_t most_turns_ = chunker_.most_turns();
  int faults_in_a_row_ = 0;
  LlmRun result_;
};

}  // namespace

std::unique_ptr<Model> open_model(const Settings& settings, const Store& store) {
  if (!settings.is_allowed_in(store)) {
    throw Error(fmt::format("this device has not agreed to {} {}", settings.url ? "send turns to" : "run",
                            printable_line(settings.target())),
                "if you put that in config.json yourself, run om-dream --allow-model");
  }
  return settings.url ? chat_model(settings) : command_model(settings, store);
}

std::optional<LlmRun> run_llm(Model& model, const Settings& settings, const Store& store,
                              const Config& config, const ShouldContinue& should_continue,
                              Diagnostics& diagnostics) {
  const auto lock = Lock::try_acquire(store.lock_file("model"));
  if (!lock) return std::nullopt;
  return LlmRunner(model, settings, store, config, diagnostics).run(should_continue);
}

}  // namespace om::llm
