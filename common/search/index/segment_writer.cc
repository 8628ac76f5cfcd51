#include "common/search/index/segment_writer.h"

#include <algorithm>

namespace om::index {
namespace {

// A merge reads each page only once, so it releases the mapped pages after this many postings.
constexpr std::size_t kPostingsPerRelease = 8'000'000;

std::uint32_t size32(std::string_view bytes) { return static_cast<std::uint32_t>(bytes.size()); }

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
    postings.clear();
    for (PostingCursor posting(std::move(lists)); posting.doc() != kNoDoc; posting.next()) {
      if (!hidden[posting.doc()]) postings.push_back({posting.doc(), posting.weight()});
    }
    if (!postings.empty()) out.add_term(term, postings);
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
  std::string& dictionary = sections_[kTerms];
  if (terms_++ % kTermsPerGroup == 0) {
    sections_[kGroups] += bytes_of(size32(dictionary));
    sections_[kLeadingBytes] += bytes_of(leading_bytes(term));
    put_varint(dictionary, out_.size());
    last_term_.clear();
  }
  std::string& encoded = sections_[kPostings];
  encode_postings(postings, footer_.first, encoded);
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(term, last_term_).in1 - term.begin());
  put_varint(dictionary, shared);
  put_string(dictionary, term.substr(shared));
  put_varint(dictionary, postings.size());
  put_varint(dictionary, encoded.size());
  out_.write(encoded);
  encoded.clear();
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
                    SegmentWriter& out, const Erasure& erasure) {
  merge_terms(segments, hidden, out);
  std::vector<KeyedDoc> keys;
  for (const auto& segment : segments) {
    for (Doc doc = segment->first(); doc < segment->end(); ++doc)
      out.add_entry(entry_after_erasure(erasure, *segment, doc));
    const auto sorted = std::ssize(keys);
    for (std::uint64_t at = 0; at < segment->key_count(); ++at) {
      if (const KeyedDoc keyed = segment->key(at); !erasure.docs.contains(keyed.doc)) keys.push_back(keyed);
    }
    segment->release_pages();
    std::inplace_merge(keys.begin(), keys.begin() + sorted, keys.end());
  }
  for (const KeyedDoc& keyed : keys) out.add_key(keyed);
}

}  // namespace om::index
