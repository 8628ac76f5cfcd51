#include "common/search/index/postings.h"

#include <algorithm>

namespace om::index {
namespace {

constexpr std::uint32_t kPostingsPerBlock = 64;

void encode_block(std::span<const Posting> block, Doc previous, std::string& out) {
  for (const Posting& posting : block) {
    const bool spills = posting.weight > 3;
    put_varint(out, std::uint64_t{posting.doc - previous} << 2 | (spills ? 0 : posting.weight));
    if (spills) put_varint(out, posting.weight);
    previous = posting.doc;
  }
}

}  // namespace

void encode_postings(std::span<const Posting> postings, Doc first, std::string& out) {
  std::string encoded;
  for (; postings.size() > kPostingsPerBlock; postings = postings.subspan(kPostingsPerBlock)) {
    const auto block = postings.first(kPostingsPerBlock);
    encoded.clear();
    encode_block(block, first, encoded);
    put_varint(out, block.back().doc - first);
    put_string(out, encoded);
    first = block.back().doc;
  }
  encode_block(postings, first, out);
}

PostingCursor::PostingCursor(std::vector<PostingList> lists) : lists_(std::move(lists)) {
  for (const PostingList& list : lists_) count_ += list.count;
  next();
}

bool PostingCursor::enter_block(Doc target) {
  while (list_ < lists_.size()) {
    PostingList& rest = lists_[list_];
    const Doc list_last = list_ + 1 < lists_.size() ? lists_[list_ + 1].first - 1 : kNoDoc;
    if (rest.count == 0 || list_last < target) {
      ++list_;
      continue;
    }
    doc_ = rest.first;
    end_ = rest.end;
    in_block_ = std::min(rest.count, kPostingsPerBlock);
    rest.count -= in_block_;
    if (rest.count == 0) {
      block_ = rest.bytes;
      block_last_ = list_last;
      return true;
    }
    block_last_ = rest.first += static_cast<Doc>(take_varint(rest.bytes));
    block_ = take_string(rest.bytes);
    if (block_last_ >= target) return true;
  }
  in_block_ = 0;
  doc_ = kNoDoc;
  return false;
}

}  // namespace om::index
