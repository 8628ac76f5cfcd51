#include "common/wire/injected.h"

#include "common/base/util/strings.h"
#include "common/base/util/time.h"

namespace om::wire {
namespace {

// "[Mon 2026-03-02 08:10 UTC]"
bool take_stamp(std::string_view& text) {
  const std::size_t end = text.substr(0, 48).find(']');
  if (!text.starts_with('[') || end == std::string_view::npos || end < 21 || text[4] != ' ' ||
      !parse_time(text.substr(5, 16))) {
    return false;
  }
  text.remove_prefix(end + 1);
  return true;
}

bool take_metadata(std::string_view& text) {
  constexpr std::size_t kLongestHeading = 500;
  const std::string_view start = text.substr(0, kLongestHeading);
  const std::string_view heading = start.substr(0, start.find('\n'));
  if (!contains(heading, "(untrusted") && !contains(heading, openclaw_signs::kContextMark)) return false;
  const std::string_view body = trim(text.substr(heading.size()));
  const std::size_t end = body.starts_with("```") ? body.find("\n```") : std::string_view::npos;
  if (end == std::string_view::npos) return false;
  text = body.substr(end + 4);
  return true;
}

}  // namespace

bool codex_signs::take_editor_context(std::string_view& text) {
  constexpr std::string_view kRequest = "\n## My request for Codex:";
  const std::size_t request = text.starts_with(kEditorContext) ? text.find(kRequest) : std::string_view::npos;
  if (request == std::string_view::npos) return false;
  text = trim(text.substr(request + kRequest.size()));
  return true;
}

std::string openclaw_signs::without_internal_context(std::string_view text) {
  return without_spans(text, "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>");
}

bool openclaw_signs::take_preamble(std::string_view& text) {
  if (!take_metadata(text) && !take_stamp(text)) return false;
  text = trim(text);
  return true;
}

}  // namespace om::wire
