#include "common/memory/dream/findings.h"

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
using Answers = decltype(Findings::turns);

// A new thread must compile the rules that it meets, which takes as long as reading this many turns.
constexpr std::size_t kTurnsPerThread = 1000;
constexpr std::size_t kBatchBytes = 4 * kMiB;

Bookmark bookmark_at(const index::Table& table, Doc docs, std::uint64_t hidden) {
  return {table.epoch(), docs, hidden, docs == 0 ? 0 : table.entry(docs - 1).place.check};
}

// "Forget that" counts from its arrival, whatever its date.
void weigh(std::vector<extract::Claim>& claims, const Turn& turn) {
  for (extract::Claim& claim : claims) {
    if (!claim.memory.created) claim.memory.created = turn.time;
    if (claim.origin != extract::Claim::Origin::kForgetting) claim.time = ordering_time(turn);
  }
}

// Turns wait here until there are enough to share out among threads.
class Batch {
 public:
  bool is_full() const { return bytes_ >= kBatchBytes; }

  void hold(Turn turn) {
    bytes_ += sizeof turn + turn.user.size() + turn.assistant.size();
    turns_.push_back(std::move(turn));
  }

  // Asks for the claims of the turn that was held last. The `earlier` ones before it are its context.
  void ask(Doc doc, std::size_t earlier, bool in_role_play, const Tombstones& gone) {
    const Turn& turn = turns_.back();
    std::span<const Turn> context = std::span(turns_).last(earlier + 1).first(earlier);
    // Two profiles may use one name for their conversations.
    if (std::ranges::count(context, turn.profile, &Turn::profile) != std::ssize(context)) context = {};
    questions_.push_back({doc, turns_.size() - 1, gone.turns_since_gap(context, turn).size(),
                          in_role_play || gone.opened_role_play(turn)});
  }

  // Starts with the last few turns of this one, as its context.
  Batch successor() const {
    Batch next;
    next.turns_.assign(turns_.end() - std::min<std::ptrdiff_t>(std::ssize(turns_), extract::kTurnsOfContext),
                       turns_.end());
    return next;
  }

  // In the order of asking, on a thread for each rulebook.
  Answers answer(std::span<const extract::Rulebook* const> rules) const {
    Answers answers(questions_.size());
    in_parallel(questions_.size(), rules.size(), [&](std::size_t thread, std::size_t at) {
      const Question& asked = questions_[at];
      const extract::Context context{std::span(turns_).subspan(asked.turn - asked.earlier, asked.earlier),
                                     asked.in_role_play};
      answers[at] = {asked.doc, extract::extract(turns_[asked.turn], context, *rules[thread])};
      weigh(answers[at].claims, turns_[asked.turn]);
    });
    return answers;
  }

 private:
  struct Question {
    Doc doc;
    std::size_t turn;
    std::size_t earlier;
    bool in_role_play;
  };

  std::vector<Turn> turns_;
  std::vector<Question> questions_;
  std::size_t bytes_ = 0;
};

class Reader {
 public:
  Reader(const index::TurnIndex& turns, const extract::Rulebook& rules, Findings& findings)
      : turns_(turns), table_(turns.table()), rules_(rules), findings_(findings), done_(table_.size()) {
    const std::size_t threads = threads_for(table_.size() - findings.from.docs, kTurnsPerThread);
    while (threads_rules_.size() < threads)
      threads_rules_.push_back(threads == 1 ? &rules : &copied_rules_.emplace_back(rules.own_files()));
  }

  void read() {
    if (findings_.from != Bookmark{}) find_gaps();
    for (Doc doc = findings_.from.docs; doc < table_.size(); ++doc) {
      if (table_.is_hidden(doc) || done_[doc]) continue;
      if (Turn turn = turns_.load(doc); turn.conversation.empty()) {
        batch_.hold(std::move(turn));
        ask(doc, 0, false);
      } else {
        read_conversation(turn.conversation);
      }
    }
    while (!gaps_.empty()) read_conversation(std::string(gaps_.begin()->first));
    hand_over();
    note_answers();
  }

 private:
  bool is_new(Doc doc) const { return doc >= findings_.from.docs; }

  // Where turns were replaced or forgotten since the last dream.
  void find_gaps() {
    std::map<std::uint32_t, std::set<Time>>
        erased;  // By thread, which is all that is left of their conversations.
    for (const Doc doc : table_.hidden_in_order().subspan(findings_.from.hidden)) {
      if (!is_new(doc)) findings_.turns.push_back({doc, {}});
      if (table_.brief(doc).thread == 0) continue;
      if (table_.is_erased(doc)) {
        erased[table_.brief(doc).thread].insert(table_.time(doc));
      } else if (!is_new(doc)) {
        gaps_[turns_.load(doc).conversation].insert(table_.time(doc));
      }
    }
    std::vector<bool> seen(table_.size());
    for (Doc doc = 0; doc < table_.size() && !erased.empty(); ++doc) {
      const auto times = erased.find(table_.brief(doc).thread);
      if (times == erased.end() || seen[doc] || table_.is_hidden(doc)) continue;
      const std::string conversation = turns_.load(doc).conversation;
      gaps_[conversation].insert(times->second.begin(), times->second.end());
      for (const Doc other : table_.visible_with(index::conversation_term(conversation))) seen[other] = true;
    }
  }

  void ask(Doc doc, std::size_t earlier, bool in_role_play) {
    batch_.ask(doc, earlier, in_role_play, turns_.tombstones());
    if (batch_.is_full()) hand_over();
  }

  // Other threads, if there are any, answer one batch while this one loads the next.
  void hand_over() {
    note_answers();
    const auto policy =
        copied_rules_.empty() ? std::launch::deferred : std::launch::async | std::launch::deferred;
    answers_ = std::async(policy, [this, full = std::exchange(batch_, batch_.successor())] {
      return full.answer(threads_rules_);
    });
  }

  void note_answers() {
    if (!answers_.valid()) return;
    for (auto& [doc, claims] : answers_.get()) {
      if (is_new(doc)) ++findings_.turns_read;
      if (!claims.empty() || !is_new(doc)) findings_.turns.push_back({doc, std::move(claims)});
    }
  }

  // Which turns are new, or follow closely on one that is new or gone. All follow on the first.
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
    std::size_t next = 0;  // The first that the batch does not hold.
    for (std::size_t at = 0; at < docs.size(); ++at) {
      done_[docs[at]] = true;
      if (!wanted[at]) continue;
      const std::size_t earlier = std::min(at, extract::kTurnsOfContext);
      for (next = std::max(next, at - earlier); next <= at; ++next) batch_.hold(turns_.load(docs[next]));
      ask(docs[at], earlier, role_play);
    }
  }

  const index::TurnIndex& turns_;
  const index::Table& table_;
  const extract::Rulebook& rules_;
  Findings& findings_;
  Batch batch_;
  std::vector<bool> done_;
  std::map<std::string, std::set<Time>> gaps_;  // By conversation: where a dreamt turn was replaced.
  std::deque<extract::Rulebook> copied_rules_;
  std::vector<const extract::Rulebook*> threads_rules_;
  std::future<Answers> answers_;  // Last, since it waits for the threads as it dies.
};

}  // namespace

Findings find_claims(const index::TurnIndex& turns, Bookmark from, const extract::Rulebook& rules) {
  const index::Table& table = turns.table();
  const std::uint64_t hidden = table.hidden_in_order().size();
  const bool fits = from.docs <= table.size() && from.hidden <= hidden &&
                    from == bookmark_at(table, from.docs, from.hidden);
  Findings findings{.from = fits ? from : Bookmark{}, .to = bookmark_at(table, table.size(), hidden)};
  Reader(turns, rules, findings).read();
  return findings;
}

}  // namespace om::memory
