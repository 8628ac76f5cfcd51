// Describes a tool's command line. The parser, --help and shell completion all use this one description.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace om::cli {

struct Subcommand {
  std::string name;
  std::string operands;
  std::string help;
};

struct About {
  std::string name;
  std::string summary;
  // As shown in the usage line; empty if the tool takes none. FILE and PATH are completed as files.
  std::string operands;
  std::vector<Subcommand> commands;  // The first operand selects one of them.
  std::string remark;                // Printed before the options in --help.
  std::string examples;              // One command on each line.
};

struct Flag {
  std::string names;  // "quiet", "q,quiet" or, with an alias, "source,tool".
  // Empty for a flag without a value. FILE and PATH are completed as files, and DIR as a folder.
  std::string placeholder;
  std::string help;
  std::function<void(const std::string&)> take;
  std::vector<std::string> suggestions;

  // Sets the values that a shell offers, which must be plain words. `take` may accept others too.
  template <typename Words = std::initializer_list<std::string_view>>
  void suggest(const Words& words) {
    suggestions = std::vector<std::string>(words.begin(), words.end());
  }

  // Returns the names with their dashes, such as "-q" and "--quiet".
  std::vector<std::string> spellings() const;
};

std::string dashed(std::string_view name);

std::string help_text(const About& about, const std::vector<Flag>& flags);

}  // namespace om::cli
