// A segment: an immutable file that indexes a range of consecutive documents.
//
// The sections are stored in the order of `Section`, followed by a Footer, all in the format of checked.h.
// Terms are sorted and stored in groups of 32, each term as its difference from the previous one. A lookup
// does a binary search over the leading bytes of the groups, which are stored together, so it reads few
// pages. Keys are sorted hashes, so a lookup can estimate a key's position.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/os/mapping.h"
#include "common/search/index/checked.h"
#include "common/search/index/entry.h"
#include "common/search/index/postings.h"

namespace om::index {

enum Section {
  kPostings,
  kTerms,
  kGroups,
  kLeadingBytes,
  kStats,
  kTimes,
  kPlaces,
  kLabels,
  kKeys,
  kKeyDocs,
  kSectionCount
};

constexpr std::size_t kTermsPerGroup = 32;

struct Footer {
  std::array<std::uint64_t, kSectionCount + 1> starts{};
  std::uint64_t total_length = 0;
  Doc first = 0;
  Doc count = 0;
};

struct KeyedDoc {
  std::uint64_t key;
  Doc doc;
  auto operator<=>(const KeyedDoc&) const = default;
};

// Not thread-safe. Any call may throw Unusable.
class Segment {
 public:
  Segment(Mapping mapping, std::uint64_t seed);
  Segment(std::string bytes, std::uint64_t seed);
  Segment(const Segment&) = delete;
  Segment& operator=(const Segment&) = delete;

  Doc first() const { return footer_.first; }
  Doc end() const { return footer_.first + footer_.count; }
  std::uint64_t total_length() const { return footer_.total_length; }
  std::uint64_t bytes() const { return reader_.size(); }

  void release_pages() const { mapping_.release_pages(); }

  DocStats stats(Doc doc) const { return row<DocStats>(kStats, doc - first()); }
  Time time(Doc doc) const {
    constexpr std::int64_t kTimeLimit = std::int64_t{1} << 48;  // Beyond the year 9999, but cannot overflow.
    const auto time = row<std::int64_t>(kTimes, doc - first());
    if (time < -kTimeLimit || time > kTimeLimit) throw_unusable();
    return Time(Time::duration(time));
  }
  Entry entry(Doc doc) const;

  std::uint64_t key_count() const { return size_of(kKeys) / sizeof(std::uint64_t); }
  KeyedDoc key(std::uint64_t at) const { return {row<std::uint64_t>(kKeys, at), row<Doc>(kKeyDocs, at)}; }
  // Appends the documents that have `key`.
  void find(std::uint64_t key, std::vector<Doc>& docs) const;
  std::optional<Doc> find_last(std::uint64_t key) const;

  // Iterates over the terms in sorted order.
  class TermCursor {
   public:
    // Starts on the first term at or after `from`.
    TermCursor(const Segment& segment, std::string_view from);

    bool done() const { return done_; }
    const std::string& term() const { return term_; }
    std::uint32_t count() const { return count_; }
    PostingList postings() const;
    void next();

   private:
    const Segment* segment_;
    std::uint64_t next_group_ = 0;
    std::string_view rest_;
    std::string term_;
    std::uint32_t count_ = 0;
    std::uint64_t offset_ = 0;
    std::uint64_t size_ = 0;
    bool done_ = false;
  };

 private:
  void read_footer();
  std::uint64_t keys_below(std::uint64_t key) const;
  std::uint64_t size_of(Section section) const {
    return footer_.starts[section + 1] - footer_.starts[section];
  }
  std::uint64_t group_count() const { return size_of(kGroups) / sizeof(std::uint32_t) - 1; }
  std::string_view group(std::uint64_t number) const;

  template <Plain T>
  T row(Section section, std::uint64_t at) const {
    return reader_.read<T>(footer_.starts[section] + at * sizeof(T));
  }

  Mapping mapping_;
  std::string owned_;
  CheckedReader reader_;
  Footer footer_;
};

}  // namespace om::index
