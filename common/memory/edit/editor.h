// Changes to memories, as a person or an assistant asks for them. Nothing here destroys anything: each change
// is a line in the journal. For that, see common/memory/forget.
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

// Only the fields that are set are changed.
struct Amendment {
  std::optional<std::string> text;
  std::optional<Category> category;
  std::optional<Status> status;  // Active or archived.
  std::optional<bool> pinned;
  std::optional<Project> project;  // The empty one for "everywhere".
  bool keeps = false;              // Journal the status even if it is so already, for no judge to change.
};

// For one thread, which must not hold the store's WriteAccess. It may be kept.
//
// An `id` is a memory's id, or any start of it that no other has; for any other, a call throws UnknownId.
// Every call returns the memory as it now is: on disk, redacted, and found by the next search. A call that
// throws Error for its arguments has changed nothing, and neither does one that asks for what is so already.
class Editor {
 public:
  // `by` is who asks. An assistant cannot change or archive what the user wrote or pinned, and
  // no id names a suggestion for it. With a `profile`, the memories of others do not exist for it. `config`
  // and `diagnostics` must outlive it.
  Editor(Store store, const Config& config, Author by, Diagnostics& diagnostics, std::string profile = "");

  // Takes text, category, project, repo, profile, source, pinned and evidence from `memory`. A fact that is
  // known already keeps its id, evidence and pin, and is active again; the default category replaces its own
  // only if that was `chosen`. A memory that says something else is never replaced. To an assistant, what the
  // user wrote, pinned or archived comes back as it is, and its own order as a suggestion.
  Memory add(Memory memory, std::optional<Category> chosen = {});

  Memory archive(const std::string& id) { return amend(id, {.status = Status::kArchived}); }
  // Pinning, rewording or moving a suggestion keeps it: it becomes active.
  Memory amend(const std::string& id, const Amendment& amendment);

  // Many in one write. An id that cannot be amended is passed over, and its Error is given to `refuse`.
  std::vector<Memory> amend(std::span<const std::string> ids, Amendment amendment,
                            const std::function<void(const Error&)>& refuse);

 private:
  void prepare(Memory& memory) const;
  std::optional<Revision> revision_of(Memory memory, const Amendment& amendment) const;
  // `work` returns the ids of the memories to give back, and may be called again from the start.
  std::vector<Memory> settle(const std::function<std::vector<std::string>(CortexWriter&)>& work);

  Store store_;
  const Config* config_;
  Author by_;
  Diagnostics* diagnostics_;
  std::string profile_;
  ingest::Ingester ingester_;
};

}  // namespace om::memory
