#include "common/cli/completion.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/util/error.h"
#include "common/base/util/shell.h"
#include "common/base/util/strings.h"

namespace om::cli {
namespace {

bool takes_files(std::string_view placeholder) {
  return contains(placeholder, "FILE") || contains(placeholder, "PATH");
}

bool takes_folders(std::string_view placeholder) { return placeholder == "DIR"; }

std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (c == '\\' || special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string function_for(const About& about) {
  std::string name = "_" + about.name;
  std::ranges::replace(name, '-', '_');
  return name;
}

std::string command_names(const About& about) {
  std::vector<std::string_view> names(about.commands.size());
  std::ranges::transform(about.commands, names.begin(), &Subcommand::name);
  return join(names, " ");
}

// Bash 3.2 has no compopt, so it offers file names whenever nothing else matches.
constexpr std::string_view kBash = R"sh({function}() {{
  local word=$2 previous=$3 offer= fallback= each
  # Bash splits --flag=value at the sign.
  if [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  case $previous in
{values}    *)
      if [[ $word == -* ]]; then
        offer='{flags}'
      else
        offer='{commands}' fallback={fallback}
        for each in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
          if [[ " $offer " == *" $each "* ]]; then offer=; fi
        done
      fi
      ;;
  esac
  if [[ $fallback != default ]]; then compopt +o default ${{fallback:+-o "$fallback"}} 2>/dev/null; fi
  COMPREPLY=($(compgen -W "$offer" -- "$word"))
  return 0
}}
complete -o default -F {function} {name}
)sh";

std::string for_bash(const About& about, const std::vector<Flag>& flags) {
  std::vector<std::string> all;
  std::string values;
  for (const Flag& flag : flags) {
    all.push_back(join(flag.spellings(), " "));
    if (flag.placeholder.empty()) continue;
    std::string action = "offer=" + shell_word(join(flag.suggestions, " "));
    if (takes_files(flag.placeholder)) action = "fallback=default";
    if (takes_folders(flag.placeholder)) action = "fallback=dirnames";
    values += fmt::format("    {}) {} ;;\n", join(flag.spellings(), " | "), action);
  }
  return fmt::format(kBash, fmt::arg("function", function_for(about)), fmt::arg("name", about.name),
                     fmt::arg("values", values), fmt::arg("flags", join(all, " ")),
                     fmt::arg("commands", command_names(about)),
                     fmt::arg("fallback", takes_files(about.operands) ? "default" : ""));
}

std::string zsh_action(const Flag& flag) {
  if (takes_files(flag.placeholder)) return "_files";
  if (takes_folders(flag.placeholder)) return "_files -/";
  return flag.suggestions.empty() ? " " : "(" + join(flag.suggestions, " ") + ")";
}

// It works both as a file in fpath and when it is sourced.
constexpr std::string_view kZsh = R"sh(#compdef {name}
{function}() {{
  _arguments -s -S \
    {specifications}
}}
if [[ $funcstack[1] == _{name} ]]; then {function} "$@"; else compdef {function} {name}; fi
)sh";

std::string for_zsh(const About& about, const std::vector<Flag>& flags) {
  std::vector<std::string> specifications;
  for (const Flag& flag : flags) {
    const std::string help = backslashed(flag.help, "[]:");
    for (const std::string& spelling : flag.spellings()) {
      specifications.push_back(flag.placeholder.empty()
                                   ? fmt::format("({}){}[{}]", join(flag.spellings(), " "), spelling, help)
                                   : fmt::format("*{}{}[{}]:{}:{}", spelling, spelling.size() > 2 ? "=" : "",
                                                 help, backslashed(flag.placeholder, ":"), zsh_action(flag)));
    }
  }
  std::vector<std::string> commands;
  commands.reserve(about.commands.size());
  for (const Subcommand& command : about.commands)
    commands.push_back(fmt::format(R"({}\:"{}")", command.name, backslashed(command.help, "\"$`:")));
  if (!commands.empty()) specifications.push_back("1:command:((" + join(commands, " ") + "))");
  if (!about.operands.empty())
    specifications.emplace_back(takes_files(about.operands) ? "*:file:_files" : "*: :_guard \"^-*\" word");
  std::ranges::transform(specifications, specifications.begin(), shell_word);
  return fmt::format(kZsh, fmt::arg("function", function_for(about)), fmt::arg("name", about.name),
                     fmt::arg("specifications", join(specifications, " \\\n    ")));
}

std::string fish_word(std::string_view text) { return "'" + backslashed(text, "'") + "'"; }

std::string fish_value(const Flag& flag) {
  if (flag.placeholder.empty()) return "";
  if (takes_files(flag.placeholder)) return " -r -F";
  if (takes_folders(flag.placeholder)) return " -x -a '(__fish_complete_directories)'";
  return flag.suggestions.empty() ? " -x" : " -x -a " + fish_word(join(flag.suggestions, " "));
}

std::string for_fish(const About& about, const std::vector<Flag>& flags) {
  const std::string complete = "complete -c " + about.name;
  std::string script = takes_files(about.operands) ? "" : complete + " -f\n";
  for (const Flag& flag : flags) {
    script += complete;
    for (const std::string_view name : split(flag.names, ','))
      script += fmt::format(" -{} {}", name.size() == 1 ? 's' : 'l', name);
    script += fmt::format("{} -d {}\n", fish_value(flag), fish_word(flag.help));
  }
  for (const Subcommand& command : about.commands) {
    script += fmt::format("{} -n 'not __fish_seen_subcommand_from {}' -a {} -d {}\n", complete,
                          command_names(about), command.name, fish_word(command.help));
  }
  return script;
}

}  // namespace

std::string completion_script(std::string_view shell, const About& about, const std::vector<Flag>& flags) {
  if (shell == "bash") return for_bash(about, flags);
  if (shell == "zsh") return for_zsh(about, flags);
  if (shell == "fish") return for_fish(about, flags);
  throw Error(fmt::format("there is no completion for \"{}\"", shell), "use one of: " + join(kShells, ", "));
}

}  // namespace om::cli
