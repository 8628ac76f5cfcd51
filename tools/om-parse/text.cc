#include "tools/om-parse/text.h"

#include <fmt/core.h>

#include "common/base/hash.h"
#include "common/base/utf8.h"
#include "common/os/files.h"
#include "common/redact/redact.h"

namespace om::parse {
namespace {

std::string redacted(std::string_view text) {
  static const Redactor redactor;
  std::string copy(text);
  redactor.redact(copy);
  return copy;
}

}  // namespace

void add_paragraph(std::string& text, std::string_view part) {
  part = trim(part);
  if (!text.empty() && !part.empty()) text += "\n\n";
  text += part;
}

std::optional<std::string_view> take_element(std::string_view& text, Names names) {
  std::string_view rest = text;
  if (!consume(rest, "<")) return std::nullopt;
  const std::string_view name = rest.substr(0, rest.find_first_of("> "));
  if (!is_one_of(name, names)) return std::nullopt;
  const std::string end_tag = fmt::format("</{}>", name);
  const std::size_t inside = rest.find('>') + 1;
  const std::size_t end = rest.find(end_tag, inside);
  if (end == std::string_view::npos) return std::nullopt;
  text = trim(rest.substr(end + end_tag.size()));
  return rest.substr(inside, end - inside);
}

bool starts_with_element(std::string_view text, Names names) { return take_element(text, names).has_value(); }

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

bool is_slash_command(std::string_view text) {
  if (!consume(text, "/")) return false;
  const std::string_view name = text.substr(0, text.find_first_of(" \t\n"));
  return !name.empty() && is_alpha(name.front()) && name.find_first_of("/.") == std::string_view::npos;
}

std::string read_sidecar(const Path& path) {
  try {
    return read_file_if_exists(path).value_or("");
  } catch (const SystemError&) {
    return {};
  }
}

std::string cut_safely(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  const std::string safe = redacted(clip(text, 8 * bytes));
  std::string_view kept = clip(safe, bytes);
  // The user's own patterns are applied later, and must see whole words.
  const std::size_t blank = kept.find_last_of(" \t\n");
  if (kept.size() < safe.size() && blank != std::string_view::npos) kept = kept.substr(0, blank + 1);
  return std::string(kept) + "…";
}

std::string make_id(Names parts) { return to_hex(hash_fields(parts)); }

json::Value first_of(json::Value object, Names names) {
  for (const std::string_view name : names) {
    if (const json::Value value = object[name]) return value;
  }
  return {};
}

std::optional<Time> time_of(json::Value value) {
  const auto number = value.number();
  if (!number) return parse_time(value.str());
  return *number > 0 ? from_unix_time(*number) : std::nullopt;
}

std::vector<std::string_view> texts_of(json::Value content) {
  if (content.is_string()) return {content.str()};
  std::vector<std::string_view> texts;
  for (const json::Value block : content.items()) {
    if (block["type"].str() == "text") texts.push_back(block["text"].str());
  }
  return texts;
}

std::string text_of(json::Value content) {
  std::string text;
  for (const std::string_view part : texts_of(content)) add_paragraph(text, part);
  return text;
}

bool has_block(json::Value content, std::string_view type) {
  return std::ranges::any_of(content.items(), [&](json::Value block) { return block["type"].str() == type; });
}

}  // namespace om::parse
