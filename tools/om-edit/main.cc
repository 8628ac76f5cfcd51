// om-edit: add, change and forget memories.
#include "tools/om-edit/commands.h"

int main(int argc, char** argv) {
  om::cli::Tool tool(
      {.name = "om-edit",
       .summary = "Add, review, correct, pin, archive and forget memories.",
       .operands = "COMMAND",
       .commands = {{"add", "TEXT", "Remember something"},
                    {"set", "ID [TEXT]", "Reword a memory, or change its category or project"},
                    {"review", "", "Go through the suggestions, and keep or dismiss each"},
                    {"keep", "ID...", "Make a suggestion a memory, which assistants are given"},
                    {"dismiss", "ID...", "Archive a wrong memory, and bring back what it replaced"},
                    {"pin", "ID...", "Keep it from fading and from being superseded"},
                    {"unpin", "ID...", "Let it fade and be superseded again"},
                    {"archive", "ID...", "Hide it from searches and assistants, or dismiss a suggestion"},
                    {"restore", "ID...", "Make it active again"},
                    {"forget", "[ID...]", "Destroy memories or turns, everywhere in the store"},
                    {"redact", "", "Remove secrets from everything already stored"}},
       .remark = "An ID may be a unique prefix. For -, ids or the records of om-grep --json come from stdin.",
       .examples = R"(
om-edit add "Prefers tabs to spaces." --category preference
om-edit set b71e "Uses pnpm 9, never npm."
om-grep --memories --json yarn | om-edit archive -
om-edit review
om-edit forget b71e
om-edit forget --project shop --dry-run
om-edit redact --dry-run)"});
  om::EditOptions options;
  tool.option("category", "NAME", "With add or set: identity, preference, knowledge, workflow, ...",
              [&](const std::string& name) { options.category = om::parse_category(name); })
      .suggest(om::kCategoryNames);
  tool.option("project", "NAME", "With add or set: the folder it applies to. With forget: the whole project",
              options.projects);
  tool.flag("global", "With set: apply it to every project", options.global);
  tool.option("conversation", "ID", "With forget: a whole conversation, by its id or a turn's",
              options.conversations);
  tool.option("mentions", "WHICH", "With forget: which mentions to delete too: none, restating, all",
              [&](const std::string& name) { options.reach = om::parse_reach(name); })
      .suggest({"none", "restating", "all"});
  tool.flag("y,yes", "With forget or redact: do not ask", options.yes);
  tool.flag("n,dry-run", "With forget or redact: show what would be removed, and write nothing",
            options.dry_run);
  tool.flag("json", "Print records, one a line", options.json);
  tool.option("profile", "NAME", "Add to this profile (the folder's), or review or forget only in it",
              options.profile);

  return tool.run(argc, argv, [&] { om::run_command(tool, options); });
}
