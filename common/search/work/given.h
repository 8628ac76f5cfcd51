// A record of what sessions on this device were given, for the user to look at. It holds ids and hashes and
// no text, so forgetting need not touch it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/search/query/briefing.h"
#include "common/search/work/handoff.h"

namespace om::search {

struct Given {
  std::string agent;
  std::uint64_t session = 0;  // The hash of its conversation's id.
  std::uint64_t project = 0;  // The hash of its folder.
  std::string profile;
  std::string occasion;  // "start", "prompt", "failure" or "tool".
  Time time = now();
  std::vector<std::string> memories;
  std::vector<std::uint64_t> turns;  // The identity_key() of each turn that was quoted.

  static Given to(std::string_view agent, std::string_view conversation, const SearchRequest& request,
                  std::string_view occasion);

  void add(const Briefing& briefing);
  void add(const std::vector<Handoff>& handoffs);
  void add(const Hit& hit);
};

// Appends one line, without a lock or a sync, unless nothing was given. Old lines make way, so that the files
// stay under about half a megabyte. A failure to write is ignored.
void note_given(const Store& store, const Given& given);

// Oldest first.
std::vector<Given> read_given(const Store& store);

}  // namespace om::search
