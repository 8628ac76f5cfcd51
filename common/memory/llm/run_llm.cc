#include "common/memory/llm/run_llm.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/base/util/utf8.h"
#include "common/memory/cortex/bookmark.h"
#include "common/memory/llm/vetting.h"
#include "common/search/query/recall.h"

namespace om::llm {
namespace {

using Clock = std::chrono::steady_clock;

// Enough to halve the largest chunk down to the turn that is to blame.
constexpr int kMostFaultsInARow = 8;
// After this many failures a turn is tried once a day.
constexpr int kPromptTries = 3;

void append_keys(std::vector<std::uint64_t>& keys, const Turn& turn) {
  for (const std::uint64_t key : ledger_keys(turn)) keys.push_back(key);
}

class Consultant {
 public:
  Consultant(Model& model, const Settings& settings, const Store& store, const Config& config,
             Diagnostics& diagnostics)
      : model_(model),
        settings_(settings),
        store_(store),
        config_(config),
        diagnostics_(diagnostics),
        chunker_(store, config, settings),
        ledger_(store, settings.name),
        recall_(store, config, diagnostics) {}

  Consultation run(const GoesOn& goes_on) {
    for (Step step = next_step(); !step.is_empty() && goes_on(result_); step = next_step()) {
      if (!take(step)) break;
    }
    return std::move(result_);
  }

 private:
  struct Step {
    Question question;
    std::vector<Turn> wordless;
    std::uint64_t tombstones = 0;

    bool is_empty() const { return question.excerpts.empty() && wordless.empty(); }
  };

  // Anew each time: while the model thinks, turns come and are forgotten.
  Step next_step() {
    return recall_.read([this](const search::SearchContext& context) {
      memory::Claims claims(store_, nullptr, chunker_.rules(), false);
      if (!noted_) noted_ = turns_with_notes(claims);
      std::vector<Pending> pending = pending_turns(context.turns, ledger_, settings_, config_, *noted_);
      result_.pending = pending.size();
      // The rules go first, so that the model is shown what they have found.
      const index::Doc dreamt = memory::turns_dreamt(store_, context.turns.table());
      std::erase_if(pending,
                    [&](const Pending& turn) { return turn.doc >= dreamt || is_resting(turn.failures); });

      Chunk chunk = chunker_.next(context.turns, claims, pending, most_turns_);
      Step step{
          {std::move(chunk.excerpts)}, std::move(chunk.wordless), context.turns.tombstones().fingerprint()};
      if (!step.question.excerpts.empty()) {
        step.question.memories =
            related_memories(step.question.excerpts, context, chunker_.redactor(), settings_);
      }
      return step;
    });
  }

  bool is_resting(const Ledger::Failures& failures) const {
    return failures.last >= began_ ||
           (failures.count >= kPromptTries && began_ - failures.last < std::chrono::days(1));
  }

  // Returns whether to go on.
  bool take(const Step& step) {
    Entry entry{.model = settings_.name};
    for (const Turn& turn : step.wordless) append_keys(entry.read, turn);
    result_.pending -= step.wordless.size();
    if (step.question.excerpts.empty()) {
      note(WriteAccess(store_), entry);
      return true;
    }

    const Prompt prompt = step.question.prompt(settings_);
    if (ledger_.today().tokens() + prompt.tokens() + settings_.reply_tokens() > settings_.daily_tokens) {
      if (step.question.excerpts.size() > 1) {
        result_.pending += step.wordless.size();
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
    // A list that is full may have left some turns out.
    if (reply.proposals.size() == settings_.most_proposals() && step.question.excerpts.size() > 1)
      answer.fault = cut_short();

    const WriteAccess access(store_);
    const bool goes_on = answer.fault ? fail(step, *answer.fault, entry) : keep(access, step, reply, entry);
    note(access, entry);
    return goes_on;
  }

  bool keep(const WriteAccess& access, const Step& step, const Reply& reply, Entry& entry) {
    entry.proposed = reply.proposals.size();
    // The answer may repeat a turn or a memory that has been forgotten since it was asked for.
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

  bool journal(const WriteAccess& access, const Question& question, const Reply& reply, Entry& entry) {
    const auto changes =
        memory::record_judgement(access, chunker_.rules(), diagnostics_, [&](memory::CortexWriter& known) {
          memory::Judgement judgement = vet(reply, question, settings_.name, chunker_, known);
          entry.kept = judgement.proposals().size();
          entry.rulings = judgement.verdicts().size();
          return judgement;
        });
    if (changes) result_.changes.insert(result_.changes.end(), changes->begin(), changes->end());
    return changes.has_value();
  }

  bool fail(const Step& step, const Fault& fault, Entry& entry) {
    const std::vector<Excerpt>& excerpts = step.question.excerpts;
    entry.outcome = fault.name;
    const bool goes_on = fault.blame == Fault::Blame::kTurns && ++faults_in_a_row_ < kMostFaultsInARow;
    most_turns_ = std::max<std::size_t>(excerpts.size() / 2, 1);
    if (goes_on && excerpts.size() > 1) return true;
    if (fault.blame != Fault::Blame::kService) {
      for (const Excerpt& excerpt : excerpts) append_keys(entry.failed, excerpt.turn);
    }
    result_.failure = fault.problem;
    return goes_on;
  }

  void note(const WriteAccess& access, Entry& entry) {
    entry.time = std::max(now(), began_);
    entry.pending = result_.pending;
    ledger_.add(access, entry);
  }

  Model& model_;
  const Settings& settings_;
  const Store& store_;
  const Config& config_;
  Diagnostics& diagnostics_;
  const Time began_ = now();
  Chunker chunker_;
  Ledger ledger_;
  search::Recall recall_;
  std::optional<std::vector<std::uint64_t>> noted_;
  std::size_t most_turns_ = chunker_.most_turns();
  int faults_in_a_row_ = 0;
  Consultation result_;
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

std::optional<Consultation> consult(Model& model, const Settings& settings, const Store& store,
                                    const Config& config, const GoesOn& goes_on, Diagnostics& diagnostics) {
  const auto only_one = Lock::try_acquire(store.lock_file("model"));
  if (!only_one) return std::nullopt;
  return Consultant(model, settings, store, config, diagnostics).run(goes_on);
}

}  // namespace om::llm
