// Adds and changes memories for the user or an assistant. Each change is appended to the journal, and nothing
// is deleted. For deletion, see common/memory/forget.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/ingest/ingester.h"
#include "common/memory/cortex/cortex_writer.h"
#include "common/store/project/project.h"

namespace om::memory {

// In characters. A memory has to fit into a context window together with many others.
constexpr std::size_t kLongestMemoryText = 2000;

// Only the fields that are set are changed.
struct Amendment {
  std::optional<std::string> text;
  std::optional<Category> category;
  std::optional<Status> status;  // Active or archived.
  std::optional<bool> pinned;
  std::optional<Project> project;  // An empty Project means all projects.
  // Journal the status even if it is unchanged, so that no judge can change it later.
  bool keeps = false;
};

// Not thread-safe, and the calling thread must not hold the store's WriteAccess. An Editor can be reused.
//
// An `id` is a memory's id or a unique prefix of it. Any other throws UnknownId. Each call returns the
// updated memory, which by then is redacted, on disk and searchable. A call changes nothing if it throws
// Error for its arguments, or if the memory is already as requested.
class Editor {
 public:
  // `by` is the author of the changes. An assistant cannot change or archive a memory that the user wrote or
  // pinned, and cannot see suggestions. If `profile` is given, memories of other profiles cannot be seen
  // either. `config` and `diagnostics` must outlive the Editor.
  Editor(Store store, const Config& config, Author by, Diagnostics& diagnostics, std::string profile = "");

  // Uses the text, category, project, repo, profile, source, pin and evidence of `memory`. If the fact is
  // already stored, it keeps its id, evidence and pin and becomes active again. The default category replaces
  // the stored one only if it is passed as `chosen`. A memory with a different meaning is never replaced.
  // A memory that is given as a suggestion is stored as one.
  //
  // For an assistant, a memory that the user wrote, pinned or archived is returned unchanged, and an
  // unconfirmed instruction is stored as a suggestion.
  Memory add(Memory memory, std::optional<Category> chosen = {});

  Memory archive(const std::string& id) { return amend(id, {.status = Status::kArchived}); }
  // Pinning, rewording or moving a suggestion also makes it active.
  Memory amend(const std::string& id, const Amendment& amendment);

  // Amends several memories in one write. An id that cannot be amended is skipped, and its Error is passed to
  // `refuse`.
  std::vector<Memory> amend(std::span<const std::string> ids, Amendment amendment,
                            const std::function<void(const Error&)>& refuse);

 private:
  void prepare(Memory& memory) const;
  std::optional<Revision> revision_of(Memory memory, const Amendment& amendment) const;
  // `work` returns the ids of the memories to return. It may be called more than once.
  std::vector<Memory> with_writer(const std::function<std::vector<std::string>(CortexWriter&)>& work);

  Store store_;
  const Config* config_;
  Author by_;
  Diagnostics* diagnostics_;
  std::string profile_;
  ingest::Ingester ingester_;
};

}  // namespace om::memory
