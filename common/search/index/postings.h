// Posting lists: the documents that contain a term, with the term's weight in each.
//
// A posting is one varint that holds the distance from the previous document, with the weight in its two low
// bits. A weight of 4 or more goes in a second varint. Postings are stored in blocks of 64. Each block except
// the last starts with its range of documents and its size, so a cursor can skip it without decoding it.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/search/index/bytes.h"

namespace om::index {

// Documents are numbered as they are added, and keep their numbers for the life of a table.
using Doc = std::uint32_t;
constexpr Doc kNoDoc = std::numeric_limits<Doc>::max();

struct Posting {
  Doc doc;
  std::uint32_t weight;  // At least 1.
};

// One segment's postings for a term.
struct PostingList {
  std::string_view bytes;
  std::uint32_t count = 0;
  Doc first = 0;     // The segment's first document; the first distance counts from it.
  Doc end = kNoDoc;  // One past the segment's last document.
};

// `postings` must be in ascending order, with none before `first`.
void encode_postings(std::span<const Posting> postings, Doc first, std::string& out);

// Iterates over the posting lists of consecutive segments. A new cursor is on the first posting.
class PostingCursor {
 public:
  explicit PostingCursor(std::vector<PostingList> lists);

  // Returns kNoDoc at the end.
  Doc doc() const { return doc_; }
  std::uint32_t weight() const { return weight_; }
  // The total number of postings in all lists.
  std::uint32_t count() const { return count_; }

  void next() {
    if (in_block_ == 0 && !enter_block(0)) return;
    advance(0);
  }

  // Moves to the first posting at or after `target`, and returns whether it is on `target`.
  bool seek(Doc target) {
    while (doc_ < target) {
      if ((in_block_ == 0 || target > block_last_) && !enter_block(target)) return false;
      advance(target);
    }
    return doc_ == target;
  }

 private:
  // Moves to the next block that may contain `target`. Returns false at the end.
  bool enter_block(Doc target);

  // Decodes at least one posting, and continues until it reaches `target` or the end of the block. It works
  // on local copies of the members, which the compiler can keep in registers.
  void advance(Doc target) {
    std::string_view block = block_;
    std::uint32_t left = in_block_;
    Doc doc = doc_;
    std::uint64_t weight = 0;
    do {
      const std::uint64_t code = take_varint(block);
      doc += static_cast<Doc>(code >> 2);
      weight = (code & 3) == 0 ? take_varint(block) : code & 3;
    } while (--left > 0 && doc < target);
    if (doc >= end_) throw_unusable();
    block_ = block;
    in_block_ = left;
    doc_ = doc;
    weight_ = static_cast<std::uint32_t>(weight);
  }

  std::vector<PostingList> lists_;
  // The current list. Its `bytes`, `count` and `first` describe only what follows the current block.
  std::size_t list_ = 0;
  std::string_view block_;
  std::uint32_t in_block_ = 0;
  Doc block_last_ = 0;  // An upper bound for the documents in the current block.
  Doc end_ = 0;  // The current list's `end`. It is checked because callers use documents as array indexes.
  Doc doc_ = 0;
  std::uint32_t weight_ = 0;
  std::uint32_t count_ = 0;
};

}  // namespace om::index
