#include "common/search/vectors/vector_writer.h"

#include <algorithm>
#include <exception>
#include <set>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/search/embedding/install.h"
#include "common/search/vectors/last_error.h"
#include "common/store/files/drafts.h"

namespace om::vectors {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Doc kBatch = 16;
constexpr std::chrono::seconds kBetweenSaves{2};
// Neighbours of like size are merged, which keeps their number logarithmic. Small ones all count as alike.
constexpr std::uint64_t kSmallSegment = 128 * kKiB;
constexpr std::uint64_t kLargestSegment = 48 * kMiB;

std::uint64_t key_of(const std::vector<std::string>& passages) {
  std::uint64_t key = 0;
  for (const std::string& passage : passages) key = hash(passage, key);
  return key;
}

bool should_merge(const std::shared_ptr<const Segment>& a, const std::shared_ptr<const Segment>& b) {
  const auto [less, more] = std::minmax({a->bytes(), b->bytes()});
  return a->end() == b->first() && less + more <= kLargestSegment &&
         more <= 2 * std::max(less, kSmallSegment);
}

}  // namespace

// Fills one table.
class VectorWriter::Run {
 public:
  Run(VectorWriter& filler, const Documents& documents, const Pace& pace, Clock::time_point deadline)
      : vector_writer_(filler),
        frame_(*filler.frame_),
        documents_(documents),
        pace_(pace),
        deadline_(deadline),
        shelf_(filler.store_, documents, open_segments(filler.store_, frame_, documents.name())) {}

  void run() {
    const std::vector<Range> gaps = shelf_.gaps();
    for (const Range& gap : gaps) waiting_ += gap.end - gap.first;
    if (waiting_ > 0) recall_former();
    for (const Range& gap : gaps) {
      for (Doc end = gap.end; end > gap.first && (may_embed() || has_lost_segments_);) {
        const Doc first = end - std::min(kBatch, end - gap.first);
        take({first, std::exchange(end, first)});
      }
      save_made();
    }
    while (merge_two()) continue;
    tidy();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  // A document's row: one that was there before, or a new one.
  struct Made {
    std::optional<Row> former;
    Vector vector;
    std::uint64_t key = 0;
  };

  bool may_embed() const { return vector_writer_.embedder_ && !failure_ && Clock::now() < deadline_; }

  // A memory is a new document whenever it is confirmed, so its own shelf may have its text too.
  void recall_former() {
    for (const auto& segment : vector_writer_.former_) {
      if (segment->name().table != documents_.name()) continue;
      const bool is_lost = std::ranges::none_of(shelf_.segments(), [&](const auto& kept) {
        return kept->first() <= segment->first() && kept->name().stamp == segment->name().stamp;
      });
      has_lost_segments_ |= is_lost;
      try {
        for (Doc doc = segment->first(); (is_lost || !documents_.are_turns()) && doc < segment->end(); ++doc)
          former_.emplace(segment->key(doc), segment->row(doc));
      } catch (const index::Unusable&) {
        continue;
      }
    }
  }

  void take(Range batch) {
    std::vector<std::vector<std::string>> passages;
    std::vector<std::string> texts;
    for (Doc doc = batch.end; doc-- > batch.first;) {
      const auto& own = passages.emplace_back(documents_.passages(doc));
      if (!former_.contains(key_of(own))) texts.insert(texts.end(), own.begin(), own.end());
    }
    const std::vector<Vector> vectors = embed(texts);
    std::span<const Vector> rest = vectors;
    Doc doc = batch.end;
    for (const auto& own : passages) {
      const auto former = former_.find(key_of(own));
      if (former != former_.end()) {
        made_.push_back({.former = former->second});
      } else if (own.size() <= rest.size()) {
        made_.push_back({.vector = frame_.centred(rest.first(own.size())), .key = key_of(own)});
        rest = rest.subspan(own.size());
      } else {
        save_made();  // A segment has no holes.
      }
      made_from_ = --doc;
    }
    waiting_ -= batch.end - batch.first;
    if (Clock::now() - saved_ > kBetweenSaves || made_.size() * frame_.width() > kLargestSegment / 8)
      save_made();
  }

  std::vector<Vector> embed(const std::vector<std::string>& texts) {
    try {
      if (may_embed()) return vector_writer_.embedder_->embed(texts);
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
    return {};
  }

  void save_made() {
    Rows rows;
    for (; !made_.empty(); made_.pop_back()) {
      const Made& made = made_.back();
      made.former ? rows.add(*made.former) : rows.add(made.vector, made.key);
    }
    if (rows.size() == 0) return;
    vector_writer_.former_.push_back(save(made_from_, rows));
    if (pace_.progress) pace_.progress(waiting_);
    saved_ = Clock::now();
  }

  // Since the texts were read, a sweep may have deleted the index and some of them with it.
  WriteAccess access_while_current() const {
    WriteAccess access(vector_writer_.store_);
    if (index::Table::open(vector_writer_.store_.index() / documents_.name()).epoch() !=
        documents_.table().epoch())
      throw index::Unusable();
    return access;
  }

  std::shared_ptr<const Segment> save(Doc first, const Rows& rows) {
    const Doc end = first + rows.size();
    const SegmentName name{std::string(documents_.name()), first, end, documents_.stamp(end)};
    const Path path = folder_of(vector_writer_.store_) / name.text();
    const std::string bytes = rows.file(name, frame_);
    const WriteAccess access = access_while_current();
    frame_.save(access);
    replace_file(path, bytes, Durability::kCache);
    auto segment = std::make_shared<const Segment>(name, frame_, File::open_to_read(path));
    shelf_.add(segment);
    return segment;
  }

  bool merge_two() {
    const auto pair = std::ranges::adjacent_find(shelf_.segments(), should_merge);
    if (pair == shelf_.segments().end()) return false;
    Rows rows;
    try {
      for (const auto& segment : {pair[0], pair[1]}) {
        for (Doc doc = segment->first(); doc < segment->end(); ++doc) rows.add(segment->row(doc));
      }
    } catch (const index::Unusable&) {
      return !shelf_.check_all();
    }
    save(pair[0]->first(), rows);
    return true;
  }

  // Removes the files of this table that the shelf has no use for.
  void tidy() const {
    const Path folder = folder_of(vector_writer_.store_);
    std::set<std::string> unused;
    for (const std::string& name : list_directory(folder)) {
      if (name.starts_with(documents_.name())) unused.insert(name);
    }
    for (const auto& segment : shelf_.segments()) unused.erase(segment->name().text());
    for (const std::string& name : unused) remove_file(folder / name);
  }

  VectorWriter& vector_writer_;
  const Calibration& frame_;
  const Documents& documents_;
  const Pace& pace_;
  Clock::time_point deadline_;
  VectorTable shelf_;
  std::unordered_map<std::uint64_t, Row> former_;
  bool has_lost_segments_ = false;
  std::vector<Made> made_;  // Latest first, down to `made_from_`.
  Doc made_from_ = 0;
  std::uint64_t waiting_ = 0;
  Clock::time_point saved_ = Clock::now();
  std::exception_ptr failure_;
};

VectorWriter::VectorWriter(Store store, const Config& config, const embedding::Choice& choice,
                           Diagnostics& diagnostics)
    : store_(std::move(store)),
      config_(&config),
      choice_(choice),
      diagnostics_(&diagnostics),
      frame_(Calibration::load(store_)) {
  if (!frame_) return;
  for (const std::string_view table : {"turns", "memories"})
    std::ranges::move(open_segments(store_, *frame_, table), std::back_inserter(former_));
}

void VectorWriter::open_model(const Pace& pace) {
  if (!choice_.url.empty() && !pace.may_use_network) return;
  if (choice_.url.empty() && !is_installed(store_, choice_, last_trouble(store_).has_value())) {
    if (!choice_.is_folder() && !pace.may_use_network) return;
    install(store_, choice_);
  }
  auto embedder = open_embedder(store_, *config_, choice_);
  if (!frame_ || frame_->tag() != embedder->tag() ||
      (embedder->may_change() &&
       !frame_->recognises(embedder->embed(std::vector{Calibration::probe()}).front()))) {
    frame_ = Calibration::measure(*embedder);
    former_.clear();
  }
  embedder_ = std::move(embedder);
}

void VectorWriter::fill(const Pace& pace) {
  const auto only_one = Lock::try_acquire(store_.lock_file("vectors"));
  if (!only_one) return;
  const Exclusions exclusions(*config_);
  // Without a model there may still be vectors to give back.
  std::exception_ptr failure;
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      if (!failure) note_trouble(store_, error);
      if (!failure) failure = std::current_exception();
      embedder_.reset();
    }
  };
  attempt([&] { open_model(pace); });
  const Clock::time_point deadline = Clock::now() + pace.time;
  if (frame_) {
    {
      const WriteAccess access(store_);
      frame_->save(access);
      remove_drafts(folder_of(store_));
    }
    index::retry_until_usable(index::RefreshMode::kAsSaved, [&](index::RefreshMode mode) {
      std::optional<WriteAccess> access;
      if (mode != index::RefreshMode::kAsSaved) access.emplace(store_);
      const index::TurnIndex turns(store_, access ? &*access : nullptr, mode, *diagnostics_);
      index::MemoryIndex memories(store_, access ? &*access : nullptr, mode);
      if (access) memories.catch_up(list_cortex(store_));
      access.reset();
      const search::Excluded excluded(exclusions, turns.table());
      for (const Documents& documents : {Documents(memories, excluded), Documents(turns, excluded)})
        attempt([&] { Run(*this, documents, pace, deadline).run(); });
    });
  }
  if (failure) std::rethrow_exception(failure);
  if (embedder_) clear_trouble(store_);
}

}  // namespace om::vectors
