#include "common/memory/edit/editor.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/memory/cortex/authority.h"
#include "common/memory/dream/dream.h"
#include "common/memory/dream/similar_pairs.h"
#include "common/memory/edit/same_statement.h"
#include "common/memory/export/purge_exports.h"
#include "common/search/query/fading.h"

namespace om::memory {
namespace {

bool is_invisible(std::string_view text) {
  while (!text.empty()) {
    const char32_t c = take_character(text);
    const bool is_unseen = c <= ' ' || (c >= 0x7F && c <= 0xA0) || (c >= 0x2000 && c <= 0x200F) ||
                           (c >= 0x2028 && c <= 0x202F) || (c >= 0x205F && c <= 0x206F) || c == 0xFEFF;
    if (!is_unseen) return false;
  }
  return true;
}

// Returns the id derived from the memory's text, unless a memory with a different meaning has it. In that
// case it tries a sequence of hashes, which is the same on every device. The search continues past one unused
// id, whose memory may have been forgotten.
std::string id_to_add_under(const Memory& memory, CortexWriter& writer) {
  std::string first_unused_id;
  for (std::string id = memory.id;; id = to_hex(hash_fields({id, memory.text})).substr(0, id.size())) {
    if (const auto known = writer.current(id)) {
      if (says_the_same(*known, memory)) return id;
    } else if (first_unused_id.empty()) {
      first_unused_id = id;
    } else {
      return first_unused_id;
    }
  }
}

// Correcting or pinning a suggestion implies keeping it.
Amendment with_implied_status(const Memory& memory, Amendment amendment) {
  const bool shows_interest =
      amendment.text || amendment.category || amendment.project || amendment.pinned == true;
  if (memory.status == Status::kSuggested && shows_interest && !amendment.status)
    amendment.status = Status::kActive;
  return amendment;
}

Error forgotten_error() {
  return Error("the user asked for that to be forgotten, so it is not saved",
               "only the user can store it again");
}

void check_assistants_change(Memory memory, const Amendment& amendment, ClaimIndex& claims) {
  if (is_users_own(memory) || is_kept(claims.edits_of(memory.id))) {
    throw Error(fmt::format("the user {} {}, so only they can change or archive it",
                            is_users_own(memory) ? "wrote or pinned" : "chose to keep", memory.id),
                "ask the user to run om-edit");
  }
  if (!amendment.text || claims.states_forgotten_fact(memory, Time::min())) return;
  memory.text = *amendment.text;
  if (claims.states_forgotten_fact(memory, Time::min())) throw forgotten_error();
}

// Whether a move gives the memory the same text and place as one that `earlier` has moved.
bool repeats_another(const Revision& revision, const std::vector<Revision>& earlier) {
  return revision.edit.project && std::ranges::any_of(earlier, [&](const Revision& other) {
           return other.edit.project == revision.edit.project && other.result->status == Status::kActive &&
                  other.result->text == revision.result->text &&
                  other.result->profile == revision.result->profile;
         });
}

// Returns nothing if there is no such edit, or if it is undone already.
std::optional<Edit> undoing_of(const EditName& name, Author by, ClaimIndex& claims) {
  const std::vector<Edit> edits = claims.edits_of(name.memory);
  const auto edit = std::ranges::find(edits, name.time, &Edit::time);
  if (edit == edits.end() || edit->by != by) return std::nullopt;
  const auto is_later_edit = [&](const Edit& other) {
    return other.time > name.time && other.superseded_by.empty();
  };
  const auto is_added_later = [&](const extract::Claim* claim) { return claim->is_added_again_after(*edit); };
  if (std::ranges::any_of(edits, is_later_edit) ||
      std::ranges::any_of(claims.about(name.memory), is_added_later))
    throw ChangedSince();
  return Edit{.memory = name.memory, .time = now(), .by = by, .undoes = name.time, .created = edit->created};
}

}  // namespace

Editor::Editor(Store store, const Config& config, Author by, Diagnostics& diagnostics, std::string profile)
    : store_(std::move(store)),
      config_(&config),
      by_(by),
      diagnostics_(&diagnostics),
      profile_(std::move(profile)),
      ingester_(store_, config, profile_.empty() ? std::string(kDefaultProfile) : profile_, diagnostics) {}

void Editor::prepare(Memory& memory) const {
  if (is_invisible(memory.text)) throw Error("the text is empty", "give one short statement");
  if (contains(memory.text, {"\0", 1}))
    throw Error("the text has a NUL byte", "give it as UTF-8, or as UTF-16 with a byte order mark");
  if (count_characters(memory.text) > kLongestMemoryText) {
    throw Error(fmt::format("the text is over {} characters", kLongestMemoryText),
                "store one short statement at a time");
  }
  memory.text = repair_utf8(memory.text);
  if (!ingester_.prepare(memory)) throw Error("that is only recalled text, which is already stored");
}

Memory Editor::add(Memory memory, std::optional<Category> chosen) {
  Memory fresh{.text = std::move(memory.text),
               .category = chosen.value_or(memory.category),
               .status = memory.status == Status::kSuggested ? Status::kSuggested : Status::kActive,
               .confidence = by_ == Author::kUser ? 1 : Memory().confidence,
               .project = std::move(memory.project),
               .repo = std::move(memory.repo),
               .profile = std::move(memory.profile),
               .source = std::move(memory.source),
               .by = by_,
               .pinned = memory.pinned,
               .evidence = std::move(memory.evidence)};
  prepare(fresh);
  return index::retry_until_usable(index::RefreshMode::kCatchUp, [&](index::RefreshMode mode) {
    const WriteAccess access(store_);
    CortexWriter writer(store_, &access, ingester_.rules(), mode, *diagnostics_);
    Memory added = fresh;
    added.id = id_to_add_under(fresh, writer);
    if (auto known = writer.current(added.id)) {
      if (by_ != Author::kUser && is_users_own(*known)) return std::move(*known);
      added.pinned |= known->pinned;
      if (!chosen && added.category == Memory().category) added.category = known->category;
    }
    writer.import({added});
    writer.finish();
    auto stored = writer.current(added.id);
    if (!stored && by_ != Author::kUser) throw forgotten_error();
    if (!stored)
      throw Error("its project was forgotten with a date in the future", "check your devices' clocks");
    return std::move(*stored);
  });
}

void Editor::prepare(Amendment& amendment) const {
  if (amendment.status == Status::kSuperseded)
    throw Error("only a later fact can supersede a memory", "archive it instead");
  if (amendment.status == Status::kSuggested)
    throw Error("only om-dream can make a memory a suggestion", "archive it instead");
  if (!amendment.text) return;
  Memory worded{.text = *amendment.text};
  prepare(worded);
  amendment.text = worded.text;
}

Memory Editor::amend(const std::string& id, const Amendment& amendment) {
  return amend({{id, amendment}}).memories.at(0);
}

Amended Editor::amend(std::vector<Order> orders, const std::function<void(const Error&)>& refuse) {
  for (Order& order : orders) prepare(order.amendment);
  std::vector<Error> refusals;
  Amended amended;
  amended.memories = with_writer([&](CortexWriter& writer) {
    refusals.clear();
    amended.edits.clear();
    std::vector<std::string> found;
    std::set<std::string> seen;
    std::vector<Revision> revisions;
    for (const Order& order : orders) {
      try {
        const Memory memory = writer.resolve(order.id, profile_);
        if (memory.status == Status::kSuggested && by_ != Author::kUser)
          throw UnknownId("memory", order.id, 0);
        if (!seen.insert(memory.id).second) continue;
        std::vector<Revision> own = revisions_of(memory, order.amendment, writer);
        if (!own.empty() && repeats_another(own.front(), revisions))
          own = revisions_of(memory, {.status = Status::kArchived}, writer);
        found.push_back(memory.id);
        for (Revision& revision : own) {
          const Edit& edit = revision.edit;
          if (seen.insert(edit.memory).second) found.push_back(edit.memory);
          amended.edits.push_back({edit.memory, edit.time});
          revisions.push_back(std::move(revision));
        }
      } catch (const Error& error) {
        if (!refuse) throw;
        refusals.push_back(error);
      }
    }
    writer.revise(std::move(revisions));
    return found;
  });
  for (const Error& error : refusals) refuse(error);
  return amended;
}

std::vector<Memory> Editor::undo(const std::vector<EditName>& edits) {
  return with_writer([&](CortexWriter& writer) {
    std::vector<std::string> ids;
    std::vector<Revision> revisions;
    for (const EditName& name : edits) {
      const auto memory = writer.current(name.memory);
      if (!memory || (!profile_.empty() && memory->profile != profile_)) continue;
      ids.push_back(name.memory);
      if (auto edit = undoing_of(name, by_, writer.claims())) revisions.push_back({std::move(*edit)});
    }
    writer.revise(std::move(revisions));
    return ids;
  });
}

// The memory's own revision comes first. There is none if the memory is already as requested.
std::vector<Revision> Editor::revisions_of(const Memory& memory, Amendment amendment,
                                           CortexWriter& writer) const {
  ClaimIndex& claims = writer.claims();
  if (by_ != Author::kUser) check_assistants_change(memory, amendment, claims);
  amendment = with_implied_status(memory, std::move(amendment));
  amendment.keeps &= !is_users_own(memory) && !is_kept(claims.edits_of(memory.id));
  auto own = revision_of(memory, amendment, claims);
  if (!own) return {};
  std::vector<Revision> revisions{std::move(*own)};
  if (!amendment.revives || memory.status != Status::kActive) return revisions;
  for (Memory& old : writer.memories().superseded_by(memory.id)) {
    // Another wording of the same fact is just as wrong.
    if (are_duplicates(old, memory, claims.rules())) continue;
    if (auto revival = revision_of(std::move(old), {.status = Status::kActive}, claims))
      revisions.push_back(std::move(*revival));
  }
  return revisions;
}

std::optional<Revision> Editor::revision_of(Memory memory, const Amendment& amendment,
                                            const ClaimIndex& claims) const {
  // Date the edit after the memory's last update, even if another device's clock is ahead.
  Time time = std::max(now(), memory.updated.value_or(Time()) + std::chrono::milliseconds(1));
  while (claims.is_undone(memory.id, time)) time += std::chrono::milliseconds(1);
  Edit edit{.memory = memory.id, .time = time, .by = by_};
  // If the user submits the same text, that still makes them its author.
  if (amendment.text && (*amendment.text != memory.text || (by_ == Author::kUser && memory.by != by_)))
    edit.text = amendment.text;
  if (amendment.category != memory.category) edit.category = amendment.category;
  if (amendment.pinned != memory.pinned) edit.pinned = amendment.pinned;
  if (amendment.project && amendment.project->root != memory.project) edit.project = amendment.project->root;

  Memory shown = memory;
  search::Fading(store_, *config_, now()).apply(shown);
  if (amendment.keeps || amendment.status != memory.status || amendment.status != shown.status)
    edit.status = amendment.status;
  if (!edit.text && !edit.category && !edit.pinned.has_value() && !edit.project && !edit.status)
    return std::nullopt;

  if (edit.project) {
    // Replace a prefix such as "In shop: ", which names the old project.
    std::string_view text = memory.text;
    const bool had_lead = !memory.project.empty() && consume(text, extract::project_prefix(memory));
    memory.project = amendment.project->root;
    memory.repo = amendment.project->repo;
    if (had_lead && !edit.text) {
      edit.text = extract::project_prefix(memory).append(text);
      edit.text->front() = to_upper(edit.text->front());
    }
  }
  memory.text = edit.text.value_or(memory.text);
  memory.category = edit.category.value_or(memory.category);
  memory.pinned = edit.pinned.value_or(memory.pinned);
  memory.status = edit.status.value_or(memory.status);
  if (memory.status != Status::kSuperseded) memory.superseded_by.clear();
  return Revision{std::move(edit), std::move(memory)};
}

std::vector<Memory> Editor::with_writer(const std::function<std::vector<std::string>(CortexWriter&)>& work) {
  const extract::Rulebook rules = extract::Rulebook::of(store_);
  // With an incomplete claim index, memories extracted from turns would appear not to exist. A dream
  // completes the index.
  for (int dreams = 0;; ++dreams) {
    std::vector<Change> changes;
    auto memories = index::retry_until_usable(index::RefreshMode::kCatchUp, [&](index::RefreshMode mode) {
      const WriteAccess access(store_);
      CortexWriter writer(store_, &access, rules, mode, *diagnostics_);
      std::optional<std::vector<Memory>> updated;
      if (!writer.is_complete()) return updated;
      const std::vector<std::string> ids = work(writer);
      changes = writer.finish();
      updated.emplace();
      for (const std::string& id : ids) {
        if (auto memory = writer.current(id)) updated->push_back(std::move(*memory));
      }
      return updated;
    });
    purge_blocks(store_, *config_, changes, *diagnostics_);
    if (memories) return std::move(*memories);
    if (dreams == 2) throw Error("the rules or the journal keep changing", "try again");
    dream(store_, *config_, {.rebuild = dreams > 0}, *diagnostics_);
  }
}

}  // namespace om::memory
