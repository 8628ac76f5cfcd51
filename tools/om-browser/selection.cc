#include "tools/om-browser/selection.h"

#include <fmt/core.h>

#include "common/base/text/frame.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/memory/cortex/authority.h"
#include "common/memory/edit/editor.h"
#include "tools/om-browser/refusal.h"

namespace om::browser {

Memory remember_selection(std::string text, const std::optional<Url>& page, const Store& store,
                          Diagnostics& diagnostics) {
  strip_frames(text);
  text = squeeze(printable(text));
  if (text.empty()) throw Refusal(kInvalid, "nothing new is selected");
  Memory memory{.text = fmt::format("Saved from {}: “{}”", page ? page->address.host : "a web page", text),
                .source = "browser"};
  if (count_characters(memory.text) > memory::kLongestMemoryText) {
    throw Refusal(kTooLarge, fmt::format("a memory has at most {} characters", memory::kLongestMemoryText),
                  "select less");
  }
  if (memory::is_instruction(text, extract::Rulebook::of(store))) memory.status = Status::kSuggested;
  const Config config(store.config());
  memory.profile = Profiles(config).usual();
  return memory::Editor(store, config, Author::kImport, diagnostics, memory.profile).add(memory);
}

}  // namespace om::browser
