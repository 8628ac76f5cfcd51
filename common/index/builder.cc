#include "common/index/builder.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "common/text/words.h"

namespace om::index {
namespace {

constexpr std::size_t kMostOccurrences = 2'000'000;
constexpr std::size_t kMostEntries = 200'000;
constexpr std::size_t kMostRememberedTerms = 1'000'000;

}  // namespace

bool Builder::full() const {
  return occurrences_.size() >= kMostOccurrences || entries_.size() >= kMostEntries;
}

Doc Builder::add(const Entry& entry) {
  if (labels_.empty() || labels_.back() != entry.label) labels_.emplace_back(entry.label);
  entries_.push_back(entry);
  entries_.back().label = labels_.back();
  current_begin_ = occurrences_.size();
  return end() - 1;
}

void Builder::add_key(std::uint64_t key) { keys_.emplace(key, end() - 1); }

void Builder::add_text(std::string_view text, std::uint32_t weight) {
  std::uint16_t& length = entries_.back().brief.length;
  for_each_word(text, [&](const Word& word) {
    const std::uint32_t term = term_of(word.text);
    if (term == kStopWord) return;
    add_term(term, weight);
    if (word.kind != Word::Kind::kWhole && length < std::numeric_limits<std::uint16_t>::max()) ++length;
  });
}

void Builder::add_facet(Facet facet, std::string_view value) {
  add_term(terms_.intern(facet_term(facet, value)).first, 1);
}

void Builder::find(std::uint64_t key, std::vector<Doc>& docs) const {
  for (auto [found, last] = keys_.equal_range(key); found != last; ++found) docs.push_back(found->second);
}

std::uint32_t Builder::term_of(std::string_view word) {
  const auto [id, is_new] = words_.intern(word);
  if (is_new)
    term_by_word_.push_back(is_stop_word(word) ? kStopWord : terms_.intern(stemmer_.term(word)).first);
  return term_by_word_[id];
}

void Builder::add_term(std::uint32_t term, std::uint32_t weight) {
  if (term >= last_occurrence_.size()) last_occurrence_.resize(terms_.size());
  std::uint32_t& last = last_occurrence_[term];
  if (last >= current_begin_ && last < occurrences_.size() && occurrences_[last].term == term) {
    occurrences_[last].posting.weight += weight;
  } else {
    last = static_cast<std::uint32_t>(occurrences_.size());
    occurrences_.push_back({term, {end() - 1, weight}});
  }
}

// A counting sort by term, which leaves each term's documents in order.
void Builder::write_terms(SegmentWriter& out) {
  std::vector<std::uint32_t> counts(terms_.size());
  std::vector<std::pair<std::string_view, std::uint32_t>> used;
  for (const Occurrence& occurrence : occurrences_) {
    if (counts[occurrence.term]++ == 0) used.emplace_back(terms_[occurrence.term], occurrence.term);
  }
  std::ranges::sort(used);

  std::vector<std::uint32_t> ends(terms_.size());
  std::uint32_t total = 0;
  for (const auto& [text, term] : used) ends[term] = std::exchange(total, total + counts[term]);
  std::vector<Posting> postings(total);
  for (const Occurrence& occurrence : occurrences_) postings[ends[occurrence.term]++] = occurrence.posting;
  for (const auto& [text, term] : used) {
    out.add_term(text, std::span(postings).subspan(ends[term] - counts[term], counts[term]));
  }
}

void Builder::write(SegmentWriter& out) {
  write_terms(out);
  for (const Entry& entry : entries_) out.add_entry(entry);
  std::vector<KeyedDoc> keys;
  keys.reserve(keys_.size());
  for (const auto& [key, doc] : keys_) keys.push_back({key, doc});
  std::ranges::sort(keys);
  for (const KeyedDoc& keyed : keys) out.add_key(keyed);

  first_ = end();
  entries_.clear();
  labels_.clear();
  keys_.clear();
  occurrences_.clear();
  if (terms_.size() > kMostRememberedTerms) *this = Builder(first_);
}

}  // namespace om::index
