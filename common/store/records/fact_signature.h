// A signature of a fact that does not depend on its wording: "Is allergic to peanuts" and "Has a peanut
// allergy" have the same one. It holds hashes and no text, so a tombstone can store it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "common/store/records/memory.h"

namespace om {

struct FactSignature {
  // The user's relation to the subject. The numbers are stored (as "stance"), so they must not change.
  enum class Relation { kNone, kPreference, kHome, kWork, kOrigin, kStudy, kTravel };

  std::uint64_t profile = 0;
  std::uint64_t project = 0;  // 0 if the fact applies everywhere.
  std::uint64_t person = 0;   // Hash of the relative or friend that it is about; 0 for the user.
  Relation relation = Relation::kNone;
  bool is_negative = false;
  std::vector<std::uint64_t> terms;  // The hashes of its subject_terms(), sorted.
  // Flat lists of pairs of terms that together name one thing. Capitalised pairs such as "New York" are
  // names, and others such as "data engineer" are compounds.
  std::vector<std::uint64_t> names;
  std::vector<std::uint64_t> compounds;

  static FactSignature of(const Memory& memory);

  // Whether `other` reveals this fact, by stating all of it or most of it. Part of a name does not count:
  // "York" is not "New York", though "Lisbon" matches "Lisbon, Portugal".
  bool is_revealed_by(const FactSignature& other) const;

  bool operator==(const FactSignature&) const = default;
};

// Returns the terms of a text that can be the subject of a fact.
std::vector<std::string> subject_terms(std::string_view text);

FactSignature read_signature(json::Value object);
void write_json(json::Writer& out, const FactSignature& signature);

// A collection of signatures, each with an attached value, indexed by term for fast matching.
template <typename Note>
class SignatureMap {
 public:
  bool empty() const { return notes_.empty(); }

  void add(FactSignature signature, Note note) {
    for (const std::uint64_t term : signature.terms) by_term_[term].push_back(notes_.size());
    notes_.emplace_back(std::move(signature), std::move(note));
  }

  // Whether `other` reveals a stored fact whose value passes `test`.
  template <typename Test>
  bool any_revealed_by(const FactSignature& other, Test test) const {
    for (const std::uint64_t term : other.terms) {
      const auto found = by_term_.find(term);
      if (found == by_term_.end()) continue;
      for (const std::size_t at : found->second) {
        if (notes_[at].first.is_revealed_by(other) && test(notes_[at].second)) return true;
      }
    }
    return false;
  }

 private:
  std::vector<std::pair<FactSignature, Note>> notes_;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_term_;
};

}  // namespace om
