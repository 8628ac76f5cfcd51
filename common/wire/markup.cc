#include "common/wire/markup.h"

#include "common/base/util/strings.h"

namespace om::wire {

std::optional<Element> take_any_element(std::string_view& text) {
  constexpr std::size_t kLongestName = 64;
  std::string_view rest = text;
  if (!consume(rest, "<")) return std::nullopt;
  const std::string_view name = rest.substr(0, rest.find_first_of("> "));
  const std::size_t tag_end = rest.find('>');
  if (name.empty() || name.size() > kLongestName || tag_end == std::string_view::npos) return std::nullopt;
  const std::string end_tag = std::string("</").append(name).append(">");
  const std::size_t end = rest.find(end_tag, tag_end + 1);
  if (end == std::string_view::npos) return std::nullopt;
  text = trim(rest.substr(end + end_tag.size()));
  return Element{.name = name,
                 .attributes = rest.substr(name.size(), tag_end - name.size()),
                 .content = rest.substr(tag_end + 1, end - tag_end - 1)};
}

bool take_element(std::string_view& text, Names names) {
  return text.starts_with('<') && is_one_of(text.substr(1, text.find_first_of("> ") - 1), names) &&
         take_any_element(text);
}

std::string_view text_after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? "" : trim(text.substr(at + mark.size()));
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
