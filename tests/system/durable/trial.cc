#include "tests/system/durable/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "common/base/util/diagnostics.h"
#include "common/setup/verify/verify.h"
#include "tests/system/durable/disk.h"
#include "tests/system/durable/sampling.h"
#include "tests/system/durable/snapshot.h"

namespace om::test {
namespace {

struct Failure {
  const char* name;
  Fault fault;
  std::optional<Loss> loss;
  bool (*applies_to)(const Step&);
};

constexpr auto kAnyStep = [](const Step&) { return true; };
constexpr Failure kFailures[] = {
    {"a power cut", Fault::kKill, Loss::kAll, kAnyStep},
    {"a power cut that spares names", Fault::kKill, Loss::kData,
     [](const Step& step) { return step.is_sync(); }},
    {"a power cut that spares some", Fault::kKill, Loss::kSome, kAnyStep},
    {"a kill", Fault::kKill, {}, kAnyStep},
    {"a kill halfway",
     Fault::kTear,
     {},
     [](const Step& step) { return step.action == shim::Action::kWrite; }},
    {"a full disk", Fault::kFull, {}, [](const Step& step) { return step.needs_room(); }},
    {"a disk that is full for a moment",
     Fault::kFullOnce,
     {},
     [](const Step& step) { return step.needs_room(); }},
};

struct Trial {
  const Failure* failure;
  std::size_t step;
};

// The list always starts with a power cut after the writer has finished.
std::vector<Trial> trials_for(const std::vector<Step>& steps) {
  constexpr std::size_t kSample = 4;
  constexpr std::size_t kNever = 1'000'000;
  std::vector<Trial> trials;
  for (std::size_t at = 0; at < steps.size(); ++at) {
    for (const Failure& failure : kFailures) {
      if (failure.applies_to(steps[at])) trials.push_back({&failure, at});
    }
  }
  if (!is_thorough()) {
    std::ranges::shuffle(trials, std::mt19937(chosen_seed()));
    trials.resize(std::min(trials.size(), kSample));
  }
  if (is_thorough()) trials.insert(trials.begin(), {{&kFailures[1], kNever}, {&kFailures[2], kNever}});
  trials.insert(trials.begin(), {&kFailures[0], kNever});
  return trials;
}

class TrialRunner {
 public:
  TrialRunner(Sandbox& box, const Scenario& scenario)
      : box_(box), scenario_(scenario), start_(read_tree(box.home())), disk_(box) {
    disk_.start_from(start_);
    if (const Attempt attempt = scenario_.write(); !attempt.succeeded)
      throw Error("undisturbed, the writer fails: " + attempt.errors);
    steps_ = disk_.steps();
    if (std::ranges::none_of(steps_, &Step::is_sync)) throw Error("the disk has seen no sync");
    expected_ = outcome();
    if (!scenario_.ignored_syncs.empty()) disk_.ignore_syncs_of(scenario_.ignored_syncs);
  }

  std::string run() {
    const std::vector<Trial> trials = trials_for(steps_);
    std::string failures;
    int left = scenario_.ignored_syncs.empty() ? 3 : 1;
    for (auto trial = trials.begin(); trial != trials.end() && left > 0; ++trial) {
      try {
        run_trial(*trial);
      } catch (const std::runtime_error& error) {
        failures += fmt::format("After {} {}: {}\n", trial->failure->name, moment_, error.what());
        --left;
      }
    }
    if (is_thorough()) fmt::print("{} steps, {} trials\n", steps_.size(), trials.size());
    return failures;
  }

 private:
  void run_trial(const Trial& trial) {
    const Failure& failure = *trial.failure;
    disk_.start_from(start_);
    disk_.fail(failure.fault, trial.step);
    const Attempt first = scenario_.write();
    const std::vector<Step> taken = disk_.steps();
    moment_ = trial.step < taken.size() ? fmt::format("at step {} ({})", trial.step, taken[trial.step].path)
                                        : "at the end";

    if (first.status != 0 && first.status != 2 && first.status != 128 + SIGKILL)
      throw Error(fmt::format("status {}: {}", first.status, first.errors));
    const bool was_full = failure.fault == Fault::kFull || failure.fault == Fault::kFullOnce;
    if (was_full && !first.succeeded && !contains(first.errors, "No space left"))
      throw Error("it does not say why it failed: " + first.errors);
    disk_.reboot();
    if (failure.loss)
      disk_.cut_power(*failure.loss, chosen_seed() * 7919 + static_cast<unsigned>(trial.step));
    check_kept(first.turn_ids);

    if (!first.succeeded) {
      const Attempt second = scenario_.rerun ? scenario_.rerun() : scenario_.write();
      if (!second.succeeded) throw Error("the rerun fails: " + second.errors);
    }
    // Checks that the second run did not rely on data that the first left unsynced.
    if (!scenario_.only_copies) disk_.cut_power(Loss::kAll);
    if (const std::string found = differences(expected_, outcome()); !found.empty()) throw Error(found);
  }

  void check_kept(const std::vector<std::string>& turn_ids) const {
    std::string kept;
    for (const auto& [name, node] : read_tree(box_.home())) {
      if (name.ends_with(".ndjson") && (contains(name, "/hippocampus/") || contains(name, "/spool/")))
        kept.append(node.bytes, 0, node.bytes.rfind('\n') + 1);
    }
    for (const std::string& id : turn_ids) {
      if (!contains(kept, fmt::format(R"("id":"{}")", id)))
        throw Error("it acknowledged and lost the turn " + id);
    }
  }

  Snapshot outcome() {
    disk_.reboot();
    if (scenario_.follow) {
      scenario_.follow();
    } else if (const Result dream = box_.run({"om-dream"}); dream.status != 0) {
      throw Error("the next dream fails: " + dream.err);
    }
    for (const verify::Flaw& flaw : verify::verify(Store(box_.store())).problems)
      throw Error(describe(flaw.problem));
    for (const auto& [name, node] : scenario_.forgotten.empty() ? Tree() : read_tree(box_.home())) {
      if (contains(to_lower(node.bytes), scenario_.forgotten))
        throw Error(name + " holds what was forgotten");
    }
    return snapshot_of(box_, began_);
  }

  Sandbox& box_;
  const Scenario& scenario_;
  Time began_ = now() - std::chrono::hours(1);
  Tree start_;
  Disk disk_;
  std::vector<Step> steps_;
  Snapshot expected_;
  std::string moment_;
};

}  // namespace

Attempt attempt_of(const Result& result) {
  Attempt attempt{.succeeded = result.status == 0, .errors = result.err, .status = result.status};
  for (const std::string_view line : split(result.out, '\n')) {
    const json::Document record(line);
    if (record.root()["kind"].str() == "turn" && record.root()["salience"] && !record.root()["action"])
      attempt.turn_ids.emplace_back(record.root()["id"].str());
  }
  return attempt;
}

std::string failures_of(Sandbox& box, const Scenario& scenario) { return TrialRunner(box, scenario).run(); }

}  // namespace om::test
