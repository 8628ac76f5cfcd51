// Cuts a page out of a list. The next page starts after the sort key of the last item, so items that come or
// go meanwhile make it skip or repeat no other.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/base/json/writer.h"
#include "common/base/util/time.h"
#include "tools/om-serve/api/call.h"

namespace om::serve {

// The greatest comes first. It is made of the record's own fields, so that it outlasts a rebuild of the
// index.
struct SortKey {
  std::int64_t rank = 0;
  Time time;
  std::uint64_t identity = 0;

  auto operator<=>(const SortKey&) const = default;
};

struct Listed {
  SortKey key;
  std::uint32_t item = 0;  // A document of the index, or a place in a list of the caller's.
};

class Page {
 public:
  // Selects by the call's "after", "offset" and "limit". `all` need not be sorted. Throws Refusal.
  Page(const Call& call, std::vector<Listed> all);

  std::span<const Listed> items() const { return items_; }
  // Adds "total", and "next" and "next_offset" if the list goes on.
  void write_fields(json::Writer& out) const;

 private:
  std::vector<Listed> items_;
  std::size_t total_;
  std::size_t end_ = 0;  // The place in the whole list of the first item after this page.
};

}  // namespace om::serve
