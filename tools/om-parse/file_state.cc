#include "tools/om-parse/file_state.h"

#include <algorithm>
#include <array>

#include "common/base/util/hash.h"
#include "common/base/util/limits.h"

namespace om::parse {
namespace {

template <typename Unsigned = std::uint64_t>
Unsigned count_in(json::Value value) {
  return static_cast<Unsigned>(std::max<std::int64_t>(value.integer().value_or(0), 0));
}

}  // namespace

FileState read_file_state(json::Value checkpoint) {
  FileState state{.source = std::string(checkpoint["source"].str()),
                  .parser = std::string(checkpoint["parser"].str()),
                  .stamp = std::string(checkpoint["stamp"].str()),
                  .error = std::string(checkpoint["error"].str()),
                  .hook_folder = std::string(checkpoint["hook_folder"].str()),
                  .by_others = count_in(checkpoint["by_others"]),
                  .resume = {count_in(checkpoint["offset"]), count_in(checkpoint["line"])},
                  .state = checkpoint["state"] ? checkpoint["state"].dump() : "",
                  .end = count_in(checkpoint["end"]),
                  .fingerprint = std::string(checkpoint["fingerprint"].str())};
  if (const json::Value folder = checkpoint["first_folder"]; folder.is_string())
    state.first_folder = folder.str();
  for (const auto [key, numbers] : checkpoint["sent"].members()) {
    const auto at = [list = numbers](std::size_t index) { return count_in<std::uint32_t>(list[index]); };
    state.sent[std::string(key)] = {at(0), at(1), at(2), at(3)};
  }
  return state;
}

Checkpoint to_checkpoint(const FileState& state, const std::string& path) {
  Checkpoint checkpoint{.path = path};
  json::Writer out;
  const auto add = [&](const char* name, json::Writer& written) {
    checkpoint.extra.push_back({name, written.take()});
  };
  if (!state.source.empty()) add("source", out.value(state.source));
  add("parser", out.value(state.parser));
  add("stamp", out.value(state.stamp));
  if (!state.error.empty()) add("error", out.value(state.error));
  if (!state.hook_folder.empty()) add("hook_folder", out.value(state.hook_folder));
  if (state.by_others > 0) add("by_others", out.value(state.by_others));
  if (!state.fingerprint.empty()) {
    add("offset", out.value(state.resume.offset));
    add("line", out.value(state.resume.line));
    add("end", out.value(state.end));
    add("fingerprint", out.value(state.fingerprint));
    add("first_folder", out.value(state.first_folder.value_or("")));
    if (!state.state.empty()) add("state", out.raw(state.state));
  }
  if (!state.sent.empty()) {
    out.begin_object();
    for (const auto& [key, sent] : state.sent) {
      out.key(key).list(std::array{sent.count, sent.earlier, sent.last, sent.version});
    }
    add("sent", out.end_object());
  }
  return checkpoint;
}

std::string fingerprint_of(const File& file, std::uint64_t resume, std::uint64_t end) {
  constexpr std::uint64_t kSample = 2 * kKiB;
  std::uint64_t digest = file.stamp().inode;
  for (const std::uint64_t middle : {std::uint64_t{0}, std::min(resume, end), end}) {
    const std::uint64_t from = middle - std::min(middle, kSample);
    digest = hash(file.read_at(from, std::min(end, middle + kSample) - from), digest);
  }
  return to_hex(digest);
}

}  // namespace om::parse
