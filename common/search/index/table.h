// A set of documents that can be looked up by key and by term. It is stored as a folder of segments, with a
// manifest that lists them.
//
// A writer adds segments and then replaces the manifest, so readers see a consistent state without a lock.
// Documents can be hidden or erased, but always keep their numbers. Segments of similar size are merged, so
// the number of segments is logarithmic in the number of documents. Files are not synced; see checked.h.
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

// Not thread-safe. Any call may throw Unusable. Writers must hold the store's WriteAccess.
class Table {
 public:
  // Creates an empty table. When committed, it replaces any table in `folder`.
  explicit Table(Path folder);
  // Opens the last committed state. Throws Unusable if there is none.
  static Table open(const Path& folder);

  // Keeps all further changes in memory. For readers without write access.
  void detach() { detached_ = true; }
  // Whether the committed state on disk is still the one that this object has.
  bool is_current() const;

  // Changes when the table is rebuilt, which renumbers the documents.
  std::uint64_t epoch() const { return epoch_; }
  // The string last passed to commit(). Callers use it to record how far they have read.
  const std::string& state() const { return state_; }

  // These functions include uncommitted documents.
  Doc size() const { return builder_.end(); }
  bool is_hidden(Doc doc) const { return doc < hidden_.size() && hidden_[doc]; }
  std::span<const Doc> hidden_in_order() const { return hidden_in_order_; }
  Entry entry(Doc doc) const;
  std::vector<Doc> find(std::uint64_t key) const;  // Includes hidden documents.
  std::vector<Doc> find_visible(std::uint64_t key) const;
  // Includes hidden documents. The cost does not depend on how many documents have the key.
  std::optional<Doc> find_last(std::uint64_t key) const;
  bool is_erased(Doc doc) const { return is_hidden(doc) && entry(doc).label.empty(); }

  // These functions cover only committed documents. Postings may include hidden documents.
  DocStats stats(Doc doc) const { return segment_of(doc).stats(doc); }
  Time time(Doc doc) const { return segment_of(doc).time(doc); }
  std::uint64_t total_length() const;
  std::uint32_t count(std::string_view term) const;
  PostingCursor postings(std::string_view term) const;
  std::vector<Doc> visible_with(std::string_view term) const;
  // Calls `visit` for each term that starts with `prefix`, once for each segment that has the term.
  void for_each_term(std::string_view prefix,
                     const std::function<void(const std::string& term, std::uint32_t count)>& visit) const;

  // Starts a document. Use the returned builder to add its keys and terms.
  Builder& add(const Entry& entry);
  void hide(Doc doc);
  // Hides documents, and rewrites their segments without their terms, keys and labels. The next commit
  // deletes the old files.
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
  bool has_erased_ = false;  // Whether erase() has rewritten a segment since the last commit.
  std::uint64_t epoch_ = 0;
  std::uint64_t checksum_ = 0;  // The checksum of the manifest that was last read or written.
  std::vector<std::unique_ptr<Segment>> segments_;
  // How often erase() rewrote each segment, keyed by its first document.
  std::map<Doc, std::uint64_t> revisions_;
  mutable const Segment* recent_ = nullptr;
  std::vector<Doc> hidden_in_order_;
  std::vector<bool> hidden_;
  std::string state_;
  Builder builder_{0};
};

}  // namespace om::index
