#include "common/search/query/attribution.h"

#include "common/store/records/assistant_written.h"

namespace om::search {

std::string_view attribution_note(const Memory& memory) {
  if (is_by_assistant(memory)) return kAssistantNote;
  // A quotation in an imported memory may be anyone's words.
  if (memory.by == Author::kImport) return "";
  std::string_view text = memory.text;
  if (const std::size_t colon = text.find(": "); text.starts_with("In ") && colon != std::string_view::npos)
    text.remove_prefix(colon + 2);
  return text.starts_with("“") && text.ends_with("”") ? " (the user's words)" : "";
}

}  // namespace om::search
