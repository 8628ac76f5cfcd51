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
constexpr std::size_t kTermsAhead = 8;
constexpr std::size_t kMaxCachedWords = 1'000'000;

// Adds up, in place, the weights of adjacent postings of one document.
std::span<const Posting> one_per_document(std::span<Posting> postings) {
  std::size_t last = 0;
  for (const Posting posting : postings.subspan(1)) {
    if (posting.doc == postings[last].doc) {
      postings[last].weight += posting.weight;
    } else {
      postings[++last] = posting;
    }
  }
  return postings.first(last + 1);
}

}  // namespace

bool Builder::full() const {
  return occurrences_.size() >= kMaxOccurrences || entries_.size() >= kMaxEntries;
}

Doc Builder::add(const Entry& entry) {
  if (labels_.empty() || labels_.back() != entry.label) labels_.emplace_back(entry.label);
  entries_.push_back(entry);
  entries_.back().label = labels_.back();
  return end() - 1;
}

void Builder::add_key(std::uint64_t key) {
  const std::uint32_t number = key_numbers_.number_of(Interner::Key(bytes_of(key)), [this] {
    last_with_key_.push_back(keys_.size());
    return static_cast<std::uint32_t>(last_with_key_.size() - 1);
  });
  keys_.push_back({{key, end() - 1}, std::exchange(last_with_key_[number], keys_.size())});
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
  const Posting posting{end() - 1, weight};
  for (const Pending& pending : pending_) {
    const std::uint32_t term = term_by_word_.number_of(pending.key, [&] {
      const std::string_view word = std::string_view(pending_text_).substr(pending.begin, pending.key.size);
      return is_stop_word(word) ? kStopWord : number_of(stemmer_.term(word));
    });
    if (term == kStopWord) continue;
    occurrences_.push_back({term, posting});
    if (pending.adds_to_length && length < std::numeric_limits<std::uint16_t>::max()) ++length;
  }
  pending_.clear();
  pending_text_.clear();
}

void Builder::add_facet(Facet facet, std::string_view value) {
  occurrences_.push_back({number_of(facet_term(facet, value)), {end() - 1, 1}});
}

std::optional<std::size_t> Builder::last_with(std::uint64_t key) const {
  const auto number = key_numbers_.find(Interner::Key(bytes_of(key)));
  return number ? std::optional(last_with_key_[*number]) : std::nullopt;
}

void Builder::find(std::uint64_t key, std::vector<Doc>& docs) const {
  const auto last = last_with(key);
  if (!last) return;
  for (std::size_t at = *last;; at = keys_[at].before) {
    docs.push_back(keys_[at].keyed.doc);
    if (keys_[at].before == at) return;
  }
}

std::optional<Doc> Builder::find_last(std::uint64_t key) const {
  const auto last = last_with(key);
  return last ? std::optional(keys_[*last].keyed.doc) : std::nullopt;
}

std::uint32_t Builder::number_of(std::string_view term) {
  return term_by_text_.number_of(Interner::Key(term), [&] {
    terms_.emplace_back(term);
    return static_cast<std::uint32_t>(terms_.size() - 1);
  });
}

// Uses a counting sort by term, which keeps each term's documents in order.
void Builder::write_terms(SegmentWriter& out) {
  struct Used {
    std::uint64_t leading;
    std::uint32_t term;
    std::uint32_t count;
  };
  std::vector<std::uint32_t> counts(terms_.size());
  for (const Occurrence& occurrence : occurrences_) ++counts[occurrence.term];
  std::vector<Used> used;
  for (std::uint32_t term = 0; term < terms_.size(); ++term) {
    if (counts[term] > 0) used.push_back({leading_bytes(terms_[term]), term, counts[term]});
  }
  std::ranges::sort(used, [this](const Used& a, const Used& b) {
    return a.leading != b.leading ? a.leading < b.leading : terms_[a.term] < terms_[b.term];
  });

  std::vector<std::uint32_t> places = std::move(counts);  // Where each term's next posting goes.
  std::uint32_t total = 0;
  for (const Used& each : used) places[each.term] = std::exchange(total, total + each.count);
  std::vector<Posting> postings(total);
  for (const Occurrence& occurrence : occurrences_) postings[places[occurrence.term]++] = occurrence.posting;

  std::span<Posting> rest = postings;
  for (std::size_t at = 0; at < used.size(); ++at) {
    if (at + kTermsAhead < used.size()) __builtin_prefetch(&terms_[used[at + kTermsAhead].term]);
    out.add_term(terms_[used[at].term], one_per_document(rest.first(used[at].count)));
    rest = rest.subspan(used[at].count);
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
  key_numbers_ = {};
  last_with_key_.clear();
  occurrences_.clear();
  if (term_by_word_.size() + terms_.size() > kMaxCachedWords) *this = Builder(first_);
}

}  // namespace om::index
