#include "tools/om-parse/text.h"

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/utf8.h"
#include "common/store/redact/redact.h"

namespace om::parse {

bool is_slash_command(std::string_view text) {
  if (!consume(text, "/")) return false;
  const std::string_view name = text.substr(0, text.find_first_of(" \t\n"));
  return !name.empty() && is_alpha(name.front()) && name.find_first_of("/.") == std::string_view::npos;
}

std::string_view if_prose(std::string_view arguments) {
  arguments = trim(arguments);
  const std::string squeezed = squeeze(arguments);
  const auto is_word = [](std::string_view part) { return !part.empty() && is_alpha(part.front()); };
  // Not every script puts spaces between words.
  const bool is_prose = std::ranges::count_if(split(squeezed, ' '), is_word) >= 2 ||
                        std::ranges::count_if(arguments, std::not_fn(is_ascii)) >= 12;
  return is_prose ? arguments : "";
}

std::string_view command_arguments(std::string_view command) {
  return if_prose(command.substr(std::min(command.find_first_of(" \t\n"), command.size())));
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
  const std::string safe = mask_for_id(clip(text, 8 * bytes));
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

}  // namespace om::parse
