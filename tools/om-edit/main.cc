// om-edit: add, change and forget memories.
#include "tools/om-edit/commands.h"

int main(int argc, char** argv) {
  om::Tool tool({.name = "om-edit",
                 .summary = "Add, correct, pin, archive and forget memories.",
                 .operands =
                     "COMMAND\n\nCommands:\n"
                     "  add TEXT                Remember something\n"
                     "  set ID [TEXT]           Reword a memory, or change its category or project\n"
                     "  pin ID...               Keep it from fading and from being superseded\n"
                     "  unpin ID...             Undo that\n"
                     "  archive ID...           Hide it from searches and assistants\n"
                     "  restore ID...           Make it active again\n"
                     "  forget [ID...]          Destroy memories or turns, everywhere in the store\n\n"
                     "An ID may be cut short. For -, ids or the records of om-grep --json come from stdin.",
                 .examples = R"(
om-edit add "Prefers tabs to spaces." --category preference
om-edit set b71e "Uses pnpm 9, never npm."
om-grep --memories --json yarn | om-edit archive -
om-edit forget b71e
om-edit forget --project shop --dry-run)"});
  om::EditOptions options;
  tool.option("category", "NAME", "With add or set: identity, preference, knowledge, workflow, ...",
              [&](const std::string& name) { options.category = om::parse_category(name); });
  tool.option("project", "NAME", "With add or set: the folder where it holds. With forget: all of it",
              options.projects);
  tool.flag("global", "With set: it holds in every project", options.global);
  tool.option("conversation", "ID", "With forget: all of it, by its id or a turn's", options.conversations);
  tool.option("mentions", "WHICH", "With forget: which other mentions go too: none, restating, all",
              [&](const std::string& name) { options.reach = om::parse_reach(name); });
  tool.flag("y,yes", "With forget: do not ask", options.yes);
  tool.flag("n,dry-run", "With forget: show what would go, and write nothing", options.dry_run);
  tool.flag("json", "Print records, one a line", options.json);
  tool.option("profile", "NAME", "Add to this profile (the folder's), or forget only in it", options.profile);

  return tool.run(argc, argv, [&] { om::run_command(tool, options); });
}
