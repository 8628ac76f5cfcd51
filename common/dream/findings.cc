#include "common/dream/findings.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/extract/extract.h"

namespace om {
namespace {

using index::Doc;

Bookmark bookmark_at(const index::Table& table, Doc docs, std::uint64_t hidden) {
  return {table.epoch(), docs, hidden, docs == 0 ? 0 : table.entry(docs - 1).place.check};
}

class Reader {
 public:
  Reader(const index::TurnIndex& turns, const Rulebook& rules, Findings& findings)
      : turns_(turns), table_(turns.table()), rules_(rules), findings_(findings), done_(table_.size()) {}

  void read() {
    for (const Doc doc : table_.hidden_in_order().subspan(findings_.from.hidden)) {
      if (doc >= findings_.from.docs) continue;
      findings_.turns.push_back({doc, {}});
      if (Turn gone = turns_.load(doc); !gone.conversation.empty())
        gaps_[gone.conversation].insert(*gone.time);
    }
    for (Doc doc = findings_.from.docs; doc < table_.size(); ++doc) {
      if (table_.is_hidden(doc) || done_[doc]) continue;
      if (const Turn turn = turns_.load(doc); turn.conversation.empty()) {
        note(doc, extract(turn, {}, rules_));
      } else {
        read_conversation(turn.conversation);
      }
    }
    while (!gaps_.empty()) read_conversation(std::string(gaps_.begin()->first));
  }

 private:
  bool is_new(Doc doc) const { return doc >= findings_.from.docs; }

  void note(Doc doc, std::vector<Claim> claims) {
    if (is_new(doc)) ++findings_.turns_read;
    if (!claims.empty() || !is_new(doc)) findings_.turns.push_back({doc, std::move(claims)});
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
    std::vector<Turn> window;  // The turns just before `next`.
    std::size_t next = 0;
    for (std::size_t at = 0; at < docs.size(); ++at) {
      done_[docs[at]] = true;
      if (!wanted[at]) continue;
      for (next = std::max(next, at - std::min(at, kTurnsOfContext)); next <= at; ++next) {
        if (window.size() > kTurnsOfContext) window.erase(window.begin());
        window.push_back(turns_.load(docs[next]));
      }
      // Two profiles may use one name for their conversations.
      const Turn& turn = window.back();
      std::span<const Turn> earlier = std::span(window).first(window.size() - 1);
      if (std::ranges::count(earlier, turn.profile, &Turn::profile) != std::ssize(earlier)) earlier = {};
      const Tombstones& gone = turns_.tombstones();
      note(docs[at],
           extract(turn, {gone.unbroken(earlier, turn), role_play || gone.opened_role_play(turn)}, rules_));
    }
  }

  const index::TurnIndex& turns_;
  const index::Table& table_;
  const Rulebook& rules_;
  Findings& findings_;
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
