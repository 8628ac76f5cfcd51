#include "common/search/vectors/vector_writer.h"

#include <algorithm>
#include <exception>
#include <set>
#include <thread>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/search/embedding/embedder.h"
#include "common/search/embedding/install.h"
#include "common/search/vectors/fill_order.h"
#include "common/search/vectors/last_error.h"
#include "common/store/files/drafts.h"

namespace om::vectors {
namespace {

using Clock = std::chrono::steady_clock;

// The time limit is checked between batches. A batch ends after this many documents, or passages.
constexpr std::size_t kDocumentsOfBatch = 32;
constexpr std::size_t kPassagesOfBatch = 64;
// With less time than this, a transformer's batches are smaller, and a long turn waits for a later run.
constexpr std::chrono::seconds kHurry{1};
constexpr std::size_t kPassagesInHurry = 8;
constexpr std::size_t kMostPassagesInHurry = 24;
constexpr std::chrono::seconds kBetweenSaves{2};
// Adjacent segments of similar size are merged, which keeps their number logarithmic. Segments smaller than
// kSmallSegment count as having that size.
constexpr std::uint64_t kSmallSegment = 128 * kKiB;
constexpr std::uint64_t kLargestSegment = 48 * kMiB;

constexpr std::chrono::milliseconds kBetweenTries{10};
// Time for a command that is deleting the whole store to get on with it.
constexpr std::chrono::milliseconds kPauseAfterDeletion{250};

// Forgetting deletes the cache, so after that the texts and vectors in memory may be of forgotten records.
struct CacheDeleted : std::exception {};

// Gives up if the store is deleted, because taking the lock would create it again.
std::optional<Lock> lock_vectors(const Store& store, Clock::time_point deadline) {
  while (stamp_of(store.root())) {
    auto lock = Lock::try_acquire(store.lock_file("vectors"));
    if (lock || Clock::now() >= deadline) return lock;
    std::this_thread::sleep_for(kBetweenTries);
  }
  return std::nullopt;
}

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
  Run(VectorWriter& writer, const Documents& documents, const FillOptions& options,
      Clock::time_point deadline)
      : writer_(writer),
        calibration_(*writer.calibration_),
        documents_(documents),
        options_(options),
        deadline_(deadline),
        vectors_(writer.store_, documents, open_segments(writer.store_, calibration_, documents.name())) {}

  FillResult run() {
    const std::vector<Range> gaps = may_embed() && documents_.are_turns()
                                        ? newest_first(vectors_.gaps(), documents_.table())
                                        : vectors_.gaps();
    for (const Range& gap : gaps) waiting_ += gap.end - gap.first;
    if (waiting_ > 0) collect_reusable();
    for (const Range& gap : gaps) {
      for (Doc end = gap.end; end > gap.first && (may_embed() || has_lost_segments_);)
        end = take_batch({gap.first, end});
      save_pending();
    }
    while (merge_two()) continue;
    remove_unused_files();
    if (failure_) std::rethrow_exception(failure_);
    if (gaps.empty()) return FillResult::kIdle;
    return vectors_.gaps().empty() ? FillResult::kFinished : FillResult::kUnfinished;
  }

 private:
  // A document's row, either reused from an old segment or newly computed.
  struct PendingRow {
    std::optional<Row> reused;
    std::vector<Vector> vectors;
    std::uint64_t key = 0;
  };

  bool may_embed() const { return writer_.embedder_ && !failure_ && Clock::now() < deadline_; }

  // Collects the rows that can be reused. A memory becomes a new document each time it is confirmed, so for
  // memories the current segments are included too.
  void collect_reusable() {
    for (const auto& segment : writer_.former_) {
      if (segment->name().table != documents_.name()) continue;
      const bool is_lost = std::ranges::none_of(vectors_.segments(), [&](const auto& kept) {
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

  // Takes one batch from the end of `gap`, and returns where it starts.
  Doc take_batch(Range gap) {
    const bool is_hurried = may_embed() && writer_.embedder_->is_transformer() && options_.time < kHurry;
    std::vector<std::vector<std::string>> passages;
    std::vector<std::string> texts;
    Range batch{gap.end, gap.end};
    while (batch.first > gap.first && passages.size() < kDocumentsOfBatch &&
           texts.size() < (is_hurried ? kPassagesInHurry : kPassagesOfBatch)) {
      const auto& own = passages.emplace_back(documents_.passages(--batch.first));
      if (!former_.contains(key_of(own))) texts.insert(texts.end(), own.begin(), own.end());
    }
    if (is_hurried && texts.size() > kMostPassagesInHurry) deadline_ = Clock::time_point::min();
    const std::vector<Vector> vectors = embed(texts);
    std::span<const Vector> rest = vectors;
    Doc doc = batch.end;
    for (const auto& own : passages) {
      const auto reused = former_.find(key_of(own));
      if (reused != former_.end()) {
        pending_.push_back({.reused = reused->second});
      } else if (own.size() <= rest.size()) {
        pending_.push_back(
            {.vectors = calibration_.each_centred(rest.first(own.size())), .key = key_of(own)});
        rest = rest.subspan(own.size());
      } else {
        save_pending();  // A segment must cover consecutive documents.
      }
      pending_from_ = --doc;
    }
    waiting_ -= batch.end - batch.first;
    if (Clock::now() - saved_ > kBetweenSaves || pending_.size() * calibration_.width() > kLargestSegment / 8)
      save_pending();
    return batch.first;
  }

  std::vector<Vector> embed(const std::vector<std::string>& texts) {
    if (may_embed()) writer_.require_cache();
    try {
      if (may_embed()) return writer_.embedder_->embed(texts);
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
    return {};
  }

  void save_pending() {
    Rows rows;
    for (; !pending_.empty(); pending_.pop_back()) {
      const PendingRow& row = pending_.back();
      row.reused ? rows.add(*row.reused) : rows.add(row.vectors, row.key);
    }
    if (rows.size() == 0) return;
    writer_.former_.push_back(save(pending_from_, rows));
    if (options_.progress) options_.progress(waiting_);
    saved_ = Clock::now();
  }

  // Throws if the cache was deleted or the index replaced after the texts were read.
  WriteAccess access_while_current() const {
    writer_.require_cache();  // Taking the lock would create a deleted store again.
    WriteAccess access(writer_.store_);
    writer_.require_cache();
    if (index::Table::open(writer_.store_.index() / documents_.name()).epoch() != documents_.table().epoch())
      throw index::Unusable();
    return access;
  }

  std::shared_ptr<const Segment> save(Doc first, const Rows& rows) {
    const Doc end = first + rows.size();
    const SegmentName name{std::string(documents_.name()), first, end, documents_.stamp(end)};
    const Path path = folder_of(writer_.store_) / name.text();
    const std::string bytes = rows.file(name, calibration_);
    const WriteAccess access = access_while_current();
    replace_file(path, bytes, Durability::kCache);
    auto segment = std::make_shared<const Segment>(name, calibration_, File::open_to_read(path));
    vectors_.add(segment);
    return segment;
  }

  bool merge_two() {
    const auto pair = std::ranges::adjacent_find(vectors_.segments(), should_merge);
    if (pair == vectors_.segments().end()) return false;
    Rows rows;
    try {
      for (const auto& segment : {pair[0], pair[1]}) {
        for (Doc doc = segment->first(); doc < segment->end(); ++doc) rows.add(segment->row(doc));
      }
    } catch (const index::Unusable&) {
      return !vectors_.check_all();
    }
    save(pair[0]->first(), rows);
    return true;
  }

  // Deletes this table's files that are no longer in use.
  void remove_unused_files() const {
    const Path folder = folder_of(writer_.store_);
    std::set<std::string> unused;
    for (const std::string& name : list_directory(folder)) {
      if (name.starts_with(documents_.name())) unused.insert(name);
    }
    for (const auto& segment : vectors_.segments()) unused.erase(segment->name().text());
    for (const std::string& name : unused) remove_file(folder / name);
  }

  VectorWriter& writer_;
  const Calibration& calibration_;
  const Documents& documents_;
  const FillOptions& options_;
  Clock::time_point deadline_;
  VectorTable vectors_;
  std::unordered_map<std::uint64_t, Row> former_;
  bool has_lost_segments_ = false;
  std::vector<PendingRow> pending_;  // Latest first; the last one is document `pending_from_`.
  Doc pending_from_ = 0;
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
      calibration_(Calibration::load(store_)) {
  if (!calibration_) return;
  for (const std::string_view table : {"turns", "memories"})
    std::ranges::move(open_segments(store_, *calibration_, table), std::back_inserter(former_));
}

void VectorWriter::open_model(const FillOptions& options) {
  if (!calibration_) calibration_ = Calibration::load(store_);  // The previous writer may have made it.
  if (!choice_.url.empty() && !options.may_use_network) return;
  if (choice_.url.empty() && !is_installed(store_, choice_, read_last_error(store_).has_value())) {
    if (!choice_.is_folder() && !options.may_use_network) return;
    // Embeddings may have been turned off while this writer waited for the lock.
    if (embedding::configured_choice(Config(store_.config())) != choice_) return;
    install(store_, choice_);
  }
  auto embedder = open_embedder(store_, *config_, choice_);
  if (!calibration_ || calibration_->tag() != embedder->tag() ||
      (embedder->may_change() &&
       !calibration_->recognises(embedder->embed(std::vector{Calibration::probe()}).front()))) {
    calibration_ = Calibration::measure(*embedder);
    former_.clear();
  }
  embedder_ = std::move(embedder);
}

void VectorWriter::require_cache() const {
  if (!Calibration::load(store_)) throw CacheDeleted();
}

void VectorWriter::create_cache() const {
  if (const auto saved = Calibration::load(store_); !saved || saved->id() != calibration_->id()) {
    // If a dream has deleted the cache, it may still have memories to remove.
    const Lock dream_lock = Lock::acquire(store_.lock_file("dream"));
    calibration_->save(WriteAccess(store_));
  }
  if (const auto access = WriteAccess::if_free(store_)) remove_drafts(folder_of(store_));
}

// Continues after a failure: old vectors can be reused even without a model.
void VectorWriter::attempt(const std::function<void()>& work) try { work(); } catch (const Error& error) {
  if (!failure_) save_last_error(store_, error);
  if (!failure_) failure_ = std::current_exception();
  embedder_.reset();
}

FillResult VectorWriter::fill_tables(const FillOptions& options, Clock::time_point deadline) {
  const Exclusions exclusions(*config_);
  create_cache();
  return index::retry_until_usable(index::RefreshMode::kAsSaved, [&](index::RefreshMode mode) {
    require_cache();
    std::optional<WriteAccess> access;
    if (mode != index::RefreshMode::kAsSaved) access.emplace(store_);
    const index::TurnIndex turns(store_, access ? &*access : nullptr, mode, *diagnostics_);
    index::MemoryIndex memories(store_, access ? &*access : nullptr, mode);
    if (access) memories.catch_up(list_cortex(store_));
    access.reset();
    const search::Excluded excluded(exclusions, turns.table());
    FillResult result = FillResult::kIdle;
    for (const Documents& documents : {Documents(memories, excluded), Documents(turns, excluded)})
      attempt([&] { result = std::max(result, Run(*this, documents, options, deadline).run()); });
    return result;
  });
}

FillResult VectorWriter::fill(const FillOptions& options) {
  const Clock::time_point start = Clock::now();
  const auto lock = lock_vectors(store_, options.waits ? start + options.time : start);
  if (!lock) return FillResult::kBusy;
  const Clock::duration time_left = options.time - (Clock::now() - start);
  failure_ = nullptr;
  attempt([&] { open_model(options); });
  const Clock::time_point deadline = Clock::now() + time_left;

  std::optional<FillResult> result;
  // The lock's file goes when the store is deleted.
  while (!result && calibration_ && stamp_of(store_.lock_file("vectors"))) {
    try {
      result = fill_tables(options, deadline);
    } catch (const CacheDeleted&) {
      std::this_thread::sleep_for(kPauseAfterDeletion);
    }
  }
  if (failure_) std::rethrow_exception(failure_);
  if (!embedder_) return FillResult::kIdle;
  clear_last_error(store_);
  return result.value_or(FillResult::kIdle);
}

}  // namespace om::vectors
