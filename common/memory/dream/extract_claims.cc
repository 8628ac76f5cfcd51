#include "common/memory/dream/extract_claims.h"

#include <algorithm>
#include <deque>
#include <future>
#include <map>
#include <set>
#include <utility>

#include "common/base/util/limits.h"
#include "common/base/util/parallel.h"
#include "common/extract/claims/extract.h"
#include "common/store/records/future_dates.h"

namespace om::memory {
namespace {

using index::Doc;
using Results = decltype(ExtractedClaims::turns);

// Each new thread compiles its own rules, which takes about as long as reading this many turns.
constexpr std::size_t kTurnsPerThread = 1000;
constexpr std::size_t kBatchBytes = 4 * kMiB;

DreamCursor cursor_at(const index::Table& table, Doc docs, std::uint64_t hidden) {
  return {table.epoch(), docs, hidden, docs == 0 ? 0 : table.entry(docs - 1).place.check};
}

// Dates the claims by ordering_time(). A "forget that" claim keeps the time that it has.
void set_times(std::vector<extract::Claim>& claims, const Turn& turn) {
  for (extract::Claim& claim : claims) {
    if (!claim.memory.created) claim.memory.created = turn.time;
    if (claim.origin != extract::Claim::Origin::kForgetRequest) claim.time = ordering_time(turn);
  }
}

// Collects turns until there are enough to divide among threads.
class Batch {
 public:
  bool is_full() const { return bytes_ >= kBatchBytes; }

  void add(Turn turn) {
    bytes_ += sizeof turn + turn.user.size() + turn.assistant.size();
    turns_.push_back(std::move(turn));
  }

  // Queues the last added turn for extraction, with the `earlier` turns before it as context.
  void enqueue(Doc doc, std::size_t earlier, bool in_role_play, const Tombstones& tombstones) {
    const Turn& turn = turns_.back();
    std::span<const Turn> context = std::span(turns_).last(earlier + 1).first(earlier);
    // Two profiles may use the same conversation id.
    if (std::ranges::count(context, turn.profile, &Turn::profile) != std::ssize(context)) context = {};
    jobs_.push_back({doc, turns_.size() - 1, tombstones.turns_since_gap(context, turn).size(),
                     in_role_play || tombstones.opened_role_play(turn)});
  }

  // Returns the next batch, which starts with the last few turns of this one as context.
  Batch next_batch() const {
    Batch next;
    next.turns_.assign(turns_.end() - std::min<std::ptrdiff_t>(std::ssize(turns_), extract::kTurnsOfContext),
                       turns_.end());
    return next;
  }

  // Extracts claims with one thread for each rulebook. The results are in queue order.
  Results extract_all(std::span<const extract::Rulebook* const> rules) const {
    Results results(jobs_.size());
    in_parallel(jobs_.size(), rules.size(), [&](std::size_t thread, std::size_t at) {
      const Job& job = jobs_[at];
      const extract::Context context{std::span(turns_).subspan(job.turn - job.earlier, job.earlier),
                                     job.in_role_play};
      results[at] = {job.doc, extract::extract(turns_[job.turn], context, *rules[thread])};
      set_times(results[at].claims, turns_[job.turn]);
    });
    return results;
  }

 private:
  struct Job {
    Doc doc;
    std::size_t turn;
    std::size_t earlier;
    bool in_role_play;
  };

  std::vector<Turn> turns_;
  std::vector<Job> jobs_;
  std::size_t bytes_ = 0;
};

class Reader {
 public:
  Reader(const index::TurnIndex& turns, const extract::Rulebook& rules, ExtractedClaims& extracted)
      : turns_(turns), table_(turns.table()), rules_(rules), extracted_(extracted), done_(table_.size()) {
    const std::size_t threads = threads_for(table_.size() - extracted.from.docs, kTurnsPerThread);
    while (threads_rules_.size() < threads)
      threads_rules_.push_back(threads == 1 ? &rules : &copied_rules_.emplace_back(rules.own_files()));
  }

  void read() {
    if (extracted_.from != DreamCursor{}) find_gaps();
    for (Doc doc = extracted_.from.docs; doc < table_.size(); ++doc) {
      if (table_.is_hidden(doc) || done_[doc]) continue;
      if (Turn turn = turns_.load(doc); turn.conversation.empty()) {
        batch_.add(std::move(turn));
        enqueue(doc, 0, false);
      } else {
        read_conversation(turn.conversation);
      }
    }
    while (!gaps_.empty()) read_conversation(std::string(gaps_.begin()->first));
    dispatch_batch();
    collect_results();
  }

 private:
  bool is_new(Doc doc) const { return doc >= extracted_.from.docs; }

  // Finds where turns were replaced or forgotten since the last dream.
  void find_gaps() {
    // Keyed by the index's thread number, because an erased turn no longer has a conversation id.
    std::map<std::uint32_t, std::set<Time>> erased;
    for (const Doc doc : table_.hidden_in_order().subspan(extracted_.from.hidden)) {
      if (!is_new(doc)) extracted_.turns.push_back({doc, {}});
      if (table_.stats(doc).thread == 0) continue;
      if (table_.is_erased(doc)) {
        erased[table_.stats(doc).thread].insert(table_.time(doc));
      } else if (!is_new(doc)) {
        gaps_[turns_.load(doc).conversation].insert(table_.time(doc));
      }
    }
    std::vector<bool> seen(table_.size());
    for (Doc doc = 0; doc < table_.size() && !erased.empty(); ++doc) {
      const auto times = erased.find(table_.stats(doc).thread);
      if (times == erased.end() || seen[doc] || table_.is_hidden(doc)) continue;
      const std::string conversation = turns_.load(doc).conversation;
      gaps_[conversation].insert(times->second.begin(), times->second.end());
      for (const Doc other : table_.visible_with(index::conversation_term(conversation))) seen[other] = true;
    }
  }

  void enqueue(Doc doc, std::size_t earlier, bool in_role_play) {
    batch_.enqueue(doc, earlier, in_role_play, turns_.tombstones());
    if (batch_.is_full()) dispatch_batch();
  }

  // Other threads, if there are any, process this batch while the current thread loads the next.
  void dispatch_batch() {
    collect_results();
    const auto policy =
        copied_rules_.empty() ? std::launch::deferred : std::launch::async | std::launch::deferred;
    results_ = std::async(policy, [this, full = std::exchange(batch_, batch_.next_batch())] {
      return full.extract_all(threads_rules_);
    });
  }

  void collect_results() {
    if (!results_.valid()) return;
    for (auto& [doc, claims] : results_.get()) {
      if (is_new(doc)) ++extracted_.turns_read;
      if (!claims.empty() || !is_new(doc)) extracted_.turns.push_back({doc, std::move(claims)});
    }
  }

  // Marks the turns that are new, or that closely follow a new or removed turn. A change to the first turn
  // marks them all.
  std::vector<bool> to_read(const std::vector<Doc>& docs, const std::set<Time>& gaps) const {
    std::vector<bool> wanted(docs.size());
    std::size_t until = 0;
    for (std::size_t at = 0; at < docs.size(); ++at) {
      const auto gap = gaps.lower_bound(at == 0 ? Time::min() : table_.time(docs[at - 1]));
      if (is_new(docs[at]) || (gap != gaps.end() && *gap <= table_.time(docs[at]))) {
        until = std::max(until, at == 0 ? docs.size() : at + 1 + extract::kTurnsOfContext);
      }
      wanted[at] = at < until;
    }
    return wanted;
  }

  void read_conversation(const std::string& conversation) {
    const std::vector<Doc> docs = turns_.conversation(conversation);
    const std::vector<bool> wanted = to_read(docs, gaps_[conversation]);
    gaps_.erase(conversation);
    if (docs.empty()) return;

    const bool role_play = docs.size() > 1 && extract::opens_role_play(turns_.load(docs.front()), rules_);
    std::size_t next = 0;  // The first turn that is not in the batch yet.
    for (std::size_t at = 0; at < docs.size(); ++at) {
      done_[docs[at]] = true;
      if (!wanted[at]) continue;
      const std::size_t earlier = std::min(at, extract::kTurnsOfContext);
      for (next = std::max(next, at - earlier); next <= at; ++next) batch_.add(turns_.load(docs[next]));
      enqueue(docs[at], earlier, role_play);
    }
  }

  const index::TurnIndex& turns_;
  const index::Table& table_;
  const extract::Rulebook& rules_;
  ExtractedClaims& extracted_;
  Batch batch_;
  std::vector<bool> done_;
  // For each conversation, the times at which a processed turn was replaced or forgotten.
  std::map<std::string, std::set<Time>> gaps_;
  std::deque<extract::Rulebook> copied_rules_;
  std::vector<const extract::Rulebook*> threads_rules_;
  std::future<Results> results_;  // Declared last, because its destructor waits for the threads.
};

}  // namespace

ExtractedClaims extract_claims(const index::TurnIndex& turns, DreamCursor from,
                               const extract::Rulebook& rules) {
  const index::Table& table = turns.table();
  const std::uint64_t hidden = table.hidden_in_order().size();
  const bool fits =
      from.docs <= table.size() && from.hidden <= hidden && from == cursor_at(table, from.docs, from.hidden);
  ExtractedClaims extracted{.from = fits ? from : DreamCursor{},
                            .to = cursor_at(table, table.size(), hidden)};
  Reader(turns, rules, extracted).read();
  return extracted;
}

}  // namespace om::memory
