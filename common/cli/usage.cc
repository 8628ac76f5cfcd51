#include "common/cli/usage.h"

#include <fmt/core.h>

#include "common/base/util/strings.h"

namespace om::cli {
namespace {

std::string help_row(std::string_view name, std::string_view operands, std::string_view help) {
  constexpr std::size_t kColumn = 24;
  std::string usage(trim(fmt::format("{} {}", name, operands)));
  if (usage.size() >= kColumn) usage += "\n" + std::string(kColumn + 2, ' ');
  return fmt::format("  {:{}}{}\n", usage, kColumn, help);
}

}  // namespace

std::string dashed(std::string_view name) { return fmt::format("{}{}", name.size() == 1 ? "-" : "--", name); }

std::vector<std::string> Flag::spellings() const {
  std::vector<std::string> all;
  for (const std::string_view name : split(names, ',')) all.push_back(dashed(name));
  return all;
}

std::string help_text(const About& about, const std::vector<Flag>& flags) {
  std::string text = fmt::format("{}\n\nUsage: {} [OPTION...]{}{}\n", about.summary, about.name,
                                 about.operands.empty() ? "" : " ", about.operands);
  if (!about.commands.empty()) text += "\nCommands:\n";
  for (const Subcommand& command : about.commands)
    text += help_row(command.name, command.operands, command.help);
  if (!about.remark.empty()) text += "\n" + about.remark + "\n";
  text += "\nOptions:\n";
  for (const Flag& flag : flags) text += help_row(join(flag.spellings(), ", "), flag.placeholder, flag.help);
  text += "\nExamples:\n";
  for (const std::string_view example : split(trim(about.examples), '\n'))
    text += fmt::format("  {}\n", example);
  return text + fmt::format("\nThe manual: man {}\n", about.name);
}

}  // namespace om::cli
