// A set of documents that can be found by key and by term: a folder of segments, and a manifest that names
// them.
//
// A writer adds segments and then replaces the manifest, so a reader, who takes no lock, sees one whole
// state. Documents are hidden or erased, and always keep their numbers. Segments of like size are merged,
// which keeps their number logarithmic however the documents arrived. Nothing is synced: see checked.h.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/base/os/platform.h"
#include "common/search/index/builder.h"
#include "common/search/index/segment.h"

namespace om::index {

// For one thread. Any call may throw Unusable. Writers must hold the store's WriteAccess.
class Table {
 public:
  // An empty table, which takes the place of any other in `folder` when it is committed.
  explicit Table(Path folder);
  // As it was last committed. Throws Unusable if there is none.
  static Table open(const Path& folder);

  // From now on changes stay in memory: for a reader that may not write.
  void detach() { detached_ = true; }
  // Whether it is still what open() would give.
  bool is_current() const;

  // Differs between a table and its rebuilt successor, whose documents have other numbers.
  std::uint64_t epoch() const { return epoch_; }
  // Whatever the owner last committed: how far it has read, mostly.
  const std::string& state() const { return state_; }

  // These see uncommitted documents too.
  Doc size() const { return builder_.end(); }
  bool is_hidden(Doc doc) const { return doc < hidden_.size() && hidden_[doc]; }
  std::span<const Doc> hidden_in_order() const { return hidden_in_order_; }
  Entry entry(Doc doc) const;
  std::vector<Doc> find(std::uint64_t key) const;  // Hidden ones too.
  std::vector<Doc> find_visible(std::uint64_t key) const;
  std::optional<Doc> find_last(
      std::uint64_t key) const;  // Hidden or not. It costs the same however many have it.
  bool is_erased(Doc doc) const { return is_hidden(doc) && entry(doc).label.empty(); }

  // These see committed documents only. Postings may name hidden ones.
  Brief brief(Doc doc) const { return segment_of(doc).brief(doc); }
  Time time(Doc doc) const { return segment_of(doc).time(doc); }
  std::uint64_t total_length() const;
  std::uint32_t count(std::string_view term) const;
  PostingCursor postings(std::string_view term) const;
  std::vector<Doc> visible_with(std::string_view term) const;
  // Calls `visit` once for each segment that has the term.
  void for_each_term(std::string_view prefix,
                     const std::function<void(const std::string& term, std::uint32_t count)>& visit) const;

  // Starts a document, to which the result adds keys and terms.
  Builder& add(const Entry& entry);
  void hide(Doc doc);
  // Hides documents, and writes their segments anew without their terms, keys and labels. The old files go
  // with the next commit.
  void erase(const Erasure& erasure);
  void erase_hidden();
  void commit(std::string state);

 private:
  const Segment& segment_of(Doc doc) const {
    if (recent_ == nullptr || doc < recent_->first() || doc >= recent_->end()) find_segment(doc);
    return *recent_;
  }
  void find_segment(Doc doc) const;
  void read_manifest();
  std::string manifest() const;
  std::uint64_t revision_of(Doc first) const;
  std::string name_of(Doc first, Doc end) const;
  std::unique_ptr<Segment> map_segment(Doc first, Doc end) const;
  std::unique_ptr<Segment> make_segment(Doc first, Doc end, const std::function<void(SegmentWriter&)>& fill);
  void flush();
  void merge();
  void remove_unused_files() const;

  Path folder_;
  bool detached_ = false;
  bool has_erased_ = false;  // Since the last commit.
  std::uint64_t epoch_ = 0;
  std::uint64_t checksum_ = 0;  // Of the manifest that this is.
  std::vector<std::unique_ptr<Segment>> segments_;
  std::map<Doc, std::uint64_t> revisions_;  // By a segment's first document: how often erase() wrote it.
  mutable const Segment* recent_ = nullptr;
  std::vector<Doc> hidden_in_order_;
  std::vector<bool> hidden_;
  std::string state_;
  Builder builder_{0};
};

}  // namespace om::index
