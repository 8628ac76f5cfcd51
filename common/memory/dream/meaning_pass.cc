#include "common/memory/dream/meaning_pass.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/memory/cortex/claim_index.h"
#include "common/memory/dream/dream.h"
#include "common/memory/dream/pairs.h"
#include "common/search/query/recall.h"
#include "common/store/files/record_files.h"
#include "common/store/records/assistant_written.h"

namespace om::memory {
namespace {

constexpr double kDreamSeconds = 60;
// Each is compared with all the others.
constexpr index::Doc kMostComparedAtOnce = 20'000;

// Nothing if it is for the user to decide: they have had a hand in the memory that would go, or have undone
// this very ending.
std::optional<Edit> ending_for(const Pair& pair, Claims& claims) {
  if (!pair.sure || (pair.opposed && said(pair.older) == said(pair.newer))) return std::nullopt;
  const bool older_stays = !pair.opposed && (is_users_own(pair.older) ||
                                             (is_by_assistant(pair.newer) && !is_by_assistant(pair.older)));
  const Memory& stays = older_stays ? pair.older : pair.newer;
  const Memory& goes = older_stays ? pair.newer : pair.older;
  // From the truth alone, so that two devices write the same line.
  const Time time = std::max(said(stays), goes.updated.value_or(Time()) + std::chrono::milliseconds(1));
  const auto keeps_it = [&](const Edit& edit) { return edit.superseded_by.empty() || edit.time >= time; };
  const auto restores = [](const Edit& edit) { return edit.status.has_value(); };
  if (is_users_own(goes) || std::ranges::any_of(claims.edits_of(goes.id), keeps_it) ||
      std::ranges::any_of(claims.edits_of(stays.id), restores)) {
    return std::nullopt;
  }
  return Edit{.memory = goes.id,
              .time = time,
              .by = Author::kModel,
              .superseded_by = stays.id,
              .created = goes.created};
}

// How many of the memories have been compared, in this index and by these rules.
class Compared {
 public:
  Compared(const Store& store, const index::Table& table, const extract::Rulebook& rules)
      : path_(vectors::folder_of(store) / "compared"),
        lead_(to_hex(table.epoch() + rules.fingerprint()) + ' ') {
    const std::string saved = read_file_if_exists(path_).value_or("");
    if (std::string_view rest = saved; consume(rest, lead_))
      docs_ = parse_integer<index::Doc>(rest).value_or(0);
  }

  index::Doc docs() const { return docs_; }
  void save(index::Doc docs) const { replace_file(path_, lead_ + std::to_string(docs), Durability::kCache); }

 private:
  Path path_;
  std::string lead_;
  index::Doc docs_ = 0;
};

}  // namespace

MeaningPass::MeaningPass(Store store, const Config& config, Diagnostics& diagnostics)
    : store_(std::move(store)), config_(&config), diagnostics_(&diagnostics) {
  try {
    const auto choice = embedding::configured_choice(config);
    if (!choice) return;
    seconds_ = std::clamp(config.number("embeddings.dream_seconds").value_or(kDreamSeconds), 0.0, 86400.0);
    vector_writer_.emplace(store_, config, *choice, diagnostics);
  } catch (const Error& error) {
    diagnostics.warning(error.problem());
  }
}

vectors::Pace MeaningPass::leisurely() const {
  return {.time = std::chrono::milliseconds(std::llround(1000 * seconds_)), .may_use_network = true};
}

std::vector<Change> MeaningPass::run(const vectors::Pace& pace) {
  if (!vector_writer_) return {};
  fill(pace);
  if (!journal_sure_pairs()) return {};
  DreamReport report = dream(store_, *config_, {}, *diagnostics_);
  fill({});  // A memory whose file is rewritten gets its vector back.
  return std::move(report.changes);
}

void MeaningPass::fill(const vectors::Pace& pace) {
  try {
    vector_writer_->fill(pace);
  } catch (const Error& error) {
    Problem problem = error.problem();
    problem.cause += "; what is new is found by its words alone";
    diagnostics_->warning(problem);
  }
}

bool MeaningPass::journal_sure_pairs() {
  const extract::Rulebook rules = extract::Rulebook::of(store_);
  const Lock only_dream = Lock::acquire(store_.lock_file("dream"));
  return search::Recall(store_, *config_, *diagnostics_).read([&](const search::SearchContext& shelves) {
    const index::Table& table = shelves.memories.table();
    const Compared compared(store_, table, rules);
    const auto shelf = shelves.meanings.shelf(vectors::Documents(shelves.memories, shelves.excluded));
    if (compared.docs() == table.size() || !shelf || !shelf->gaps().empty()) return false;
    const index::Doc from =
        std::max(compared.docs(), table.size() - std::min(table.size(), kMostComparedAtOnce));
    const std::vector<Pair> pairs = close_pairs(shelves, from, rules);

    const WriteAccess access(store_);
    Claims claims(store_, nullptr, rules, false);
    claims.read_journal(*diagnostics_);
    std::string lines;
    std::set<std::string> ended;
    for (const Pair& pair : pairs) {
      const auto edit = ending_for(pair, claims);
      if (edit && !claims.tombstones().covers(*edit) && ended.insert(edit->memory).second)
        lines += to_json(*edit) + '\n';
    }
    if (!lines.empty()) append_to_journal(access, lines);
    compared.save(table.size());
    return !lines.empty();
  });
}

}  // namespace om::memory
