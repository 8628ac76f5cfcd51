// Checks the embeddings model and the reranker, and counts the records that still lack a vector.
#include <fmt/core.h>

#include "common/base/os/files.h"
#include "common/search/embedding/install.h"
#include "common/search/embedding/reranker.h"
#include "common/search/query/recall.h"
#include "common/search/vectors/filler.h"
#include "common/search/vectors/last_error.h"
#include "common/setup/health/examination.h"

namespace om::health {
namespace {

// If `vector_table` is empty, every record counts as waiting.
void count_vectors(const index::Table& table, std::optional<vectors::VectorTable> vector_table,
                   Embeddings& report) {
  if (vector_table) vector_table->check_all();
  std::uint64_t waiting = 0;
  for (const auto [first, end] :
       vector_table ? vector_table->gaps() : std::vector<vectors::Range>{{0, table.size()}}) {
    for (index::Doc doc = first; doc < end; ++doc) waiting += table.is_hidden(doc) ? 0 : 1;
  }
  report.waiting += waiting;
  report.vectors += table.size() - table.hidden_in_order().size() - waiting;
}

bool is_filler_running(const Store& store) try {
  const Path lock = store.lock_file(vectors::kFillerLock);
  return stamp_of(lock) && !Lock::try_acquire(lock);
} catch (const SystemError&) {
  return false;  // The store is read-only.
}

void examine_reranker(Examination& exam, Embeddings& report) {
  report.has_reranker = embedding::is_reranker_installed(exam.store);
  if (report.has_reranker) return;
  const std::string command = exam.advice("om-init", {"--embeddings", "--yes"});
  if (stamp_of(embedding::reranker_path(exam.store)))
    return exam.problem({"embeddings", "the reranker is damaged", command});
  exam.note(
      {"embeddings", "a reranker would put the best hits of a search first", command,
       fmt::format("it is a download of {} MB; see onememory-models(7)", embedding::kMegabytesPerDefault)});
}

}  // namespace

void examine_embeddings(Examination& exam) {
  const auto choice = embedding::configured_choice(exam.config);
  if (!choice) return;
  Embeddings& report = exam.report.embeddings.emplace();
  const auto frame = vectors::Calibration::load(exam.store);
  bool is_of_this_model = false;
  try {
    const std::string tag = open_embedder(exam.store, exam.config, *choice)->tag();
    is_of_this_model = frame && frame->tag() == tag;
  } catch (const Error& error) {
    exam.problem({.subject = "embeddings", .message = error.what(), .hint = error.problem().remedy});
  }

  Diagnostics discarded("", [](std::string_view) {});
  search::Recall(exam.store, exam.config, discarded).read([&](const search::SearchContext& indexes) {
    report = {
        .model = choice->model, .url = choice->url, .dimensions = is_of_this_model ? frame->dimensions() : 0};
    for (const auto& documents : {vectors::Documents(indexes.turns, indexes.excluded),
                                  vectors::Documents(indexes.memories, indexes.excluded)})
      count_vectors(documents.table(),
                    is_of_this_model ? indexes.vector_search.cached_vectors(documents) : std::nullopt,
                    report);
  });
  report.is_filling = report.waiting > 0 && is_filler_running(exam.store);
  examine_reranker(exam, report);
  if (const auto trouble = vectors::read_last_error(exam.store)) {
    report.last_error = {trouble->time, trouble->problem.cause};
    exam.problem({.subject = "embeddings",
                  .message = "the embeddings last failed " + exam.ago(trouble->time) +
                             " ago: " + trouble->problem.cause,
                  .command = exam.advice("om-dream"),
                  .hint = trouble->problem.remedy});
  }
}

}  // namespace om::health
