// What a fact is about, whatever its wording: "Is allergic to peanuts" and "Has a peanut allergy" have one
// gist. It holds hashes and no text, so a tombstone may keep it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "common/store/records/memory.h"

namespace om {

struct Gist {
  // How the user stands to the subject. These are stored, so they keep their numbers.
  enum class Stance { kUnsaid, kTaste, kHome, kWork, kOrigin, kStudy, kTravel };

  std::uint64_t profile = 0;
  std::uint64_t project = 0;  // 0 if it holds everywhere.
  std::uint64_t whose = 0;    // The relative or friend that it is about; 0 for the user.
  Stance stance = Stance::kUnsaid;
  bool denies = false;
  std::vector<std::uint64_t> terms;  // The hashes of its subject_terms(), sorted.
  // Two by two, the terms that name one thing together: "New York", and "data engineer".
  std::vector<std::uint64_t> names;
  std::vector<std::uint64_t> compounds;

  static Gist of(const Memory& memory);

  // Whether `other` gives this fact away: it says the same, or that and more, or most of it. Part of a
  // name is not that name: "York" is not "New York", though "Lisbon" is "Lisbon, Portugal".
  bool is_told_by(const Gist& other) const;

  bool operator==(const Gist&) const = default;
};

// The terms of a text that can be the subject of a fact.
std::vector<std::string> subject_terms(std::string_view text);

Gist read_gist(json::Value object);
void write_json(json::Writer& out, const Gist& gist);

// Gists, each with a note, that are found without comparing them all.
template <typename Note>
class GistMap {
 public:
  bool empty() const { return notes_.empty(); }

  void add(Gist gist, Note note) {
    for (const std::uint64_t term : gist.terms) by_term_[term].push_back(notes_.size());
    notes_.emplace_back(std::move(gist), std::move(note));
  }

  // Whether `other` tells a gist whose note passes `test`.
  template <typename Test>
  bool any_told_by(const Gist& other, Test test) const {
    for (const std::uint64_t term : other.terms) {
      const auto found = by_term_.find(term);
      if (found == by_term_.end()) continue;
      for (const std::size_t at : found->second) {
        if (notes_[at].first.is_told_by(other) && test(notes_[at].second)) return true;
      }
    }
    return false;
  }

 private:
  std::vector<std::pair<Gist, Note>> notes_;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_term_;
};

}  // namespace om
