#include "common/search/index/segment_writer.h"

#include <algorithm>

namespace om::index {
namespace {

// A merge reads each page only once, so it releases the mapped pages after this many postings.
constexpr std::size_t kPostingsPerRelease = 8'000'000;

std::uint32_t size32(std::string_view bytes) { return static_cast<std::uint32_t>(bytes.size()); }

// Leaves the postings that were added in `kept`, whose memory is reused from one call to the next.
void add_term_without(const std::vector<bool>& omitted, std::string_view term, PostingCursor posting,
                      std::vector<Posting>& kept, SegmentWriter& out) {
  kept.clear();
  for (; posting.doc() != kNoDoc; posting.next()) {
    if (!omitted[posting.doc()]) kept.push_back({posting.doc(), posting.weight()});
  }
  if (!kept.empty()) out.add_term(term, kept);
}

void merge_terms(std::span<const std::unique_ptr<Segment>> segments, const std::vector<bool>& hidden,
                 SegmentWriter& out) {
  std::vector<Segment::TermCursor> cursors;
  cursors.reserve(segments.size());
  for (const auto& segment : segments) cursors.emplace_back(*segment, "");
  std::vector<Posting> postings;
  for (std::size_t since_release = 0;; since_release += postings.size()) {
    if (since_release >= kPostingsPerRelease) {
      for (const auto& segment : segments) segment->release_pages();
      since_release = 0;
    }
    std::erase_if(cursors, [](const Segment::TermCursor& cursor) { return cursor.done(); });
    if (cursors.empty()) return;
    const std::string term = std::ranges::min_element(cursors, {}, &Segment::TermCursor::term)->term();
    std::vector<PostingList> lists;
    lists.reserve(cursors.size());
    for (Segment::TermCursor& cursor : cursors) {
      if (cursor.term() != term) continue;
      lists.push_back(cursor.postings());
      cursor.next();
    }
    add_term_without(hidden, term, PostingCursor(std::move(lists)), postings, out);
  }
}

// `docs` must be sorted. Decodes only the blocks that may contain one of them.
bool has_any(const PostingList& list, std::span<const Doc> docs) {
  PostingCursor posting({list});
  for (auto doc = docs.begin(); doc != docs.end(); doc = std::lower_bound(doc, docs.end(), posting.doc())) {
    if (posting.seek(*doc)) return true;
  }
  return false;
}

// Few terms occur in the erased documents. The postings of the others are copied as they are.
void copy_terms(const Segment& segment, const std::set<Doc>& docs, SegmentWriter& out) {
  const std::vector<Doc> erased(docs.lower_bound(segment.first()), docs.lower_bound(segment.end()));
  std::vector<bool> is_erased(segment.end());
  for (const Doc doc : erased) is_erased[doc] = true;
  std::vector<Posting> postings;
  std::size_t since_release = 0;
  for (Segment::TermCursor cursor(segment, ""); !cursor.done(); cursor.next()) {
    if (const PostingList list = cursor.postings(); has_any(list, erased)) {
      add_term_without(is_erased, cursor.term(), PostingCursor({list}), postings, out);
    } else {
      out.add_term(cursor.term(), list);
    }
    since_release += cursor.count();
    if (since_release >= kPostingsPerRelease) {
      segment.release_pages();
      since_release = 0;
    }
  }
}

Entry entry_after_erasure(const Erasure& erasure, const Segment& segment, Doc doc) {
  Entry entry = segment.entry(doc);
  if (erasure.docs.contains(doc)) return {entry.time, entry.stats, {.check = entry.place.check}};
  if (const auto moved = erasure.offsets.find(doc); moved != erasure.offsets.end())
    entry.place.offset = moved->second;
  return entry;
}

}  // namespace

SegmentWriter::SegmentWriter(ByteSink sink, std::uint64_t seed, Doc first)
    : out_(std::move(sink), seed), footer_{.first = first} {}

void SegmentWriter::add_term(std::string_view term, std::span<const Posting> postings) {
  std::string& encoded = sections_[kPostings];
  encode_postings(postings, footer_.first, encoded);
  add_term(term, PostingList{.bytes = encoded, .count = static_cast<std::uint32_t>(postings.size())});
  encoded.clear();
}

void SegmentWriter::add_term(std::string_view term, const PostingList& postings) {
  std::string& dictionary = sections_[kTerms];
  if (terms_++ % kTermsPerGroup == 0) {
    sections_[kGroups] += bytes_of(size32(dictionary));
    sections_[kLeadingBytes] += bytes_of(leading_bytes(term));
    put_varint(dictionary, out_.size());
    last_term_.clear();
  }
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(term, last_term_).in1 - term.begin());
  put_varint(dictionary, shared);
  put_string(dictionary, term.substr(shared));
  put_varint(dictionary, postings.count);
  put_varint(dictionary, postings.bytes.size());
  out_.write(postings.bytes);
  last_term_ = term;
}

void SegmentWriter::add_entry(const Entry& entry) {
  // Consecutive documents usually come from the same file, and then share one copy of the label.
  std::string& labels = sections_[kLabels];
  if (labels.empty() || std::string_view(labels).substr(last_label_ + sizeof(std::uint32_t)) != entry.label) {
    last_label_ = size32(labels);
    labels.append(bytes_of(size32(entry.label))).append(entry.label);
  }
  Place place = entry.place;
  place.label = last_label_;
  sections_[kPlaces] += bytes_of(place);
  sections_[kStats] += bytes_of(entry.stats);
  sections_[kTimes] += bytes_of(std::int64_t{entry.time.time_since_epoch().count()});
  footer_.total_length += entry.stats.length;
  ++footer_.count;
}

void SegmentWriter::add_key(const KeyedDoc& keyed) {
  sections_[kKeys] += bytes_of(keyed.key);
  sections_[kKeyDocs] += bytes_of(keyed.doc);
}

void SegmentWriter::finish() {
  sections_[kGroups] += bytes_of(size32(sections_[kTerms]));
  for (std::size_t section = kTerms; section < kSectionCount; ++section) {
    footer_.starts[section] = out_.size();
    out_.write(sections_[section]);
  }
  footer_.starts[kSectionCount] = out_.size();
  out_.write(bytes_of(footer_));
  out_.finish();
}

void merge_segments(std::span<const std::unique_ptr<Segment>> segments, const std::vector<bool>& hidden,
                    SegmentWriter& out) {
  merge_terms(segments, hidden, out);
  std::vector<KeyedDoc> keys;
  for (const auto& segment : segments) {
    for (Doc doc = segment->first(); doc < segment->end(); ++doc) out.add_entry(segment->entry(doc));
    const auto sorted = std::ssize(keys);
    for (std::uint64_t at = 0; at < segment->key_count(); ++at) keys.push_back(segment->key(at));
    segment->release_pages();
    std::inplace_merge(keys.begin(), keys.begin() + sorted, keys.end());
  }
  for (const KeyedDoc& keyed : keys) out.add_key(keyed);
}

void copy_segment(const Segment& segment, const Erasure& erasure, SegmentWriter& out) {
  copy_terms(segment, erasure.docs, out);
  for (Doc doc = segment.first(); doc < segment.end(); ++doc)
    out.add_entry(entry_after_erasure(erasure, segment, doc));
  for (std::uint64_t at = 0; at < segment.key_count(); ++at) {
    if (const KeyedDoc keyed = segment.key(at); !erasure.docs.contains(keyed.doc)) out.add_key(keyed);
  }
  segment.release_pages();
}

}  // namespace om::index
