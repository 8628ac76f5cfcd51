#include "common/memory/dream/embedding_pass.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/memory/cortex/claim_index.h"
#include "common/memory/dream/dream.h"
#include "common/memory/dream/similar_pairs.h"
#include "common/search/query/recall.h"
#include "common/store/files/record_files.h"
#include "common/store/records/assistant_written.h"

namespace om::memory {
namespace {

constexpr double kDreamSeconds = 60;
constexpr std::chrono::milliseconds kTimeOnTerminal{2000};
// Each of these is compared with all other memories.
constexpr index::Doc kMostComparedAtOnce = 20'000;

// Returns the edit that supersedes one memory of the pair. Returns nothing if the user should decide: they
// wrote or edited the memory that would be superseded, or have already undone this edit.
std::optional<Edit> ending_for(const Pair& pair, ClaimIndex& claims) {
  if (!pair.sure || (pair.opposed && last_stated(pair.older) == last_stated(pair.newer))) return std::nullopt;
  const bool older_stays = !pair.opposed && (is_users_own(pair.older) ||
                                             (is_by_assistant(pair.newer) && !is_by_assistant(pair.older)));
  const Memory& stays = older_stays ? pair.older : pair.newer;
  const Memory& goes = older_stays ? pair.newer : pair.older;
  // Use only stored times, so that two devices write the same line.
  const Time time =
      std::max(last_stated(stays), goes.updated.value_or(Time()) + std::chrono::milliseconds(1));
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

// Saves how many memories have been compared. The count resets when the index or the rules change.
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

EmbeddingPass::EmbeddingPass(Store store, const Config& config, Diagnostics& diagnostics)
    : store_(std::move(store)), config_(&config), diagnostics_(&diagnostics) {
  try {
    const auto choice = embedding::configured_choice(config);
    if (!choice) return;
    seconds_ = std::clamp(config.number("embeddings.dream_seconds").value_or(kDreamSeconds), 0.0, 86400.0);
    has_filler_ = embedding::fills_in_background(config);
    vector_writer_.emplace(store_, config, *choice, diagnostics);
  } catch (const Error& error) {
    diagnostics.warning(error.problem());
  }
}

vectors::FillOptions EmbeddingPass::background_limits() const {
  return {.time = std::chrono::milliseconds(std::llround(1000 * seconds_)),
          .may_use_network = true,
          .waits = has_filler_};
}

vectors::FillOptions EmbeddingPass::terminal_limits() const {
  if (!has_filler_) return background_limits();
  return {.time = std::min(background_limits().time, kTimeOnTerminal), .may_use_network = true};
}

std::vector<Change> EmbeddingPass::run(const vectors::FillOptions& limits) {
  if (!vector_writer_) return {};
  has_backlog_ = leaves_work(fill(limits));
  if (!journal_certain_pairs()) return {};
  DreamReport report = dream(store_, *config_, {}, *diagnostics_);
  fill({});  // Restore the vectors of memories whose files were rewritten.
  return std::move(report.changes);
}

vectors::FillResult EmbeddingPass::fill(const vectors::FillOptions& limits) {
  try {
    return vector_writer_->fill(limits);
  } catch (const Error& error) {
    Problem problem = error.problem();
    problem.cause += "; new records are found by their words alone";
    diagnostics_->warning(problem);
    return vectors::FillResult::kIdle;
  }
}

bool EmbeddingPass::journal_certain_pairs() {
  const extract::Rulebook rules = extract::Rulebook::of(store_);
  const Lock dream_lock = Lock::acquire(store_.lock_file("dream"));
  return search::Recall(store_, *config_, *diagnostics_).read([&](const search::SearchContext& context) {
    const index::Table& table = context.memories.table();
    const Compared compared(store_, table, rules);
    const auto cached =
        context.vector_search.cached_vectors(vectors::Documents(context.memories, context.excluded));
    if (compared.docs() == table.size() || !cached || !cached->gaps().empty()) return false;
    const index::Doc from =
        std::max(compared.docs(), table.size() - std::min(table.size(), kMostComparedAtOnce));
    const std::vector<Pair> pairs = similar_pairs(context, from, rules);

    const WriteAccess access(store_);
    ClaimIndex claims(store_, nullptr, rules, false);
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
