#include "common/setup/install/yaml_servers.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <optional>

#include "common/base/json/writer.h"
#include "common/base/util/strings.h"

namespace om::setup {
namespace {

// Comments on the line of the key that holds the servers, which tell how to restore that line.
constexpr std::string_view kKeyAdded = " # Added by om-init.";
constexpr std::string_view kValueReplaced = " # Before om-init:";

// A member of a map or an item of a list, and where it begins.
struct YamlItem {
  YAML::Node value;
  std::size_t line = 0;  // From 0.
};

// The lines of a file. text() gives back the same bytes.
class YamlLines {
 public:
  explicit YamlLines(std::string_view text) : carriage_return_(contains(text, "\r\n") ? "\r" : "") {
    for (const std::string_view line : split(text, '\n')) lines_.emplace_back(line);
    // A last line without a line break is held like the others, in case lines are added after it.
    if (!lines_.back().empty()) lines_.back() += carriage_return_;
  }

  std::string text() const {
    std::string joined = join(lines_, "\n");
    if (joined.ends_with(carriage_return_)) joined.resize(joined.size() - carriage_return_.size());
    return joined;
  }

  std::string& operator[](std::size_t line) { return lines_.at(line); }
  std::size_t end() const { return lines_.size() - (lines_.back().empty() ? 1 : 0); }
  std::size_t indent(std::size_t line) const { return lines_.at(line).find_first_not_of(' '); }

  // Returns the first line after `line` that is neither blank nor a comment, or a number past the last line.
  std::size_t next_content(std::size_t line) const {
    while (++line < lines_.size()) {
      const std::string_view content = trim(lines_[line]);
      if (!content.empty() && !content.starts_with('#')) break;
    }
    return line;
  }

  void insert(std::size_t line, std::size_t indentation, const Words& added) {
    for (const std::string& text : added)
      lines_.insert(at(line++), std::string(indentation, ' ') + text + carriage_return_);
  }

  // Deletes `line` and the lines nested below it. `column` is that of its key or dash.
  void erase_item(std::size_t line, std::size_t column) {
    const bool is_key = lines_.at(line).at(column) != '-';
    std::size_t last = line;
    for (std::size_t next = next_content(line); next < lines_.size(); next = next_content(next)) {
      // The list that belongs to a key need not be indented.
      if (indent(next) < column + (is_key && trim(lines_[next]).starts_with("- ") ? 0 : 1)) break;
      last = next;
    }
    lines_.erase(at(line), at(last + 1));
  }

 private:
  Words::iterator at(std::size_t line) { return lines_.begin() + static_cast<std::ptrdiff_t>(line); }

  Words lines_;
  std::string carriage_return_;
};

YAML::Node parse_yaml(std::string_view text) {
  try {
    YAML::Node root = YAML::Load(std::string(text));
    if (!root.IsMap() && !root.IsNull()) throw Error("must hold one YAML map");
    return root;
  } catch (const YAML::Exception& error) {
    // The parser's own message may quote the file, which can hold API keys.
    throw Error({.line = static_cast<std::uint64_t>(error.mark.line + 1),
                 .cause = "invalid YAML at column " + std::to_string(error.mark.column + 1)});
  }
}

std::size_t line_of(const YAML::Node& node) { return static_cast<std::size_t>(node.Mark().line); }

std::optional<YamlItem> member_of(const YAML::Node& map, std::string_view name) {
  if (!map.IsMap()) return std::nullopt;
  for (const auto& member : map) {
    if (member.first.Scalar() == name) return YamlItem{member.second, line_of(member.first)};
  }
  return std::nullopt;
}

YAML::Node value_of(const YAML::Node& map, std::string_view name) {
  return member_of(map, name).value_or(YamlItem()).value;
}

// Whether `map` gets the member `name` from another map, through "<<".
bool is_merged_into(const YAML::Node& map, std::string_view name) {
  const YAML::Node merged = value_of(map, "<<");
  const auto has_it = [&](const YAML::Node& other) { return member_of(other, name).has_value(); };
  return merged.IsSequence() ? std::any_of(merged.begin(), merged.end(), has_it) : has_it(merged);
}

const char* command_key(const ServerSettings& format) {
  return format.dialect == Dialect::kGoose ? "cmd" : "command";
}

// The entries in `container`, with their names.
std::vector<std::pair<std::string, YamlItem>> entries_in(const YAML::Node& container) {
  std::vector<std::pair<std::string, YamlItem>> entries;
  for (const auto& item : container) {
    if (container.IsMap()) {
      entries.emplace_back(item.first.Scalar(), YamlItem{item.second, line_of(item.first)});
    } else {
      entries.emplace_back(value_of(item, "name").Scalar(), YamlItem{item, line_of(item)});
    }
  }
  return entries;
}

std::optional<YamlItem> find_entry(const YAML::Node& container, const std::string& name) {
  for (const auto& [its_name, entry] : entries_in(container)) {
    if (its_name == name) return entry;
  }
  return std::nullopt;
}

// JSON values are valid YAML.
std::string yaml_string(std::string_view text) { return json::Writer().value(text).take(); }

Words command_members(const ServerSettings& format, const Words& command) {
  return {command_key(format) + (": " + yaml_string(command.front())),
          "args: " + json::Writer().list(Words(command.begin() + 1, command.end())).take()};
}

Words new_entry(const ServerSettings& format, const Server& server) {
  const bool is_in_list = format.dialect == Dialect::kContinue;
  Words lines{(is_in_list ? "- name: " : "  name: ") + yaml_string(server.name)};
  if (!is_in_list) lines.insert(lines.begin(), yaml_string(server.name) + ":");
  const json::Document members(format.members);
  for (const auto [name, value] : members.root().members())
    lines.push_back("  " + std::string(name) + ": " + value.dump());
  for (const std::string& line : command_members(format, server.command)) lines.push_back("  " + line);
  return lines;
}

void add_entry(YamlLines& lines, const ServerSettings& format, const std::optional<YamlItem>& container,
               const Server& server) {
  const Words entry = new_entry(format, server);
  if (!container) {
    const std::size_t end = lines.end();
    lines.insert(end, 0, {format.key + ":" + std::string(kKeyAdded)});
    lines.insert(end + 1, 2, entry);
  } else if (container->value.size() > 0) {
    const std::size_t first = lines.next_content(container->line);
    lines.insert(container->line + 1, first < lines.end() ? lines.indent(first) : 0, entry);
  } else {
    std::string& key_line = lines[container->line];
    const std::size_t after_colon = key_line.find(':') + 1;
    if (!trim(key_line.substr(after_colon)).empty()) key_line.insert(after_colon, kValueReplaced);
    lines.insert(container->line + 1, 2, entry);
  }
}

void replace_command(YamlLines& lines, const ServerSettings& format, const std::string& name,
                     const Words& command) {
  const auto member = [&](std::string_view key) {
    const YAML::Node container = value_of(parse_yaml(lines.text()), format.key);
    return member_of(find_entry(container, name).value_or(YamlItem()).value, key);
  };
  if (const auto arguments = member("args")) lines.erase_item(arguments->line, lines.indent(arguments->line));
  if (const auto program = member(command_key(format))) {
    const std::size_t column = lines.indent(program->line);
    lines.erase_item(program->line, column);
    lines.insert(program->line, column, command_members(format, command));
  }
}

// All settings except the server called `name`, for comparing.
Words other_settings(const ServerSettings& format, std::string_view text, const std::string& name) {
  Words settings;
  for (const auto& [key, item] : entries_in(parse_yaml(text))) {
    if (key != format.key || item.value.IsScalar()) settings.push_back(key + ": " + YAML::Dump(item.value));
    if (key != format.key) continue;
    for (const auto& [other, entry] : entries_in(item.value)) {
      if (other != name) settings.push_back(other + ": " + YAML::Dump(entry.value));
    }
  }
  return settings;
}

// Returns `after` if it differs from `before` only in the server `wanted`, whose command is empty if it is
// to be absent.
std::string checked_yaml(const ServerSettings& format, std::string_view before, std::string after,
                         const Server& wanted) {
  try {
    const std::vector<Server> servers = yaml_servers(format, after);
    const auto found = std::ranges::find(servers, wanted.name, &Server::name);
    const bool is_as_wanted =
        wanted.command.empty() ? found == servers.end() : found != servers.end() && *found == wanted;
    if (is_as_wanted &&
        other_settings(format, after, wanted.name) == other_settings(format, before, wanted.name))
      return after;
  } catch (const Error&) {
    after.clear();
  }
  throw Error("has \"" + format.key + "\" in a form that cannot be edited safely",
              "write it in block style, with one setting on each line");
}

}  // namespace

std::vector<Server> yaml_servers(const ServerSettings& format, std::string_view text) {
  std::vector<Server> servers;
  for (const auto& [name, entry] : entries_in(value_of(parse_yaml(text), format.key))) {
    Server& server = servers.emplace_back(Server{.name = name});
    if (const auto program = member_of(entry.value, command_key(format)))
      server.command.push_back(program->value.Scalar());
    const YAML::Node arguments = value_of(entry.value, "args");
    if (!arguments.IsSequence()) continue;
    for (const auto& word : arguments) server.command.push_back(word.Scalar());
  }
  return servers;
}

std::string with_yaml_server(const ServerSettings& format, std::string_view text, const Server& server) {
  YamlLines lines(text);
  const YAML::Node root = parse_yaml(text);
  const auto container = member_of(root, format.key);
  if (!container && is_merged_into(root, format.key)) {
    throw Error("takes \"" + format.key + "\" from an anchor, whose servers a new key would hide",
                "move that key to the top level");
  }
  if (container && find_entry(container->value, server.name)) {
    replace_command(lines, format, server.name, server.command);
  } else {
    add_entry(lines, format, container, server);
  }
  return checked_yaml(format, text, lines.text(), server);
}

std::string without_yaml_server(const ServerSettings& format, std::string_view text,
                                const std::string& name) {
  const auto container = member_of(parse_yaml(text), format.key);
  const auto entry = container ? find_entry(container->value, name) : std::nullopt;
  if (!container || !entry) return std::string(text);
  YamlLines lines(text);
  lines.erase_item(entry->line, lines.indent(entry->line));
  if (container->value.size() == 1 && entry->line > container->line) {
    std::string& key_line = lines[container->line];
    if (const std::size_t at = key_line.find(kValueReplaced); at != std::string::npos) {
      key_line.erase(at, kValueReplaced.size());
    } else if (contains(key_line, kKeyAdded)) {
      lines.erase_item(container->line, 0);
    }
  }
  return checked_yaml(format, text, lines.text(), {.name = name});
}

}  // namespace om::setup
