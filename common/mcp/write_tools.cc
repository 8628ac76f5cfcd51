#include "common/mcp/write_tools.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/text/frame.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/mcp/answers.h"
#include "common/memory/cortex/authority.h"
#include "common/memory/dream/confirmation.h"
#include "common/memory/edit/editor.h"
#include "common/search/query/briefing.h"

namespace om::mcp {
namespace {

std::string_view note_on_secrets(const Memory& memory) {
  return contains(memory.text, kRedacted) ? " A secret in it was left out." : "";
}

// Keeps only user and assistant messages. System prompts and tool output are skipped.
std::vector<Turn> turns_from(const std::vector<Message>& messages) {
  std::vector<Turn> turns;
  for (const auto& [role, content] : messages) {
    if (content.empty()) continue;
    if (role == "user" || role == "human") {
      turns.push_back({.user = content});
    } else if (role == "assistant" || role == "ai" || role == "model") {
      if (turns.empty()) turns.emplace_back();
      turns.back().assistant.append(turns.back().assistant.empty() ? "" : "\n\n").append(content);
    }
  }
  return turns;
}

// A conversation without an id gets a hash of its first message, so that it has the same id when it is sent
// again. The turns are already redacted, so no id is the hash of a secret.
void name_turns(std::vector<Turn>& turns) {
  const json::Document document(find_extra(turns.front().extra, "metadata"));
  const json::Value metadata = document.root();
  std::string conversation(metadata["conversation"].str(metadata["conversation_id"].str()));
  if (const Turn& first = turns.front(); conversation.empty())
    conversation = to_hex(hash_fields({first.profile, first.user.empty() ? first.assistant : first.user}));
  for (Turn& turn : turns) {
    turn.conversation = conversation;
    turn.id = to_hex(hash_fields({turn.profile, turn.project, conversation, turn.user, turn.assistant}));
  }
}

std::string memories_from(Session& session, const std::vector<Turn>& turns) {
  const auto is_one_of_them = [&](const Evidence& evidence) {
    return std::ranges::count(turns, evidence.turn, &Turn::id) != 0;
  };
  const search::Filter filter{
      .turns = false, .profile = turns.front().profile, .sources = {std::string(kAssistantSource)}};
  std::string lines;
  for (const search::Hit& hit : session.recall().read([&](const search::SearchContext& context) {
         return search::search(context, {.filter = filter, .limit = 15});
       })) {
    if (std::ranges::any_of(hit.memory()->evidence, is_one_of_them)) lines += "- " + describe_hit(hit) + '\n';
  }
  return lines;
}

bool is_called(const Project& project, const std::string& name) {
  const auto ends_in_it = [&](const std::string& place) { return ("/" + place).ends_with("/" + name); };
  return name == "." || ends_in_it(project.root) || ends_in_it(project.repo);
}

// Returns the scope in which to store new text. Throws Error if the server runs in an excluded folder,
// whichever project the call names.
Scope scope_to_write(const Session& session, const std::string& user_id, const std::string& project = {}) {
  const Scope own = session.scope();
  Scope scope = session.assistants_scope(user_id, project);
  if (is_excluded(session.config(), own.folder.native(), own.project) ||
      is_excluded(session.config(), scope.folder.native(), scope.project)) {
    throw Error("the user has excluded this project, so nothing from it is saved");
  }
  // A bare name does not identify the project's profile, or whether it is excluded.
  if (!project.empty() && !Path(expand_home(project)).is_absolute() && !is_called(own.project, project)) {
    throw Error(R"("project" is not the current project's name, and nothing was saved)",
                "give the absolute path of its folder");
  }
  return scope;
}

memory::Editor editor_for(Session& session, const Scope& scope) {
  session.await_writers();
  return {session.store(), session.config(), Author::kAssistant, session.diagnostics(), scope.profile};
}

// Adds the memory. If it is an instruction that a stored turn confirms, that turn becomes its evidence.
// Otherwise later dreams look for confirmation.
Memory add_statement(Session& session, memory::Editor& editor, Memory memory,
                     std::optional<Category> category) {
  const extract::Rulebook& rules = session.ingester().rules();
  if (memory::is_instruction(memory.text, rules)) {
    const auto words = session.recall().read([&](const search::SearchContext& context) {
      return memory::find_confirmation(memory, context.turns, rules);
    });
    if (words) memory.evidence = {*words};
  }
  return editor.add(std::move(memory), category);
}

std::string describe_added(const Memory& memory) {
  if (memory.status == Status::kSuggested) {
    return fmt::format(
        "Saved as the suggestion {0}: it says how to act, so no assistant is given it until the user says "
        "the same in their own words, or runs `om-edit keep {0}`.{1}",
        memory.id, note_on_secrets(memory));
  }
  if (memory.status == Status::kArchived)
    return fmt::format("It is archived as {0}. The user can bring it back with `om-edit restore {0}`.",
                       memory.id);
  return fmt::format("Remembered as {} ({}{}).{}", memory.id, name_of(memory.category),
                     memory.project.empty() ? "" : ", for this project", note_on_secrets(memory));
}

// The old memory stays active while the new instruction is only a suggestion.
std::string replace_by_instruction(Session& session, memory::Editor& editor, const Memory& old,
                                   const memory::Amendment& amendment) {
  const Memory instruction = add_statement(session, editor,
                                           {.text = *amendment.text,
                                            .project = old.project,
                                            .repo = old.repo,
                                            .profile = old.profile,
                                            .source = std::string(kAssistantSource)},
                                           amendment.category.value_or(old.category));
  if (instruction.id == old.id) return describe_added(instruction);
  if (instruction.status != Status::kActive)
    return describe_added(instruction) + fmt::format(" {} is unchanged.", old.id);
  editor.archive(old.id);
  return describe_added(instruction) + fmt::format(" {} is archived.", old.id);
}

}  // namespace

std::string remember(Session& session, const Arguments& arguments) {
  const Scope scope = scope_to_write(session, arguments.text("user_id"), arguments.text("project"));
  Memory memory{
      .text = arguments.text("content"), .profile = scope.profile, .source = std::string(kAssistantSource)};
  if (count_characters(memory.text) > memory::kLongestMemoryText) {
    throw Error(fmt::format("\"content\" is over {} characters", memory::kLongestMemoryText),
                "store one short statement at a time");
  }
  std::optional<Category> category;
  if (const std::string name = arguments.text("category"); !name.empty()) category = parse_category(name);
  const std::string reach = to_lower(arguments.text("scope"));
  if (reach == "project" || (reach.empty() && category == Category::kProjectContext)) {
    memory.project = scope.project.root;
    memory.repo = scope.project.repo;
  }
  memory::Editor editor = editor_for(session, scope);
  return describe_added(add_statement(session, editor, std::move(memory), category));
}

std::string add_memory(Session& session, const Arguments& arguments) {
  const Scope scope = scope_to_write(session, arguments.text("user_id"), arguments.text("project"));
  const json::Document metadata = arguments.object("metadata");
  std::vector<Turn> turns = turns_from(arguments.messages("messages"));
  for (Turn& turn : turns) {
    turn.source = kAssistantSource;
    turn.profile = scope.profile;
    turn.project = scope.project.root;
    turn.repo = scope.project.repo;
    if (metadata.root().size() != 0) turn.extra.push_back({"metadata", metadata.root().dump()});
  }
  session.ingester().prepare(turns, name_turns);
  if (turns.empty()) {
    throw Error("there is nothing to save",
                R"(give messages of the role "user" or "assistant" that are not recalled text)");
  }
  session.await_writers();
  session.ingester().store_turns(WriteAccess(session.store()), turns);
  std::erase_if(turns, [](const Turn& turn) { return !turn.salience; });
  if (turns.empty())
    throw Error("the user asked for these messages to be forgotten, so they are not saved again");

  const std::string saved =
      fmt::format("Saved {} turn{} in conversation {}.", turns.size(), turns.size() == 1 ? "" : "s",
                  search::one_line(turns.front().conversation, 200));
  if (const std::string_view note = session.refresh(); !note.empty()) return saved + std::string(note);
  const std::string new_memories = memories_from(session, turns);
  return new_memories.empty()
             ? saved + " It can be searched, but gave no memory; to keep a fact, call remember."
             : saved + " It gave these memories:\n" + frame(new_memories);
}

std::string update_memory(Session& session, const Arguments& arguments) {
  memory::Amendment amendment;
  if (std::string text = arguments.text("content"); !text.empty()) amendment.text = std::move(text);
  if (const std::string name = arguments.text("category"); !name.empty())
    amendment.category = parse_category(name);
  if (!amendment.text && !amendment.category) throw Error(R"("content" or "category" must be given)");
  if (amendment.text) scope_to_write(session, arguments.text("user_id"));

  memory::Editor editor = editor_for(session, session.assistants_scope(arguments.text("user_id")));
  const Memory before = editor.amend(arguments.text("memory_id"), {});
  if (amendment.text && *amendment.text != before.text &&
      memory::is_instruction(*amendment.text, session.ingester().rules()))
    return replace_by_instruction(session, editor, before, amendment);
  const Memory memory = editor.amend(before.id, amendment);
  std::string answer = fmt::format("Updated {} ({}, {}).{}", memory.id, name_of(memory.category),
                                   name_of(memory.status), note_on_secrets(memory));
  if (memory.text != before.text || memory.category != before.category) {
    answer += fmt::format(" To undo that, update it to what it was ({}):\n{}", name_of(before.category),
                          frame(before.text + std::string(assistant_note(before)) + '\n'));
  }
  return answer;
}

std::string delete_memory(Session& session, const Arguments& arguments) {
  const Memory memory = editor_for(session, session.assistants_scope(arguments.text("user_id")))
                            .archive(arguments.text("memory_id"));
  return fmt::format(
      "Archived {0}. The user can bring it back with `om-edit restore {0}`, or remove it and the "
      "chat that it came from with `om-edit forget {0}`.",
      memory.id);
}

}  // namespace om::mcp
