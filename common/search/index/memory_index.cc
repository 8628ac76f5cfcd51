#include "common/search/index/memory_index.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <unordered_map>

#include "common/base/text/unicode.h"
#include "common/base/util/hash.h"
#include "common/store/redact/redact.h"

namespace om::index {
namespace {

Table memory_table(const Store& store, RefreshMode mode) {
  const Path folder = store.index() / "memories";
  if (mode == RefreshMode::kRebuild) return Table(folder);
  try {
    Table table = Table::open(folder);
    // Each change to a memory leaves a hidden document behind.
    const bool mostly_hidden = table.hidden_in_order().size() > 1000 + table.size() / 2;
    if (mode == RefreshMode::kAsSaved || !mostly_hidden) return table;
  } catch (const Unusable&) {
    // Rebuild here: if the caller retried with kRebuild, it would also rebuild the much larger turn index.
    if (mode == RefreshMode::kAsSaved) throw;
  }
  return Table(folder);
}

std::uint64_t successor_key(std::string_view id) { return hash_fields({"superseded by", id}); }

std::uint32_t seconds_of(Time time) {
  const std::int64_t seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
  return static_cast<std::uint32_t>(
      std::clamp<std::int64_t>(seconds, 0, std::numeric_limits<std::uint32_t>::max()));
}

// A mistake in the config is reported elsewhere, and must not stop a search.
Redactor redactor_of(const Store& store) {
  try {
    return Redactor(Config(store.config()));
  } catch (const Error&) {
    return Redactor();
  }
}

// A user may have typed a secret into any field. The file then counts as edited, so the next dream redacts it
// on disk.
void redact_secrets(const Redactor& redactor, MemoryFile& file) {
  const Memory as_read = file.memory;
  redactor.redact(file.memory);
  if (!file.edit && file.memory != as_read) file.edit.emplace();
}

}  // namespace

MemoryIndex::MemoryIndex(const Store& store, const WriteAccess* access, RefreshMode mode,
                         Tombstones tombstones)
    : store_(store),
      tombstones_(std::move(tombstones)),
      table_(memory_table(store, mode)),
      is_as_saved_(mode == RefreshMode::kAsSaved) {
  if (access == nullptr) table_.detach();
}

std::optional<Memory> MemoryIndex::load(Doc doc) const {
  const Entry entry = table_.entry(doc);
  std::optional<MemoryFile> file;
  try {
    file = read_memory_file(store_, std::string(entry.label));
  } catch (const Error&) {
    file.reset();  // The next dream reports it.
  }
  if (is_as_saved_ && (!file || file->stamp != entry.place.offset)) throw Unusable();
  if (!file || tombstones_.covers(file->memory)) return std::nullopt;
  tombstones_.strip(file->memory);
  return std::move(file->memory);
}

std::optional<Memory> MemoryIndex::find(std::string_view id) const {
  const std::vector<Doc> docs = table_.find_visible(hash(id));
  return docs.empty() ? std::nullopt : load(docs.front());
}

std::vector<Memory> MemoryIndex::superseded_by(std::string_view id) const {
  std::vector<Memory> found;
  for (const Doc doc : table_.find_visible(successor_key(id))) {
    if (auto memory = load(doc)) found.push_back(std::move(*memory));
  }
  return found;
}

std::map<Doc, MemoryIndex::Overlap> MemoryIndex::overlapping(const std::vector<std::uint64_t>& terms) const {
  std::map<Doc, Overlap> found;
  for (const std::uint64_t term : terms) {
    for (const Doc doc : table_.visible_with(facet_term(Facet::kSignatureTerm, bytes_of(term))))
      found[doc].shared.push_back(term);
  }
  for (auto& [doc, overlap] : found) overlap.terms = table_.entry(doc).place.size;
  return found;
}

std::vector<Memory> MemoryIndex::revealing(const FactSignature& fact,
                                           FactSignature (*signature_of)(const Memory&)) const {
  std::vector<Memory> found;
  for (const auto& [doc, overlap] : overlapping(fact.terms)) {
    if (overlap.shared.size() != std::min(overlap.terms, fact.terms.size())) continue;
    if (auto memory = load(doc); memory && fact.is_revealed_by(signature_of(*memory)))
      found.push_back(std::move(*memory));
  }
  return found;
}

void MemoryIndex::erase_hidden() {
  table_.erase_hidden();
  table_.commit("");
}

std::vector<MemoryIndex::Skipped> MemoryIndex::catch_up(const CortexListing& listing) {
  std::unordered_map<std::string_view, std::uint64_t> unindexed(listing.begin(), listing.end(),
                                                                listing.size());
  for (Doc doc = 0; doc < table_.size(); ++doc) {
    if (table_.is_hidden(doc)) continue;
    const Entry entry = table_.entry(doc);
    if (const auto file = unindexed.find(entry.label);
        file != unindexed.end() && file->second == entry.place.offset) {
      unindexed.erase(file);
    } else {
      table_.hide(doc);
    }
  }

  std::set<std::string> names;
  for (const auto& [name, stamp] : unindexed) names.emplace(name);
  std::vector<Skipped> skipped;
  std::optional<Redactor> redactor;
  for (const std::string& name : names) {
    std::optional<MemoryFile> file;
    std::optional<Problem> problem;
    try {
      file = read_memory_file(store_, name);
    } catch (const Error& error) {
      problem = error.problem();
    }
    if (file) {
      if (!redactor) redactor = redactor_of(store_);
      redact_secrets(*redactor, *file);
      add(name, *file);
    } else {
      skipped.push_back({name, problem});
    }
  }
  table_.commit("");
  return skipped;
}

void MemoryIndex::add(const std::string& name, const MemoryFile& file) {
  const Memory& memory = file.memory;
  const FactSignature signature = FactSignature::of(memory);
  Builder& builder =
      table_.add({.time = memory.updated.value_or(Time()),
                  .stats = {.merit = static_cast<std::uint8_t>(std::lround(100 * memory.confidence))},
                  .place = {.offset = file.stamp,
                            .size = static_cast<std::uint32_t>(signature.terms.size()),
                            .check = seconds_of(memory.created.value_or(Time()))},
                  .label = name});
  builder.add_key(hash(memory.id));
  if (memory.status == Status::kSuperseded) builder.add_key(successor_key(memory.superseded_by));
  builder.add_text(memory.text, kFullWeight);
  // Also index the user's own wording, so that "based in" finds a memory that says "lives in".
  if (!memory.evidence.empty() && memory.by == Author::kRules)
    builder.add_text(memory.evidence.back().quote, kLightWeight);

  builder.add_facet(Facet::kProfile, memory.profile);
  builder.add_facet(Facet::kCategory, name_of(memory.category));
  builder.add_facet(Facet::kStatus, name_of(memory.status));
  builder.add_facet(Facet::kProject, memory.project);
  if (!memory.repo.empty()) builder.add_facet(Facet::kProject, memory.repo);
  if (!memory.source.empty()) builder.add_facet(Facet::kSource, memory.source);
  for (const Evidence& evidence : memory.evidence) builder.add_facet(Facet::kSource, evidence.source);
  for (const std::string& entity : memory.entities) builder.add_facet(Facet::kEntity, fold(entity));
  for (const std::uint64_t term : signature.terms) builder.add_facet(Facet::kSignatureTerm, bytes_of(term));
  if (memory.pinned) builder.add_facet(Facet::kFlag, kPinnedFlag);
  if (file.edit) builder.add_facet(Facet::kFlag, kEditedFlag);
}

}  // namespace om::index
