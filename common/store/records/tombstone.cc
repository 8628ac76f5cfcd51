#include "common/store/records/tombstone.h"

#include "common/base/util/error.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

constexpr const char* kTombstoneHint = "see onememory-store(5)";

std::uint64_t read_key(std::string_view digits) {
  const auto key = parse_integer<std::uint64_t>(digits, 16);
  if (!key) throw Error("a tombstone's keys must be hexadecimal", kTombstoneHint);
  return *key;
}

std::vector<std::uint64_t> read_keys(json::Value object, std::string_view name) {
  std::vector<std::uint64_t> keys;
  for (const std::string& digits : field::texts({name, object[name]})) keys.push_back(read_key(digits));
  return keys;
}

Time required_time(json::Value object) {
  const auto time = field::time({"time", object["time"]});
  if (!time) throw Error(R"(a tombstone needs "time")", kTombstoneHint);
  return *time;
}

}  // namespace

std::uint64_t conversation_key(std::string_view profile, std::string_view source, std::string_view id) {
  return hash_fields({"conversation", profile.empty() ? kDefaultProfile : profile, source, id});
}

std::uint64_t project_key(std::string_view profile, std::string_view project) {
  return hash_fields({"project", profile.empty() ? kDefaultProfile : profile, project});
}

std::uint64_t secrets_key(std::string_view pattern) { return hash_fields({"secrets", pattern}); }

std::uint64_t uncorrected_key(std::string_view source, std::string_view id) {
  return hash_fields({"uncorrected", source, id});
}

std::uint64_t version_key(std::string_view memory, Time created) {
  return hash_fields({"version", memory, format_time(created)});
}

Tombstone read_tombstone(json::Value object) {
  Tombstone tombstone{.time = required_time(object),
                      .memories = field::texts({"memories", object["memories"]}),
                      .turns = read_keys(object, "turns"),
                      .conversations = read_keys(object, "conversations"),
                      .projects = read_keys(object, "projects"),
                      .secrets = read_keys(object, "secrets"),
                      .versions = read_keys(object, "versions"),
                      .spares = field::texts({"spares", object["spares"]}),
                      .newest = field::time({"newest", object["newest"]}),
                      .corrects = field::time({"corrects", object["corrects"]})};
  for (const json::Value fact : field::objects({"facts", object["facts"]}))
    tombstone.facts.push_back(read_signature(fact));
  for (const json::Value gap : field::objects({"gaps", object["gaps"]})) {
    tombstone.gaps.push_back(
        {read_key(gap["conversation"].str()), required_time(gap), gap["role_play"].is_true()});
  }
  return tombstone;
}

void write_json(json::Writer& out, const Tombstone& tombstone) {
  begin_record(out, "tombstone");
  write_time(out, "time", tombstone.time);
  write_texts(out, "memories", tombstone.memories);
  write_keys(out, "turns", tombstone.turns);
  write_keys(out, "conversations", tombstone.conversations);
  write_keys(out, "projects", tombstone.projects);
  write_keys(out, "secrets", tombstone.secrets);
  write_keys(out, "versions", tombstone.versions);
  write_texts(out, "spares", tombstone.spares);
  write_time(out, "newest", tombstone.newest);
  write_time(out, "corrects", tombstone.corrects);
  if (!tombstone.facts.empty()) {
    out.key("facts").begin_array();
    for (const FactSignature& fact : tombstone.facts) write_json(out, fact);
    out.end_array();
  }
  if (!tombstone.gaps.empty()) {
    out.key("gaps").begin_array();
    for (const Gap& gap : tombstone.gaps) {
      out.begin_object().field("conversation", to_hex(gap.conversation)).field("time", format_time(gap.time));
      if (gap.role_play) out.field("role_play", true);
      out.end_object();
    }
    out.end_array();
  }
  out.end_object();
}

}  // namespace om
