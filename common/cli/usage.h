// What a tool's command line may hold. The one definition feeds the parser, --help and the shells'
// completion.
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
  // As in the usage line; empty if the tool takes none. FILE and PATH are completed as files.
  std::string operands;
  std::vector<Subcommand> commands;  // One of them is the first operand.
  std::string remark;                // Stands before the options in --help.
  std::string examples;              // Command lines, one a line.
};

struct Flag {
  std::string names;        // "quiet", "q,quiet" or, with an alias, "source,tool".
  std::string placeholder;  // Empty for a flag without a value. FILE, PATH and DIR are completed as such.
  std::string help;
  std::function<void(const std::string&)> take;
  std::vector<std::string> suggestions;

  // Values for a shell to offer: plain words. Whether others will do is for `take` to say.
  template <typename Words = std::initializer_list<std::string_view>>
  void suggest(const Words& words) {
    suggestions = std::vector<std::string>(words.begin(), words.end());
  }

  // "-q", "--quiet".
  std::vector<std::string> spellings() const;
};

std::string dashed(std::string_view name);

std::string help_text(const About& about, const std::vector<Flag>& flags);

}  // namespace om::cli
