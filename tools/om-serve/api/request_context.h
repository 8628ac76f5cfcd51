// The state that REST operations work with, and helpers that many of them share.
#pragma once

#include <string>

#include "common/cli/tool.h"
#include "common/extract/rules/kept_rules.h"
#include "common/mcp/session.h"
#include "tools/om-serve/api/call.h"
#include "tools/om-serve/api/catalogue.h"
#include "tools/om-serve/api/paging.h"
#include "tools/om-serve/api/projects.h"
#include "tools/om-serve/api/review_list.h"

namespace om::serve {

// Not thread-safe. `tool` must outlive it.
class RequestContext {
 public:
  // If `profile` is empty, the config decides.
  RequestContext(cli::Tool& tool, std::string profile);

  mcp::Session& session() { return session_; }
  const Store& store() const { return session_.store(); }
  search::Recall& recall() { return session_.recall(); }
  ReviewList& review() { return review_; }
  extract::KeptRules& rules() { return rules_; }

  // Like Recall::read(), but also passes the up-to-date Catalogue to `work`.
  template <typename Work>
  auto browse(Work work) {
    return recall().read([&](const search::SearchContext& indexes) {
      catalogue_.update(indexes);
      return work(indexes, catalogue_);
    });
  }

  std::string profile(const Call& call) const;
  // Builds a filter from the call's profile, category, project, source, since and until. A project's folder
  // stands for its other clones too.
  search::Filter filter(const Call& call);
  // Returns the memory with this id, or a unique prefix of it, in the call's profile. Throws Refusal.
  Memory memory(const Call& call, std::string_view id);
  Memory memory(const Call& call) { return memory(call, call.id()); }

  // Brings the call's review list up to date, and returns ReviewList::keep().
  std::vector<memory::EditName> keep_changes(const Call& call,
                                             const std::function<bool(const Pending&)>& is_kept);

 private:
  mcp::Session session_;
  Catalogue catalogue_;
  ReviewList review_{store()};
  extract::KeptRules rules_;
};

// The range of a ranked list or a conversation that the parameters "offset" and "limit" select.
struct Slice {
  explicit Slice(const Call& call) : begin(call.count("offset")), end(begin + call.count("limit")) {}

  // Adds "next_offset" if a list of that length continues after the slice.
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

// `kind` is "memory", "turn" or "conversation".
Refusal not_here(std::string_view kind);

// Returns a shortened copy for display. A whole turn may be megabytes long.
Turn preview_of(const Turn& turn);

// Returns the turn with this identity_key(), unless it has been forgotten.
std::optional<index::Version> turn_with_key(const search::SearchContext& indexes, std::uint64_t key);

// Adds the member `name`, with preview_of() each turn.
void write_previews(json::Writer& out, std::string_view name, const std::vector<Turn>& turns);

// Returns the record as JSON, with fields that only this answer has.
template <typename Record>
std::string json_with(Record record, const ExtraFields& added) {
  for (const ExtraField& field : added) {
    std::erase_if(record.extra, [&](const ExtraField& own) { return own.name == field.name; });
    record.extra.push_back(field);
  }
  return to_json(record);
}

// Closes the object that `out` is writing, and returns it as the response.
Response reply_with(json::Writer& out, unsigned status = 200);

}  // namespace om::serve
