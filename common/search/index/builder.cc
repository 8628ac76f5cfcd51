#include "common/search/index/builder.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "common/base/text/words.h"

namespace om::index {
namespace {

constexpr std::size_t kMaxOccurrences = 2'000'000;
constexpr std::size_t kMaxEntries = 200'000;
constexpr std::size_t kMaxPending = 256;
constexpr std::size_t kMaxCachedWords = 1'000'000;

}  // namespace

bool Builder::full() const {
  return occurrences_.size() >= kMaxOccurrences || entries_.size() >= kMaxEntries;
}

Doc Builder::add(const Entry& entry) {
  if (labels_.empty() || labels_.back() != entry.label) labels_.emplace_back(entry.label);
  entries_.push_back(entry);
  entries_.back().label = labels_.back();
  current_begin_ = occurrences_.size();
  return end() - 1;
}

void Builder::add_key(std::uint64_t key) {
  std::size_t& last = last_with_key_.try_emplace(key, keys_.size()).first->second;
  keys_.push_back({{key, end() - 1}, std::exchange(last, keys_.size())});
}

void Builder::add_text(std::string_view text, std::uint32_t weight) {
  for_each_word(text, [&](const Word& word) {
    pending_.push_back({Interner::Key(word.text), static_cast<std::uint32_t>(pending_text_.size()),
                        word.kind != Word::Kind::kWhole});
    pending_text_ += word.text;
    term_by_word_.prefetch(pending_.back().key);
    if (pending_.size() == kMaxPending) add_pending(weight);
  });
  add_pending(weight);
}

void Builder::add_pending(std::uint32_t weight) {
  std::uint16_t& length = entries_.back().stats.length;
  for (const Pending& pending : pending_) {
    const std::uint32_t term = term_by_word_.number_of(pending.key, [&] {
      const std::string_view word = std::string_view(pending_text_).substr(pending.begin, pending.key.size);
      return is_stop_word(word) ? kStopWord : number_of(stemmer_.term(word));
    });
    if (term == kStopWord) continue;
    add_term(term, weight);
    if (pending.adds_to_length && length < std::numeric_limits<std::uint16_t>::max()) ++length;
  }
  pending_.clear();
  pending_text_.clear();
}

void Builder::add_facet(Facet facet, std::string_view value) {
  add_term(number_of(facet_term(facet, value)), 1);
}

void Builder::find(std::uint64_t key, std::vector<Doc>& docs) const {
  const auto last = last_with_key_.find(key);
  if (last == last_with_key_.end()) return;
  for (std::size_t at = last->second;; at = keys_[at].before) {
    docs.push_back(keys_[at].keyed.doc);
    if (keys_[at].before == at) return;
  }
}

std::optional<Doc> Builder::find_last(std::uint64_t key) const {
  const auto last = last_with_key_.find(key);
  return last == last_with_key_.end() ? std::nullopt : std::optional(keys_[last->second].keyed.doc);
}

std::uint32_t Builder::number_of(std::string_view term) {
  return term_by_text_.number_of(Interner::Key(term), [&] {
    terms_.emplace_back(term);
    last_occurrence_.push_back(0);
    return static_cast<std::uint32_t>(terms_.size() - 1);
  });
}

void Builder::add_term(std::uint32_t term, std::uint32_t weight) {
  std::uint32_t& last = last_occurrence_[term];
  if (last >= current_begin_ && last < occurrences_.size() && occurrences_[last].term == term) {
    occurrences_[last].posting.weight += weight;
  } else {
    last = static_cast<std::uint32_t>(occurrences_.size());
    occurrences_.push_back({term, {end() - 1, weight}});
  }
}

// Uses a counting sort by term, which keeps each term's documents in order.
void Builder::write_terms(SegmentWriter& out) {
  std::vector<std::uint32_t> counts(terms_.size());
  std::vector<std::pair<std::uint64_t, std::uint32_t>> used;
  for (const Occurrence& occurrence : occurrences_) {
    if (counts[occurrence.term]++ == 0)
      used.emplace_back(leading_bytes(terms_[occurrence.term]), occurrence.term);
  }
  std::ranges::sort(used, [this](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : terms_[a.second] < terms_[b.second];
  });

  std::vector<std::uint32_t> ends(terms_.size());
  std::uint32_t total = 0;
  for (const auto& [leading, term] : used) ends[term] = std::exchange(total, total + counts[term]);
  std::vector<Posting> postings(total);
  for (const Occurrence& occurrence : occurrences_) postings[ends[occurrence.term]++] = occurrence.posting;
  for (const auto& [leading, term] : used) {
    out.add_term(terms_[term], std::span(postings).subspan(ends[term] - counts[term], counts[term]));
  }
}

void Builder::write(SegmentWriter& out) {
  write_terms(out);
  for (const Entry& entry : entries_) out.add_entry(entry);
  std::vector<KeyedDoc> keys;
  keys.reserve(keys_.size());
  for (const Key& key : keys_) keys.push_back(key.keyed);
  std::ranges::sort(keys);
  for (const KeyedDoc& keyed : keys) out.add_key(keyed);

  first_ = end();
  entries_.clear();
  labels_.clear();
  keys_.clear();
  last_with_key_.clear();
  occurrences_.clear();
  if (term_by_word_.size() + terms_.size() > kMaxCachedWords) *this = Builder(first_);
}

}  // namespace om::index
