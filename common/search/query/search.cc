#include "common/search/query/search.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "common/base/text/words.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/search/query/exact_matches.h"
#include "common/search/query/ranking.h"
#include "common/search/query/rerank.h"

namespace om::search {
namespace {

// This many more hits than requested are loaded from their files and rescored, up to kMaxRescored.
constexpr std::size_t kExtraCandidates = 14;
constexpr std::size_t kMaxRescored = 200;

struct Candidate {
  bool is_memory;
  index::Doc doc;
  double key;                   // The score in a search, or the time in a listing.
  std::uint8_t likelihood = 0;  // Sorts before `key` in a list of suggestions.
};

bool goes_first(const Candidate& a, const Candidate& b) {
  return std::tie(a.likelihood, a.key, a.is_memory, a.doc) >
         std::tie(b.likelihood, b.key, b.is_memory, b.doc);
}

std::uint64_t identity(const Hit& hit) {
  return hit.turn() ? hash_fields({hit.turn()->source, hit.turn()->id}) : hash(hit.memory()->id);
}

}  // namespace

class Search::Run {
 public:
  Run(Search& search, const SearchContext& context, const Callback& callback)
      : request_(search.request_),
        delivered_(search.delivered_),
        context_(context),
        callback_(callback),
        query_(parse_query(request_.words, context)),
        turns_(Selection::of_turns(context, request_.filter)),
        memories_(context.memories.table(), Selection::Of::kMemories, request_.filter) {
    for (Selection* selection : {&turns_, &memories_}) {
      for (const std::string& term : query_.required) selection->require_any({term});
      if (query_.words == 0 && query_.date) selection->narrow(query_.date->period);
    }
    is_deep_ = request_.depth == Depth::kDeep && query_.words > 0 && context.vector_search.is_on();
    if (!may_use_models()) return;
    semantic_ = SemanticScore::of(query_, context, turns_, memories_,
                                  is_deep_ ? vectors::Patience::kSome : vectors::Patience::kLittle);
  }

  // Checks on the loaded records may reject any number of candidates, so each round asks the index for more.
  void run() {
    const bool ranked = !query_.terms.empty() || semantic_.turns || semantic_.memories;
    const bool lists =
        trim(request_.words).empty() || (query_.words == 0 && (query_.date || !query_.phrases.empty()));
    if (!ranked && !lists) return;
    for (std::size_t count = first_count();; count *= 32) {
      std::vector<Candidate> candidates = ranked ? best(count) : listed(count);
      const bool exhausted = candidates.size() < count;
      candidates.resize(std::min(candidates.size(), count));
      std::span<const Candidate> rest = candidates;
      if (ranked && reranked_.empty()) {
        Head head = load_head(rest);
        if (is_deep_ && head.hits.size() < kMostReranked && !exhausted) continue;
        rest = rest.subspan(head.used);
        deliver_rescored(std::move(head));
      }
      for (const Candidate& candidate : rest) {
        if (is_done()) return;
        if (reranked_.contains({candidate.is_memory, candidate.doc})) continue;
        auto hit = load(candidate, ranked);
        if (hit && is_wanted(*hit) && !(is_deep_ && is_vague(*hit, query_, context_)))
          deliver(std::move(*hit));
      }
      if (exhausted || is_done()) return;
    }
  }

 private:
  // The best candidates that pass all checks, loaded.
  struct Head {
    std::vector<Hit> hits;
    std::vector<Memory> outdated;
    std::size_t used = 0;  // The number of candidates that it took to find them.
  };

  // A query from an excluded project must not be sent to a model.
  bool may_use_models() const {
    const vectors::VectorSearch& models = context_.vector_search;
    return (request_.depth == Depth::kQuick ? models.is_quick() : models.is_on()) &&
           !context_.excluded.exclusions().covers("", request_.here);
  }

  std::size_t first_count() const {
    constexpr std::size_t kAll = std::numeric_limits<index::Doc>::max();
    if (is_deep_) return 2 * kMostReranked;
    return request_.limit == 0 ? kAll : std::min(request_.limit, kAll) + kExtraCandidates;
  }

  bool is_done() const { return request_.limit != 0 && delivered_.size() >= request_.limit; }

  void deliver(Hit hit) {
    if (!is_done() && delivered_.insert(identity(hit)).second) callback_(std::move(hit), query_);
  }

  std::vector<Candidate> best(std::size_t count) {
    std::vector<Candidate> all;
    for (const Scored& turn : rank_turns(context_, query_, turns_, semantic_.turns, count))
      all.push_back({false, turn.doc, turn.score});
    for (const Scored& memory : rank_memories(context_, query_, memories_, semantic_.memories, count))
      all.push_back({true, memory.doc, memory.score});
    std::ranges::sort(all, goes_first);
    return all;
  }

  std::vector<Candidate> listed(std::size_t count) const {
    const bool by_likelihood = request_.filter.suggestions == Suggestions::kOnly;
    std::vector<Candidate> heap;  // The candidate that sorts last is on top.
    const auto gather = [&](const index::Table& table, const Selection& selection, bool is_memory) {
      // Go backwards: later documents are usually newer, so the heap rarely changes.
      for (index::Doc doc = selection.is_empty() ? 0 : table.size(); doc-- > 0;) {
        if (!selection.allows(doc)) continue;
        const Candidate candidate{is_memory, doc,
                                  static_cast<double>(table.time(doc).time_since_epoch().count()),
                                  by_likelihood && is_memory ? table.stats(doc).merit : std::uint8_t{0}};
        if (heap.size() == count) {
          if (!goes_first(candidate, heap.front())) continue;
          std::ranges::pop_heap(heap, goes_first);
          heap.pop_back();
        }
        heap.push_back(candidate);
        std::ranges::push_heap(heap, goes_first);
      }
    };
    gather(context_.turns.table(), turns_, false);
    gather(context_.memories.table(), memories_, true);
    std::ranges::sort_heap(heap, goes_first);
    return heap;
  }

  std::optional<Hit> load(const Candidate& candidate, bool ranked) {
    const double score = ranked ? candidate.key : 0;
    const double similarity =
        (candidate.is_memory ? semantic_.memories : semantic_.turns).similarity(candidate.doc);
    if (!candidate.is_memory)
      return Hit{context_.turns.load(candidate.doc), score, candidate.doc, similarity};
    auto memory = context_.memory(candidate.doc);
    return memory ? std::optional(Hit{std::move(*memory), score, candidate.doc, similarity}) : std::nullopt;
  }

  bool is_wanted(const Hit& hit) const {
    if (!std::visit([this](const auto& record) { return passes(record, request_.filter); }, hit.record))
      return false;
    if (query_.phrases.empty()) return true;
    const std::string flat = hit.turn() ? flat_texts(*hit.turn()) : flatten(hit.memory()->text);
    return std::ranges::all_of(query_.phrases,
                               [&](const std::string& phrase) { return contains(flat, phrase); });
  }

  static std::string flat_texts(const Turn& turn) {
    std::string flat;
    for (const std::string_view text : texts_of(turn)) flat += flatten(text);
    return flat;
  }

  Head load_head(std::span<const Candidate> candidates) {
    const std::size_t enough = is_deep_ ? kMostReranked
                               : request_.limit == 0
                                   ? kMaxRescored
                                   : std::min(request_.limit, kMaxRescored) + kExtraCandidates;
    Head head;
    for (; head.used < candidates.size() && head.hits.size() < enough; ++head.used) {
      auto hit = load(candidates[head.used], true);
      if (!hit) continue;
      if (hit->memory() && hit->memory()->status == Status::kSuperseded)
        head.outdated.push_back(*hit->memory());
      if (is_wanted(*hit)) head.hits.push_back(std::move(*hit));
    }
    return head;
  }

  void deliver_rescored(Head head) {
    TermFinder finder(query_);
    for (Hit& hit : head.hits) hit.score *= factor_from_record(hit, query_, request_.here, finder);
    if (is_deep_) {
      for (const Hit& hit : head.hits) reranked_.emplace(hit.memory() != nullptr, hit.doc);
      if (may_use_models()) rerank(head.hits, query_, context_, semantic_.turns);
      put_exact_matches_first(head.hits, query_);
    }
    if (!request_.filter.as_of) put_current_facts_first(head.hits, head.outdated);
    std::ranges::stable_sort(head.hits, std::greater(), &Hit::score);
    for (Hit& hit : head.hits) deliver(std::move(hit));
  }

  // Ranks a memory above the turns that it came from, and above turns whose facts it superseded. If such an
  // outdated turn is a hit, the current memory is added even if it has no word of the query.
  void put_current_facts_first(std::vector<Hit>& hits, const std::vector<Memory>& outdated) const {
    std::map<std::string, double> of_turn;
    std::map<std::string, double> of_memory;
    for (const Hit& hit : hits) {
      if (hit.turn()) of_turn[hit.turn()->source + '\n' + hit.turn()->id] = hit.score;
      if (hit.memory()) of_memory[hit.memory()->id] = hit.score;
    }
    const auto just_above_evidence = [&](const Memory& memory) {
      double score = 0;
      for (const Evidence& evidence : memory.evidence)
        score = std::max(score, of_turn[evidence.source + '\n' + evidence.turn]);
      return 1.01 * std::max(score, memory.status == Status::kActive ? 0 : of_memory[memory.id]);
    };
    for (Hit& hit : hits) {
      if (hit.memory() && hit.memory()->status == Status::kActive)
        hit.score = std::max(hit.score, just_above_evidence(*hit.memory()));
    }
    for (const Memory& old : outdated) {
      auto current = successor_of(old);
      if (!current || !is_wanted(*current)) continue;
      current->score = just_above_evidence(old);
      if (current->score > 0)
        hits.push_back(std::move(*current));  // If it is now listed twice, deliver() keeps the better one.
    }
  }

  std::optional<Hit> successor_of(Memory memory) const {
    for (int step = 0; step < 16; ++step) {
      const auto docs = context_.memories.table().find_visible(hash(memory.superseded_by));
      auto next =
          docs.empty() || !memories_.allows(docs.front()) ? std::nullopt : context_.memory(docs.front());
      if (!next) break;
      if (next->status == Status::kActive) return Hit{std::move(*next), 0, docs.front()};
      memory = std::move(*next);
    }
    return std::nullopt;
  }

  const SearchRequest& request_;
  std::unordered_set<std::uint64_t>& delivered_;
  const SearchContext& context_;
  const Callback& callback_;
  Query query_;
  Selection turns_;
  Selection memories_;
  SemanticScore::Pair semantic_;
  bool is_deep_ = false;
  std::set<std::pair<bool, index::Doc>> reranked_;  // Whether each is a memory, and its number.
};

void Search::run(const SearchContext& context, const Callback& callback) {
  Run(*this, context, callback).run();
}

std::vector<Hit> search(const SearchContext& context, SearchRequest request) {
  std::vector<Hit> hits;
  Search(std::move(request)).run(context, [&](Hit&& hit, const Query&) { hits.push_back(std::move(hit)); });
  return hits;
}

void note_recalled(const Store& store, const std::vector<Hit>& hits) {
  std::vector<std::string> ids;
  for (const Hit& hit : hits) {
    if (hit.memory() && hit.memory()->status == Status::kActive) ids.push_back(hit.memory()->id);
  }
  note_uses(store, ids, now());
}

}  // namespace om::search
