// ClaimIndex: reading the journal.
#include <unordered_map>

#include "common/memory/cortex/claim_index.h"
#include "common/memory/cortex/claim_keys.h"
#include "common/store/files/record_files.h"
#include "common/store/records/record.h"

namespace om::memory {

void ClaimIndex::read_journal(Diagnostics& diagnostics) {
  if (!is_forgetting_) return read_new_lines(diagnostics, [](std::string_view) { return false; });
  // apply_tombstones() has deleted some lines and removed quotes from others, so read the whole journal and
  // compare it with the index.
  std::unordered_multimap<std::uint64_t, index::Doc> unseen;
  for (index::Doc doc = 0; doc < table_.size(); ++doc) {
    const std::uint64_t line = table_.entry(doc).place.offset;
    if (line != 0 && !table_.is_hidden(doc)) unseen.emplace(line, doc);
  }
  journal_ = {};
  read_new_lines(diagnostics, [&](std::string_view line) {
    const auto known = unseen.find(place_of(line).offset);
    if (known == unseen.end()) return false;
    unseen.erase(known);
    return true;
  });
  for (const auto& [line, doc] : unseen) hide(doc);
}

void ClaimIndex::read_new_lines(Diagnostics& diagnostics,
                                const std::function<bool(std::string_view)>& is_known) {
  const std::vector<std::string> names = journal_files(store_);
  if (!journal_.has_no_missing_files(names)) throw index::Unusable();
  for (const std::string& name : names) {
    const bool only_grew =
        journal_.read_new(store_.journal(), name, ReadPositions::Change::kUnknown, [&](const Line& line) {
          try {
            if (!is_known(line.text)) add_journal_line(line.text);
          } catch (const SystemError&) {
            throw;
          } catch (const Error& error) {
            Problem problem = error.at((store_.journal() / name).string(), line.number);
            problem.cause += "; the line is left as it is and not used";
            diagnostics.warning(problem);
          }
        });
    if (!only_grew) throw index::Unusable();
  }
}

void ClaimIndex::add_journal_line(std::string_view line) {
  const json::Value object = parse_or_throw(document_, line);
  const std::string_view kind = kind_of(object);
  if (kind == "edit") {
    Edit edit = read_edit(object);
    if (tombstones_.covers(edit)) return;
    tombstones_.strip(edit);
    index::Builder& builder =
        table_.add({.time = edit.time, .place = place_of(line), .label = to_json(edit)});
    builder.add_key(edit.undoes ? undoing_key(edit.memory, *edit.undoes) : edit_key(edit.memory));
    if (edit.status) builder.add_key(status_key());
    for (const Evidence& evidence : edit.anchor.evidence)
      builder.add_key(anchor_key(evidence.source, evidence.turn));
    touch(edit);
  } else if (kind == "memory") {
    Memory memory = read_memory(object);
    if (memory.profile.empty()) memory.profile = kDefaultProfile;
    if (!is_memory_id(memory.id)) memory.id = extract::memory_id(memory);
    if (tombstones_.covers(memory)) return;
    tombstones_.strip(memory);
    const extract::Claim claim = extract::journal_claim(std::move(memory), *rules_);
    if (!is_forgotten(claim)) add(claim, to_json(claim), std::nullopt, place_of(line));
  } else if (kind == "verdict") {
    add_verdict(read_verdict(object), place_of(line));
  } else if (kind == "tombstone") {
    read_tombstone(object);  // Tombstones are loaded separately. This only reports a damaged one.
  } else {
    throw Error("this version does not know the record's kind", "upgrade OneMemory on this machine");
  }
}

void ClaimIndex::add_verdict(const Verdict& verdict, index::Place place) {
  if (tombstones_.covers(verdict.about)) return;
  table_.add({.time = verdict.time, .place = place, .label = to_json(verdict)})
      .add_key(verdict_key(verdict.about));
  touch(verdict);
}

}  // namespace om::memory
