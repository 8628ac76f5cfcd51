// The documents that hold a term, with the term's weight in each.
//
// A posting is one varint: the gap from the document before, and in its two low bits the weight, which spills
// into a second varint from 4 on. Postings come in blocks of 64. Each block but the last starts with its
// span of documents and its size, so a cursor can pass it unread.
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
  Doc first = 0;     // The segment's first document, from which gaps count.
  Doc end = kNoDoc;  // Of the segment's documents.
};

// `postings` are in rising order, none before `first`.
void encode_postings(std::span<const Posting> postings, Doc first, std::string& out);

// Walks forward through the lists of consecutive segments. Starts on the first posting.
class PostingCursor {
 public:
  explicit PostingCursor(std::vector<PostingList> lists);

  // kNoDoc at the end.
  Doc doc() const { return doc_; }
  std::uint32_t weight() const { return weight_; }
  // Of the whole walk.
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
  // Enters the next block that may reach `target`.
  bool enter_block(Doc target);

  // Takes one posting of the block, and more until it reaches `target` or the block's end. It works on
  // copies, which can stay in registers.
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
  std::size_t list_ = 0;  // Its `bytes`, `count` and `first` shrink to what lies after the current block.
  std::string_view block_;
  std::uint32_t in_block_ = 0;
  Doc block_last_ = 0;  // No posting of the block lies after this.
  Doc end_ = 0;         // Of the list's segment. Callers use documents as indexes.
  Doc doc_ = 0;
  std::uint32_t weight_ = 0;
  std::uint32_t count_ = 0;
};

}  // namespace om::index
