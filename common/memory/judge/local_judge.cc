#include "common/memory/judge/local_judge.h"

#include <algorithm>
#include <optional>

#include "common/base/util/parallel.h"
#include "common/memory/cortex/cortex_writer.h"
#include "common/memory/judge/decision.h"
#include "common/memory/judge/install.h"
#include "common/memory/llm/backlog.h"
#include "common/search/query/recall.h"

namespace om::judge {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kTurnsPerBatch = 500;
constexpr std::size_t kSentencesPerThread = 20;

struct Case {
  Turn turn;
  std::vector<Judged> sentences;
};

Error unusable_model(const Path& path, std::string cause) {
  return Error({.file = path, .cause = std::move(cause), .remedy = "run om-init --judge local"});
}

class LocalJudge {
 public:
  LocalJudge(File model, const Store& store, const Config& config, Diagnostics& diagnostics)
      : model_(std::move(model)),
        store_(store),
        config_(config),
        diagnostics_(diagnostics),
        rules_(extract::Rulebook::of(store)),
        redactor_(config),
        judge_log_(store, kBaseModel),
        recall_(store, config, diagnostics) {}

  LocalRun run(const std::function<bool(const LocalRun&)>& should_continue) && {
    for (std::vector<Case> cases = next_cases(); !cases.empty() && should_continue(result_);
         cases = next_cases()) {
      const Clock::time_point start = Clock::now();
      form_opinions(cases);
      if (!record(cases, Clock::now() - start)) break;
    }
    return std::move(result_);
  }

 private:
  std::vector<index::Doc> newest_pending(const index::Table& turns) {
    std::vector<bool> closed = skipped_turns(turns, judge_log_, config_);
    for (const std::uint64_t key : judge_log_.read_locally()) {
      for (const index::Doc doc : turns.find(key)) closed[doc] = true;
    }
    std::vector<index::Doc> docs;
    for (index::Doc doc = memory::processed_turn_count(store_, turns); doc-- > 0;) {
      if (!closed[doc]) docs.push_back(doc);
    }
    result_.pending = docs.size();
    std::ranges::stable_sort(docs, std::greater(), [&](index::Doc doc) { return turns.time(doc); });
    docs.resize(std::min(docs.size(), kTurnsPerBatch));
    return docs;
  }

  // Reads the backlog again each time, because turns may be added or forgotten between batches.
  std::vector<Case> next_cases() {
    return recall_.read([this](const search::SearchContext& context) {
      tombstones_ = context.turns.tombstones().fingerprint();
      std::vector<Case> cases;
      for (const index::Doc doc : newest_pending(context.turns.table())) {
        Case& added = cases.emplace_back(Case{context.turns.load(doc)});
        Turn& turn = added.turn;
        turn.assistant.clear();
        redactor_.redact(turn.user);  // Patterns may have been added since the turn was stored.
        std::vector<extract::Candidate> candidates = extract::candidates_of(turn, rules_);
        if (candidates.empty() || turn.unattended ||
            llm::says_nothing_about_user(turn, context.turns, rules_))
          continue;
        for (extract::Candidate& candidate : candidates) added.sentences.push_back({std::move(candidate)});
      }
      return cases;
    });
  }

  void form_opinions(std::vector<Case>& cases) {
    std::vector<Input> inputs;
    for (const Case& each : cases) {
      const bool is_coding = !each.sentences.empty() && extract::is_coding_turn(each.turn, rules_);
      for (const Judged& sentence : each.sentences) inputs.push_back(input_of(sentence.candidate, is_coding));
    }
    try {
      if (!classifier_) classifier_.emplace(model_);
      const std::vector<Opinion> opinions =
          (*classifier_)(inputs, threads_for(inputs.size(), kSentencesPerThread));
      auto next = opinions.begin();
      for (Case& each : cases) {
        for (Judged& sentence : each.sentences) sentence.opinion = *next++;
      }
    } catch (const index::Unusable&) {
      throw unusable_model(model_.path(), "the local judge's model is damaged");
    }
  }

  // Returns false if the tombstones or rules have changed, in which case a dream must run first.
  bool record(const std::vector<Case>& cases, Clock::duration time) {
    const WriteAccess access(store_);
    if (Tombstones(store_).fingerprint() != tombstones_) return false;
    llm::JudgeLogEntry entry{.time = now(), .model = kBaseModel};
    const auto changes =
        memory::record_judgement(access, rules_, diagnostics_, [&](memory::CortexWriter& known) {
          memory::Judgement judgement(Judge::kLocal, kBaseModel);
          for (const Case& each : cases) decide(each.turn, each.sentences, known.claims(), rules_, judgement);
          entry.proposed = entry.kept = judgement.proposals().size();
          entry.rulings = judgement.verdicts().size();
          return judgement;
        });
    if (!changes) return false;
    result_.changes.insert(result_.changes.end(), changes->begin(), changes->end());
    result_.turns_read += cases.size();
    entry.pending = result_.pending -= cases.size();
    entry.usage.milliseconds = static_cast<std::uint64_t>(time / std::chrono::milliseconds(1));
    for (const Case& each : cases)
      std::ranges::copy(llm::judge_log_keys(each.turn), std::back_inserter(entry.read));
    judge_log_.add_local(access, entry);
    return true;
  }

  File model_;
  const Store& store_;
  const Config& config_;
  Diagnostics& diagnostics_;
  extract::Rulebook rules_;
  Redactor redactor_;
  llm::JudgeLog judge_log_;
  search::Recall recall_;
  std::optional<Classifier> classifier_;
  std::uint64_t tombstones_ = 0;  // The tombstones' fingerprint when the batch was read.
  LocalRun result_;
};

}  // namespace

std::optional<LocalRun> run_local_judge(const Store& store, const Config& config,
                                        const std::function<bool(const LocalRun&)>& should_continue,
                                        Diagnostics& diagnostics) {
  auto model = File::open_if_exists(installed_path(store));
  if (!model) throw unusable_model(installed_path(store), "the local judge's model is not on this device");
  const auto lock = Lock::try_acquire(store.lock_file("model"));
  if (!lock) return std::nullopt;
  return LocalJudge(std::move(*model), store, config, diagnostics).run(should_continue);
}

}  // namespace om::judge
