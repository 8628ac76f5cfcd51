#include "tools/om-edit/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/base/os/text_file.h"
#include "common/base/util/strings.h"
#include "common/memory/edit/editor.h"
#include "common/store/project/profiles.h"
#include "tools/om-edit/forget.h"
#include "tools/om-edit/operands.h"
#include "tools/om-edit/redact.h"
#include "tools/om-edit/review.h"

namespace om {
namespace {

using Words = std::span<const std::string>;

// Rejects flags that the command would ignore. Silently ignoring --dry-run would be dangerous.
void check_flags(std::string_view command, const EditOptions& options) {
  const auto only_with = [&](bool given, std::string_view flag, std::string_view commands) {
    if (given && std::ranges::count(split(commands, ' '), command) == 0) {
      throw Error(fmt::format("{} does not go with {}", flag, command),
                  "it goes with: " + join(split(commands, ' '), ", "));
    }
  };
  only_with(options.category.has_value(), "--category", "add set");
  only_with(!options.projects.empty(), "--project", "add set forget");
  only_with(options.global, "--global", "add set");
  only_with(!options.conversations.empty(), "--conversation", "forget");
  only_with(options.reach.has_value(), "--mentions", "forget");
  only_with(options.dry_run, "--dry-run", "forget redact");
  if (command == "redact" && !options.profile.empty())
    throw Error("--profile does not go with redact", "it takes the secrets out of every profile");
}

std::optional<Project> project_in(const EditOptions& options) {
  if (options.projects.size() + (options.global ? 1 : 0) > 1)
    throw Error("a memory applies to one project or to all", "give --project once, or --global");
  if (options.global) return Project();
  if (options.projects.empty()) return std::nullopt;
  std::error_code missing;
  const Path folder = std::filesystem::canonical(expand_home(options.projects.front()), missing);
  if (missing || !std::filesystem::is_directory(folder)) {
    throw Error({.file = options.projects.front(),
                 .cause = "there is no such folder",
                 .remedy = "give --project a folder of the project, such as ."});
  }
  return project_at(folder);
}

std::string text_in(Words words) {
  if (words.size() != 1 || words.front() != "-") return join(words, " ");
  return read_text(File::standard_input());
}

class Commands {
 public:
  Commands(cli::Tool& tool, const EditOptions& options)
      : tool_(tool),
        options_(options),
        editor_(tool.store(), tool.config(), Author::kUser, tool.diagnostics()) {}

  void add(Words words) {
    const Project project = project_in(options_).value_or(Project());
    const Profiles profiles(tool_.config(), options_.profile);
    const std::string profile = project.root.empty()
                                    ? profiles.of(working_directory().native(), current_project())
                                    : profiles.of("", project);
    show(editor_.add(
        {.text = text_in(words), .project = project.root, .repo = project.repo, .profile = profile},
        options_.category));
  }

  void set(Words words) {
    memory::Amendment amendment{.category = options_.category, .project = project_in(options_)};
    if (words.size() > 1) amendment.text = text_in(words.subspan(1));
    if (words.empty() || (!amendment.text && !amendment.category && !amendment.project))
      throw Error("set needs an id, and then a text, --category, --project or --global",
                  "see om-edit --help");
    if (words.front() == "-" && amendment.text)
      throw Error("a new text can be set for only one memory", "give its id in place of -");
    amend(words.first(1), amendment);
  }

  void amend(Words words, const memory::Amendment& amendment) {
    if (words.empty())
      throw Error("an id is missing", "om-grep --memories shows the ids; - reads them from stdin");
    Operands operands = read_operands(words, tool_.diagnostics());
    std::vector<std::string>& ids = operands.ids;
    ids.insert(ids.end(), operands.memories.begin(), operands.memories.end());
    // Piped search results may include turns, which only forget can use.
    if (ids.empty()) {
      tool_.diagnostics().note("no memory was named");
      return tool_.set_status(1);
    }
    const auto refuse = [this](const Error& error) { tool_.diagnostics().error(error.problem()); };
    std::vector<memory::Order> orders;
    orders.reserve(ids.size());
    for (std::string& id : ids) orders.push_back({std::move(id), amendment});
    for (const Memory& memory : editor_.amend(std::move(orders), refuse).memories) show(memory);
  }

 private:
  void show(const Memory& memory) { tool_.output().line(options_.json ? to_json(memory) : line_for(memory)); }

  cli::Tool& tool_;
  const EditOptions& options_;
  memory::Editor editor_;
};

}  // namespace

memory::Reach parse_reach(std::string_view name) {
  if (name == "none") return memory::Reach::kNone;
  if (name == "restating") return memory::Reach::kRestating;
  if (name == "all") return memory::Reach::kAll;
  throw Error("unknown value", "use one of: none, restating, all");
}

void run_command(cli::Tool& tool, const EditOptions& options) {
  static const std::map<std::string, memory::Amendment> amendments{
      {"keep", {.status = Status::kActive, .keeps = true}},
      {"dismiss", {.status = Status::kArchived, .revives = true}},
      {"pin", {.pinned = true}},
      {"unpin", {.pinned = false}},
      {"archive", {.status = Status::kArchived}},
      {"restore", {.status = Status::kActive}}};
  constexpr const char* kHint =
      "use one of: add, set, review, keep, dismiss, pin, unpin, archive, restore, forget, redact";
  if (tool.operands().empty()) throw Error("a command is missing", kHint);
  const std::string& command = tool.operands().front();
  if (command != "add" && command != "set" && command != "forget" && command != "redact" &&
      command != "review" && !amendments.contains(command))
    throw Error("unknown command", kHint);
  check_flags(command, options);

  const Words words = Words(tool.operands()).subspan(1);
  if (command == "forget") return run_forget(tool, options, words);
  if (command == "redact") return run_redact(tool, options, words);
  if (command == "review") return run_review(tool, options, words);
  Commands commands(tool, options);
  if (command == "add") return commands.add(words);
  if (command == "set") return commands.set(words);
  commands.amend(words, amendments.at(command));
}

}  // namespace om
