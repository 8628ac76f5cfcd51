#include "common/cli/tool.h"

// std::regex would double the start-up time, and overflows the stack on a long argument.
#define CXXOPTS_NO_REGEX
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cxxopts.hpp>

#include "common/base/util/strings.h"
#include "common/cli/completion.h"
#include "common/store/config/check.h"
#include "common/store/config/nearest.h"
#include "common/store/records/fields.h"

namespace om::cli {
namespace {

// If the parent closed descriptor 1 or 2, the next file opened would get that number and receive our output.
void reserve_standard_descriptors() {
  for (int descriptor = 0; descriptor <= 2; ++descriptor) {
    if (::fcntl(descriptor, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
}

// Throws Error if an argument looks like a misspelling of a long flag.
void refuse_misspelt_flag(const std::vector<std::string_view>& words, const std::vector<Flag>& flags) {
  std::vector<std::string_view> names;
  for (const Flag& flag : flags) std::ranges::copy(split(flag.names, ','), std::back_inserter(names));
  for (std::string_view word : words) {
    if (word == "--") return;
    word = word.substr(0, word.find('='));
    if (!consume(word, "--") || std::ranges::count(names, word) > 0) continue;
    if (const auto meant = nearest(word, names))
      throw Error(fmt::format("option --{} does not exist", word),
                  fmt::format("did you mean {}?", dashed(*meant)));
  }
}

}  // namespace

std::string_view version() { return OM_VERSION; }

Tool::Tool(About about) : about_(std::move(about)), diagnostics_(about_.name) {}

void Tool::flag(std::string names, std::string help, bool& target) {
  option(std::move(names), "", std::move(help), [&target](const std::string& value) {
    if (value != "true" && value != "false") throw Error("takes no value");
    target = value == "true";
  });
}

Flag& Tool::option(std::string names, std::string placeholder, std::string help, std::string& target) {
  return option(std::move(names), std::move(placeholder), std::move(help),
                [&target](const std::string& value) {
                  // `--store "$UNSET"` must not fall back on the real store.
                  if (value.empty()) throw Error("needs a value that is not empty");
                  target = value;
                });
}

Flag& Tool::option(std::string names, std::string placeholder, std::string help,
                   std::vector<std::string>& target) {
  return option(std::move(names), std::move(placeholder), std::move(help),
                [&target](const std::string& value) { target.push_back(value); });
}

Flag& Tool::option(std::string names, std::string placeholder, std::string help, std::size_t& target) {
  return option(std::move(names), std::move(placeholder), std::move(help),
                [&target](const std::string& value) {
                  const auto number = parse_integer<std::size_t>(value);
                  if (!number)
                    throw Error(fmt::format("needs a whole number of 0 or more, not \"{}\"", value));
                  target = *number;
                });
}

Flag& Tool::option(std::string names, std::string placeholder, std::string help, double& target) {
  return option(std::move(names), std::move(placeholder), std::move(help),
                [&target](const std::string& value) {
                  const auto number = parse_double(value);
                  if (!number) throw Error(fmt::format("needs a number such as 0.5, not \"{}\"", value));
                  target = *number;
                });
}

Flag& Tool::option(std::string names, std::string placeholder, std::string help,
                   std::function<void(const std::string&)> take) {
  return flags_.emplace_back(
      Flag{std::move(names), std::move(placeholder), std::move(help), std::move(take)});
}

void Tool::offer_profile() {
  option("profile", "NAME", fmt::format("Use this profile ({})", kDefaultProfile), profile_flag_);
}

int Tool::run(int argc, char** argv, const std::function<void()>& body) {
  reserve_standard_descriptors();
  // Ignoring these signals turns them into failed writes, which can be reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  invoked_as_ = argc > 0 ? argv[0] : about_.name;
  bool wants_help = false;
  bool wants_version = false;
  std::string shell;
  option("store", "DIR", "Use this store ($ONEMEMORY_HOME, else ~/.onememory)", store_flag_);
  flag("h,help", "Print this help", wants_help);
  flag("version", "Print the version", wants_version);
  option("completion", "SHELL", "Print the completion script for bash, zsh or fish", shell).suggest(kShells);

  const auto guarded = [this](const std::function<void()>& step) {
    try {
      step();
    } catch (const OutputClosed&) {
      return;
    } catch (const Error& error) {
      diagnostics_.error(error.problem());
    } catch (const std::bad_alloc&) {
      diagnostics_.error(
          {.cause = "out of memory", .remedy = "close other programs and run the command again"});
    } catch (const std::exception& error) {
      diagnostics_.error({.cause = error.what()});
    }
  };
  guarded([&] {
    read_command_line(argc, argv);
    if (wants_help) {
      output_.write(help_text(about_, flags_));
    } else if (wants_version) {
      output_.line(fmt::format("{} (OneMemory) {}", about_.name, version()));
    } else if (!shell.empty()) {
      output_.write(completion_script(shell, about_, flags_));
    } else {
      start_log();
      body();
    }
  });
  guarded([this] { output_.flush(); });
  if (log_ && notes_outcome_) log_->note_outcome(first_error_);
  return diagnostics_.failed() ? 2 : status_;
}

// Called after the command line is parsed, because until then it is not known which store is meant.
void Tool::start_log() {
  if (writes_nothing_) return;
  try {
    log_.emplace(store(), about_.name);
  } catch (const Error&) {
    return;  // There is no home folder. A filter can work without one.
  }
  diagnostics_.observe(
      [this, watched = ::isatty(STDERR_FILENO) != 0](Severity severity, const Problem& problem) {
        if (severity == Severity::kError && !first_error_) first_error_ = problem;
        if (!watched) log_->write(severity, problem);
      });
}

void Tool::read_command_line(int argc, char** argv) {
  const std::string hint = fmt::format("see {} --help", about_.name);
  cxxopts::Options options(about_.name);
  for (const Flag& flag : flags_) {
    // Add each name separately, because cxxopts 3.0 has no aliases.
    for (const std::string_view name : split(flag.names, ',')) {
      const auto value = cxxopts::value<std::string>();
      if (flag.placeholder.empty()) value->implicit_value("true");
      options.add_options()(std::string(name), "", value);
    }
  }

  cxxopts::ParseResult result;
  try {
    result = options.parse(argc, argv);
  } catch (const std::exception& error) {
    refuse_misspelt_flag({argv, argv + argc}, flags_);
    std::string cause = error.what();
    cause.front() = to_lower(cause.front());
    throw Error(cause,
                about_.operands.empty() ? hint : hint + "; put -- before words that start with a dash");
  }

  for (const cxxopts::KeyValue& given : result.arguments()) {
    const auto flag = std::ranges::find_if(flags_, [&](const Flag& candidate) {
      return std::ranges::count(split(candidate.names, ','), given.key()) != 0;
    });
    try {
      flag->take(given.value());
      if (flag->names.ends_with("dry-run") || flag->names == "no-store")
        writes_nothing_ = given.value() == "true";
    } catch (const Error& error) {
      const std::string& remedy = error.problem().remedy;
      throw Error(
          {.file = dashed(given.key()), .cause = error.what(), .remedy = remedy.empty() ? hint : remedy});
    }
  }
  operands_ = result.unmatched();
  if (about_.operands.empty() && !operands_.empty()) {
    throw Error(fmt::format("unexpected argument \"{}\"", operands_.front()), hint);
  }
}

const Store& Tool::store() {
  if (!store_) store_ = Store::locate(store_flag_);
  return *store_;
}

const Config& Tool::config() {
  if (config_) return *config_;
  config_.emplace(store().config());
  if (::isatty(STDERR_FILENO) != 0) {
    for (const Problem& problem : unknown_keys(*config_)) diagnostics_.warning(problem);
  }
  return *config_;
}

std::string Tool::profile() {
  if (!profile_flag_.empty()) return profile_flag_;
  const std::string configured = config().text("profile").value_or("");
  return configured.empty() ? std::string(kDefaultProfile) : configured;
}

}  // namespace om::cli
