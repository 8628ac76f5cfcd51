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
  // When archiving: the memory was wrong, so those that it superseded become active again.
  bool revives = false;
};

struct Order {
  std::string id;
  Amendment amendment;
};

// Identifies an edit in the journal.
struct EditName {
  std::string memory;
  Time time;
};

struct Amended {
  std::vector<Memory> memories;  // Those that were named, and any that were revived.
  std::vector<EditName> edits;   // What undo() takes. Empty if nothing changed.
};

// Thrown for an edit that cannot be undone, because later ones build on it.
class ChangedSince : public Error {
 public:
  ChangedSince() : Error("that memory has been changed again since", "undo the later change first") {}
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

  // Amends several memories in one write. If `refuse` is given, an id that cannot be amended is skipped and
  // its Error is passed to `refuse`. If several memories would come to say the same, all but the first are
  // archived.
  Amended amend(std::vector<Order> orders, const std::function<void(const Error&)>& refuse = {});

  // Makes the memories as they would be without these edits, here and on every device that the journal
  // reaches. Edits that are undone already, or whose memory is forgotten, are skipped.
  std::vector<Memory> undo(const std::vector<EditName>& edits);

 private:
  void prepare(Memory& memory) const;
  void prepare(Amendment& amendment) const;
  std::vector<Revision> revisions_of(const Memory& memory, Amendment amendment, CortexWriter& writer) const;
  std::optional<Revision> revision_of(Memory memory, const Amendment& amendment,
                                      const ClaimIndex& claims) const;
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
