// Two devices of one user, and a seeded random history of what happens on each between syncs.
#pragma once

#include <array>
#include <functional>
#include <random>
#include <set>

#include "tests/support/owner.h"

namespace om::test {

class Device : public Owner {
 public:
  // The command that runs a script of examples/sync.
  static std::string recipe(const std::string& name, const std::string& argument = "");

  // What must be the same on both after a sync: each memory's file, and each turn.
  std::string knowledge() const;
  // The files that are synced, by name.
  std::map<std::string, std::string> truth() const;
};

// Tests compare the list of faults with this, so that a failure prints them.
inline const std::string kNoFaults;

class History {
 public:
  History(const Device& laptop, const Device& desktop, unsigned seed)
      : devices_{&laptop, &desktop}, random_(seed) {}

  // Each step captures, dreams, recalls, edits or forgets, on either device.
  void live_apart(int steps);

  // Call this after a sync. Returns one line for each problem.
  std::string faults() const;

 private:
  void capture(const Device& device);
  void change(const Device& device, const Memory& memory);
  void forget(const Device& device, const std::string& id);
  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::array<const Device*, 2> devices_;
  std::mt19937 random_;
  int serial_ = 0;
  std::map<std::string, std::string> said_;  // Maps each turn's id to a word that only that turn contains.
  std::set<std::string> forgotten_;
  std::set<std::string> added_;  // The ids of memories.
};

}  // namespace om::test
