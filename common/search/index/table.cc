#include "common/search/index/table.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/limits.h"

namespace om::index {
namespace {

// Increase this after any change to the format of the manifest or the segments, or to what callers store in
// them.
constexpr std::uint64_t kLayoutVersion = 10;

// A segment is merged with the later ones once they are together this many times its size.
constexpr std::uint64_t kMergeRatio = 3;
// Smaller segments count as having this size, so that segments of single turns are merged soon.
constexpr std::uint64_t kSmallSegment = 64 * kKiB;
// Keeps the offsets inside a segment within 32 bits.
constexpr std::uint64_t kLargestMerge = 2048 * kMiB;

std::uint64_t manifest_checksum(std::string_view body) {
  static const std::uint64_t seed = Stemmer().fingerprint() + kLayoutVersion;
  return hash(body, seed);
}

File open_index_file(const Path& path) {
  try {
    return File::open_to_read(path);
  } catch (const SystemError&) {
    throw Unusable();
  }
}

}  // namespace

Table::Table(Path folder)
    : folder_(std::move(folder)),
      epoch_(hash(bytes_of(std::chrono::system_clock::now().time_since_epoch().count()),
                  static_cast<std::uint64_t>(::getpid()))) {}

Table Table::open(const Path& folder) {
  for (;;) {
    Table table(folder);
    try {
      table.read_manifest();
      return table;
    } catch (const Unusable&) {
      // Retry if a writer merged and deleted the segments just after the manifest was read.
      if (table.checksum_ == 0 || table.is_current()) throw;
    }
  }
}

void Table::read_manifest() {
  std::string bytes = open_index_file(folder_ / "manifest").read_rest();
  std::string_view in = bytes;
  const auto checksum = take<std::uint64_t>(in);
  if (checksum != manifest_checksum(in)) throw Unusable();
  checksum_ = checksum;
  epoch_ = take<std::uint64_t>(in);
  Doc end = 0;
  for (std::uint64_t left = take_varint(in); left > 0; --left) {
    const Doc first = std::exchange(end, take<Doc>(in));
    revisions_[first] = take_varint(in);
    segments_.push_back(map_segment(first, end));
  }
  builder_ = Builder(end);
  for (std::uint64_t left = take_varint(in); left > 0; --left) hide(take<Doc>(in));
  state_ = std::move(bytes.erase(0, bytes.size() - in.size()));
}

std::string Table::manifest() const {
  std::string body(bytes_of(epoch_));
  put_varint(body, segments_.size());
  for (const auto& segment : segments_) {
    body += bytes_of(segment->end());
    put_varint(body, revision_of(segment->first()));
  }
  put_varint(body, hidden_in_order_.size());
  for (const Doc doc : hidden_in_order_) body += bytes_of(doc);
  body += state_;
  return std::string(bytes_of(manifest_checksum(body))) + body;
}

bool Table::is_current() const {
  const auto file = File::open_if_exists(folder_ / "manifest");
  return file && file->read_at(0, sizeof checksum_) == bytes_of(checksum_);
}

void Table::find_segment(Doc doc) const {
  const auto found =
      std::ranges::upper_bound(segments_, doc, {}, [](const auto& segment) { return segment->end(); });
  if (found == segments_.end()) throw Unusable();
  recent_ = found->get();
}

Entry Table::entry(Doc doc) const {
  return doc >= builder_.first() && doc < builder_.end() ? builder_.entry(doc) : segment_of(doc).entry(doc);
}

std::vector<Doc> Table::find(std::uint64_t key) const {
  std::vector<Doc> docs;
  for (const auto& segment : segments_) segment->find(key, docs);
  builder_.find(key, docs);
  return docs;
}

std::vector<Doc> Table::find_visible(std::uint64_t key) const {
  std::vector<Doc> docs = find(key);
  std::erase_if(docs, [this](Doc doc) { return is_hidden(doc); });
  return docs;
}

std::optional<Doc> Table::find_last(std::uint64_t key) const {
  std::optional<Doc> doc = builder_.find_last(key);
  for (auto segment = segments_.rbegin(); !doc && segment != segments_.rend(); ++segment)
    doc = (*segment)->find_last(key);
  return doc;
}

std::uint64_t Table::total_length() const {
  std::uint64_t total = 0;
  for (const auto& segment : segments_) total += segment->total_length();
  return total;
}

std::uint32_t Table::count(std::string_view term) const {
  std::uint32_t total = 0;
  for (const auto& segment : segments_) {
    if (const Segment::TermCursor cursor(*segment, term); !cursor.done() && cursor.term() == term) {
      total += cursor.count();
    }
  }
  return total;
}

PostingCursor Table::postings(std::string_view term) const {
  std::vector<PostingList> lists;
  for (const auto& segment : segments_) {
    if (const Segment::TermCursor cursor(*segment, term); !cursor.done() && cursor.term() == term) {
      lists.push_back(cursor.postings());
    }
  }
  return PostingCursor(std::move(lists));
}

std::vector<Doc> Table::visible_with(std::string_view term) const {
  std::vector<Doc> docs;
  for (PostingCursor cursor = postings(term); cursor.doc() != kNoDoc; cursor.next()) {
    if (!is_hidden(cursor.doc())) docs.push_back(cursor.doc());
  }
  return docs;
}

void Table::for_each_term(std::string_view prefix,
                          const std::function<void(const std::string&, std::uint32_t)>& visit) const {
  for (const auto& segment : segments_) {
    for (Segment::TermCursor cursor(*segment, prefix); !cursor.done() && cursor.term().starts_with(prefix);
         cursor.next()) {
      visit(cursor.term(), cursor.count());
    }
  }
}

Builder& Table::add(const Entry& entry) {
  if (builder_.full()) flush();
  builder_.add(entry);
  return builder_;
}

void Table::hide(Doc doc) {
  if (is_hidden(doc)) return;
  if (doc >= size()) throw Unusable();
  hidden_.resize(size());
  hidden_[doc] = true;
  hidden_in_order_.push_back(doc);
}

void Table::erase(const Erasure& erasure) {
  flush();
  for (const Doc doc : erasure.docs) hide(doc);
  recent_ = nullptr;
  for (std::unique_ptr<Segment>& segment : segments_) {
    const Doc first = segment->first();
    const Doc end = segment->end();
    const auto has_any = [&](const auto& docs) { return docs.lower_bound(first) != docs.lower_bound(end); };
    if (!has_any(erasure.docs) && !has_any(erasure.offsets)) continue;
    ++revisions_[first];
    has_erased_ = true;
    segment = make_segment(first, end, [&](SegmentWriter& out) { copy_segment(*segment, erasure, out); });
  }
}

void Table::erase_hidden() {
  Erasure erasure;
  for (const Doc doc : hidden_in_order_) {
    if (!is_erased(doc)) erasure.docs.insert(doc);
  }
  erase(erasure);
}

void Table::commit(std::string state) {
  state_ = std::move(state);
  flush();
  if (detached_) return;
  const std::string bytes = manifest();
  std::string_view in = bytes;
  const auto checksum = take<std::uint64_t>(in);
  if (checksum != checksum_) replace_file(folder_ / "manifest", bytes, Durability::kCache);
  checksum_ = checksum;
  remove_unused_files();  // Including those left by a writer that was killed at this point.
  if (std::exchange(has_erased_, false)) sync_directory(folder_);
}

std::uint64_t Table::revision_of(Doc first) const {
  const auto found = revisions_.find(first);
  return found == revisions_.end() ? 0 : found->second;
}

std::string Table::name_of(Doc first, Doc end) const {
  return fmt::format("{}-{}-{}-{}", to_hex(epoch_), revision_of(first), first, end);
}

std::unique_ptr<Segment> Table::map_segment(Doc first, Doc end) const {
  const std::string name = name_of(first, end);
  auto segment = std::make_unique<Segment>(Mapping(open_index_file(folder_ / name)), hash(name));
  if (segment->first() != first || segment->end() != end) throw Unusable();
  return segment;
}

std::unique_ptr<Segment> Table::make_segment(Doc first, Doc end,
                                             const std::function<void(SegmentWriter&)>& fill) {
  const std::string name = name_of(first, end);
  const auto write_to = [&](const ByteSink& sink) {
    SegmentWriter writer(sink, hash(name), first);
    fill(writer);
    writer.finish();
  };
  if (detached_) {
    std::string all;
    write_to([&](std::string_view bytes) { all += bytes; });
    return std::make_unique<Segment>(std::move(all), hash(name));
  }

  // No manifest lists the file yet, so it needs no temporary name. A killed writer may have left a file of
  // this name.
  make_directories(folder_);
  remove_file(folder_ / name);
  try {
    File file(folder_ / name, O_WRONLY | O_CREAT | O_EXCL);
    write_to([&](std::string_view bytes) { file.write(bytes); });
  } catch (const SystemError&) {
    remove_file(folder_ / name);
    throw;
  }
  return map_segment(first, end);
}

void Table::flush() {
  if (builder_.first() == builder_.end()) return;
  segments_.push_back(
      make_segment(builder_.first(), builder_.end(), [this](auto& out) { builder_.write(out); }));
  merge();
}

void Table::merge() {
  std::size_t from = segments_.size();
  std::uint64_t later = 0;
  for (std::size_t at = segments_.size(); at-- > 0;) {
    const std::uint64_t bytes = std::max(segments_[at]->bytes(), kSmallSegment);
    if (later + bytes > kLargestMerge) break;
    if (later >= kMergeRatio * bytes) from = at;
    later += bytes;
  }
  if (from == segments_.size()) return;

  hidden_.resize(size());
  const auto parts = std::span(segments_).subspan(from);
  auto merged = make_segment(parts.front()->first(), parts.back()->end(),
                             [&](SegmentWriter& out) { merge_segments(parts, hidden_, out); });
  recent_ = nullptr;
  segments_.resize(from);
  segments_.push_back(std::move(merged));
}

void Table::remove_unused_files() const {
  std::set<Path> used{folder_ / "manifest"};
  for (const auto& segment : segments_) used.insert(folder_ / name_of(segment->first(), segment->end()));
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(folder_, ignored)) {
    if (!used.contains(file.path())) std::filesystem::remove_all(file.path());
  }
}

}  // namespace om::index
