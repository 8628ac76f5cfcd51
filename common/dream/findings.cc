#include "common/dream/findings.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "common/base/limits.h"
#include "common/base/parallel.h"
#include "common/extract/extract.h"

namespace om {
namespace {

using index::Doc;

// A new thread must compile the rules that it meets, which takes as long as reading this many turns.
constexpr std::size_t kTurnsPerThread = 1000;
constexpr std::size_t kBatchBytes = 8 * kMiB;

Bookmark bookmark_at(const index::Table& table, Doc docs, std::uint64_t hidden) {
  return {table.epoch(), docs, hidden, docs == 0 ? 0 : table.entry(docs - 1).place.check};
}

// Turns wait here until there are enough to share out among threads.
class Batch {
 public:
  Batch(const Rulebook& rules, const Tombstones& gone, std::size_t threads) : rules_(rules), gone_(gone) {
    while (other_rules_.size() + 1 < threads) other_rules_.emplace_back(rules.own_files());
  }

  bool is_full() const { return bytes_ >= kBatchBytes; }

  void hold(Turn turn) {
    bytes_ += sizeof turn + turn.user.size() + turn.assistant.size();
    turns_.push_back(std::move(turn));
  }

  // Asks for the claims of the turn that was held last. The `earlier` ones before it are its context.
  void ask(Doc doc, std::size_t earlier, bool in_role_play) {
    const Turn& turn = turns_.back();
    std::span<const Turn> context = std::span(turns_).last(earlier + 1).first(earlier);
    // Two profiles may use one name for their conversations.
    if (std::ranges::count(context, turn.profile, &Turn::profile) != std::ssize(context)) context = {};
    questions_.push_back({doc, turns_.size() - 1, gone_.unbroken(context, turn).size(),
                          in_role_play || gone_.opened_role_play(turn)});
  }

  // Calls `take(doc, claims)` in the order of asking. Only the last few turns stay, as the next ones'
  // context.
  template <typename Take>
  void answer(Take take) {
    in_parallel(questions_.size(), other_rules_.size() + 1, [this](std::size_t thread, std::size_t at) {
      Question& asked = questions_[at];
      const Context context{std::span(turns_).subspan(asked.turn - asked.earlier, asked.earlier),
                            asked.in_role_play};
      asked.claims = extract(turns_[asked.turn], context, thread == 0 ? rules_ : other_rules_[thread - 1]);
    });
    for (Question& asked : questions_) take(asked.doc, std::move(asked.claims));
    questions_.clear();
    turns_.erase(turns_.begin(),
                 turns_.end() - std::min<std::ptrdiff_t>(std::ssize(turns_), kTurnsOfContext));
    bytes_ = 0;
  }

 private:
  struct Question {
    Doc doc;
    std::size_t turn;
    std::size_t earlier;
    bool in_role_play;
    std::vector<Claim> claims;
  };

  const Rulebook& rules_;
  const Tombstones& gone_;
  std::deque<Rulebook> other_rules_;
  std::vector<Turn> turns_;
  std::vector<Question> questions_;
  std::size_t bytes_ = 0;
};

class Reader {
 public:
  Reader(const index::TurnIndex& turns, const Rulebook& rules, Findings& findings)
      : turns_(turns),
        table_(turns.table()),
        rules_(rules),
        findings_(findings),
        batch_(rules, turns.tombstones(), threads_for(table_.size() - findings.from.docs, kTurnsPerThread)),
        done_(table_.size()) {}

  void read() {
    for (const Doc doc : table_.hidden_in_order().subspan(findings_.from.hidden)) {
      if (doc >= findings_.from.docs) continue;
      findings_.turns.push_back({doc, {}});
      if (Turn gone = turns_.load(doc); !gone.conversation.empty())
        gaps_[gone.conversation].insert(*gone.time);
    }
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
    note_answers();
  }

 private:
  bool is_new(Doc doc) const { return doc >= findings_.from.docs; }

  void ask(Doc doc, std::size_t earlier, bool in_role_play) {
    batch_.ask(doc, earlier, in_role_play);
    if (batch_.is_full()) note_answers();
  }

  void note_answers() {
    batch_.answer([this](Doc doc, std::vector<Claim> claims) {
      if (is_new(doc)) ++findings_.turns_read;
      if (!claims.empty() || !is_new(doc)) findings_.turns.push_back({doc, std::move(claims)});
    });
  }

  // Which turns are new, or follow closely on one that is new or gone. All follow on the first.
  std::vector<bool> to_read(const std::vector<Doc>& docs, const std::set<Time>& gaps) const {
    std::vector<bool> wanted(docs.size());
    std::size_t until = 0;
    for (std::size_t at = 0; at < docs.size(); ++at) {
      const auto gap = gaps.lower_bound(at == 0 ? Time::min() : table_.time(docs[at - 1]));
      if (is_new(docs[at]) || (gap != gaps.end() && *gap <= table_.time(docs[at]))) {
        until = std::max(until, at == 0 ? docs.size() : at + 1 + kTurnsOfContext);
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

    const bool role_play = docs.size() > 1 && opens_role_play(turns_.load(docs.front()), rules_);
    std::size_t next = 0;  // The first that the batch does not hold.
    for (std::size_t at = 0; at < docs.size(); ++at) {
      done_[docs[at]] = true;
      if (!wanted[at]) continue;
      const std::size_t earlier = std::min(at, kTurnsOfContext);
      for (next = std::max(next, at - earlier); next <= at; ++next) batch_.hold(turns_.load(docs[next]));
      ask(docs[at], earlier, role_play);
    }
  }

  const index::TurnIndex& turns_;
  const index::Table& table_;
  const Rulebook& rules_;
  Findings& findings_;
  Batch batch_;
  std::vector<bool> done_;
  std::map<std::string, std::set<Time>> gaps_;  // By conversation: where a dreamt turn was replaced.
};

}  // namespace

Findings find_claims(const index::TurnIndex& turns, Bookmark from, const Rulebook& rules) {
  const index::Table& table = turns.table();
  const std::uint64_t hidden = table.hidden_in_order().size();
  const bool fits = from.docs <= table.size() && from.hidden <= hidden &&
                    from == bookmark_at(table, from.docs, from.hidden);
  Findings findings{.from = fits ? from : Bookmark{}, .to = bookmark_at(table, table.size(), hidden)};
  Reader(turns, rules, findings).read();
  return findings;
}

}  // namespace om
