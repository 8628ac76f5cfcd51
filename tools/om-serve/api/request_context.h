// What an operation works with, and the steps that many of them share.
#pragma once

#include <string>

#include "common/cli/tool.h"
#include "common/mcp/session.h"
#include "tools/om-serve/api/call.h"
#include "tools/om-serve/api/catalogue.h"
#include "tools/om-serve/api/review_list.h"

namespace om::serve {

// For one thread at a time. `tool` must outlive it.
class RequestContext {
 public:
  // Without a `profile`, the config says which.
  RequestContext(cli::Tool& tool, std::string profile);

  mcp::Session& session() { return session_; }
  const Store& store() const { return session_.store(); }
  search::Recall& recall() { return session_.recall(); }
  ReviewList& review() { return review_; }

  // Like Recall::read(), for `work(context, catalogue)`.
  template <typename Work>
  auto browse(Work work) {
    return recall().read([&](const search::SearchContext& context) {
      catalogue_.update(context);
      return work(context, catalogue_);
    });
  }

  std::string profile(const Call& call) const;
  // From whichever of profile, category, project, source, since and until the call has.
  search::Filter filter(const Call& call) const;
  // The one that the call's path names, by its id or a unique start of it. Throws Refusal.
  Memory memory(const Call& call);

 private:
  mcp::Session session_;
  Catalogue catalogue_;
  ReviewList review_{store()};
};

// The part of a long list that "offset" and "limit" ask for.
struct Slice {
  explicit Slice(const Call& call) : begin(call.count("offset")), end(begin + call.count("limit")) {}

  // Adds "next_offset", if a list of that length goes on.
  void write_next(json::Writer& out, std::size_t length) const {
    if (length > end) out.field("next_offset", end);
  }

  std::size_t begin;
  std::size_t end;
};

template <typename Records>
void write_records(json::Writer& out, std::string_view name, const Records& records) {
  out.key(name).begin_array();
  for (const auto& record : records) write_json(out, record);
  out.end_array();
}

constexpr std::size_t kPreviewCharacters = 240;

// Enough to know a turn by. The whole may be megabytes long.
Turn preview_of(const Turn& turn);

// Closes the object that `out` is writing.
Response reply_with(json::Writer& out, unsigned status = 200);

}  // namespace om::serve
