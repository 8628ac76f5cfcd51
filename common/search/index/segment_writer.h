// Writes a segment (see segment.h). Postings are streamed out; only the dictionary and the columns are kept
// in memory.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "common/search/index/segment.h"

namespace om::index {

class SegmentWriter {
 public:
  SegmentWriter(ByteSink sink, std::uint64_t seed, Doc first);

  // Terms, entries and keys must each be added in ascending order. Calls of the three functions may be mixed.
  void add_term(std::string_view term, std::span<const Posting> postings);
  // The same, for postings from a segment with the same first document, which are already encoded.
  void add_term(std::string_view term, const PostingList& postings);
  void add_entry(const Entry& entry);
  void add_key(const KeyedDoc& keyed);
  void finish();

 private:
  CheckedWriter out_;
  Footer footer_;
  std::array<std::string, kSectionCount> sections_;
  std::string last_term_;
  std::size_t terms_ = 0;
  std::uint32_t last_label_ = 0;
};

struct Erasure {
  std::set<Doc> docs;  // To be erased. They keep only their numbers, times, DocStats and checksums.
  std::map<Doc, std::uint64_t> offsets;  // New offsets of documents that have moved within their files.
};

// Merges consecutive `segments` into one. Hidden documents lose their terms, but keep their numbers, entries
// and keys.
void merge_segments(std::span<const std::unique_ptr<Segment>> segments, const std::vector<bool>& hidden,
                    SegmentWriter& out);

// Copies a segment without the terms, keys and labels of the erased documents.
void copy_segment(const Segment& segment, const Erasure& erasure, SegmentWriter& out);

}  // namespace om::index
