// Collects new documents in memory until they are written as a segment.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "common/base/text/terms.h"
#include "common/base/util/interner.h"
#include "common/search/index/segment_writer.h"

namespace om::index {

// The weight of one occurrence of a word. Ranking counts kFullWeight as one occurrence.
constexpr std::uint32_t kFullWeight = 3;
constexpr std::uint32_t kLightWeight = 1;

class Builder {
 public:
  explicit Builder(Doc first) : first_(first) {}

  Doc first() const { return first_; }
  Doc end() const { return first_ + static_cast<Doc>(entries_.size()); }
  // Whether the builder has reached its memory limit and should be written out.
  bool full() const;

  // Starts a document; the other add_ functions then apply to it.
  Doc add(const Entry& entry);
  void add_key(std::uint64_t key);
  void add_text(std::string_view text, std::uint32_t weight);
  void add_facet(Facet facet, std::string_view value);

  const Entry& entry(Doc doc) const { return entries_[doc - first_]; }
  void find(std::uint64_t key, std::vector<Doc>& docs) const;
  std::optional<Doc> find_last(std::uint64_t key) const;

  // Writes all documents to `out` and empties the builder. Later documents continue the numbering.
  void write(SegmentWriter& out);

 private:
  static constexpr std::uint32_t kStopWord = ~0U;

  struct Occurrence {
    std::uint32_t term;
    Posting posting;
  };

  struct Key {
    KeyedDoc keyed;
    // Index in `keys_` of the previous entry with the same key, or its own index if there is none.
    std::size_t before;
  };

  // A word whose slot in `term_by_word_` is being prefetched.
  struct Pending {
    Interner::Key key;
    std::uint32_t begin;  // Offset in `pending_text_`.
    bool adds_to_length;
  };

  void add_pending(std::uint32_t weight);
  std::uint32_t number_of(std::string_view term);
  std::optional<std::size_t> last_with(std::uint64_t key) const;
  void write_terms(SegmentWriter& out);

  Doc first_;
  std::vector<Entry> entries_;
  std::deque<std::string> labels_;
  std::vector<Key> keys_;
  Interner key_numbers_;
  std::vector<std::size_t> last_with_key_;  // For each key's number, its latest index in `keys_`.
  std::vector<Occurrence> occurrences_;     // A term has one each time that it occurs in a document.
  std::vector<Pending> pending_;
  std::string pending_text_;

  // These are kept across writes, so that each word is stemmed only once.
  Stemmer stemmer_;
  Interner term_by_word_;
  Interner term_by_text_;
  std::vector<std::string> terms_;
};

}  // namespace om::index
