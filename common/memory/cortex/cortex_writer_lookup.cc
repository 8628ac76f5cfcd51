// CortexWriter: finding memories by id or id prefix.
#include <algorithm>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/memory/cortex/cortex_writer.h"

namespace om::memory {
namespace {

// Quotes `id` only if it looks like an id. People sometimes pass a memory's text instead, which must not end
// up in a log.
std::string described(std::string_view id) {
  const bool is_id =
      std::ranges::none_of(id, is_space) &&
      (std::ranges::any_of(id, is_digit) || id.find_first_not_of("abcdef") == std::string_view::npos);
  return is_id ? fmt::format("the id \"{}\"", abbreviate(id, 70)) : "such an id";
}

}  // namespace

UnknownId::UnknownId(std::string_view what, std::string_view id, std::size_t found)
    : UnknownId(found,
                found == 0
                    ? fmt::format("no {} has {}", what, described(id))
                    : fmt::format("more than one {} has {}, or an id with that prefix", what, described(id)),
                found == 0 ? "om-grep --all --json WORDS shows the ids"
                           : "give more of the id, or pipe in its record") {}

CortexWriter::CortexWriter(const Store& store, const WriteAccess* access, const extract::Rulebook& rules,
                           index::RefreshMode mode, Diagnostics& diagnostics,
                           const ExtractedClaims* extracted)
    : store_(store),
      access_(access),
      rules_(&rules),
      diagnostics_(&diagnostics),
      extracted_(extracted),
      claims_(store, access, rules, starts_afresh(mode, extracted),
              extracted != nullptr ? extracted->forgetting : nullptr),
      listing_(list_cortex(store)),
      memories_(store, access, std::max(mode, index::RefreshMode::kCatchUp)),
      skipped_(memories_.catch_up(listing_)),
      hand_edits_(find_hand_edits(store, listing_, memories_, now(), diagnostics)) {
  if (extracted != nullptr && extracted->from != claims_.cursor) throw index::Unusable();
  claims_.read_journal(diagnostics);
  if (extracted != nullptr) {
    for (const ExtractedClaims::OfTurn& found : extracted->turns) claims_.set_turn(found.turn, found.claims);
    claims_.cursor = extracted->to;
    if (extracted->from == DreamCursor{}) anchor_hand_edits(rules);
  }
  revise(std::move(hand_edits_.revisions));
}

std::vector<std::string> CortexWriter::ids_starting(const std::string& start) {
  if (current(start)) return {start};
  std::set<std::string> ids;
  for (const std::string_view category : kCategoryNames) {
    const std::string first = fmt::format("{}/{}", category, start);
    for (auto file = listing_.lower_bound(first);
         !start.empty() && file != listing_.end() && file->first.starts_with(first); ++file) {
      const std::string id(id_in(file->first));
      if (id.starts_with(start) && !claims_.about(id).empty()) ids.insert(id);
    }
  }
  return {ids.begin(), ids.end()};
}

Memory CortexWriter::resolve(const std::string& start, const std::string& profile) {
  claims_.release();
  std::vector<Memory> found;
  for (const std::string& id : ids_starting(to_lower(start))) {
    auto memory = current(id);
    if (memory && (profile.empty() || memory->profile == profile)) found.push_back(std::move(*memory));
  }
  if (found.size() == 1) return std::move(found.front());
  throw UnknownId("memory", start, found.size());
}

std::optional<Memory> CortexWriter::current(const std::string& id) {
  auto derived = derive(id, claims_);
  return derived ? std::optional(std::move(derived->memory)) : std::nullopt;
}

}  // namespace om::memory
