#include "common/wire/markup.h"

#include "common/base/util/strings.h"

namespace om::wire {

bool take_element(std::string_view& text, Names names) {
  std::string_view rest = text;
  if (!consume(rest, "<")) return false;
  const std::string_view name = rest.substr(0, rest.find_first_of("> "));
  if (!is_one_of(name, names)) return false;
  const std::string end_tag = std::string("</").append(name).append(">");
  const std::size_t end = rest.find(end_tag, rest.find('>') + 1);
  if (end == std::string_view::npos) return false;
  text = trim(rest.substr(end + end_tag.size()));
  return true;
}

std::optional<std::string_view> between(std::string_view text, std::string_view open,
                                        std::string_view close) {
  const std::size_t start = text.find(open);
  if (start == std::string_view::npos) return std::nullopt;
  text.remove_prefix(start + open.size());
  const std::size_t end = text.find(close);
  if (end == std::string_view::npos) return std::nullopt;
  return text.substr(0, end);
}

std::string without_spans(std::string_view text, std::string_view open, std::string_view close) {
  std::string kept;
  while (const auto inside = between(text, open, close)) {
    const auto start = static_cast<std::size_t>(inside->data() - text.data());
    kept += text.substr(0, start - open.size());
    text.remove_prefix(start + inside->size() + close.size());
  }
  return kept += text;
}

}  // namespace om::wire
