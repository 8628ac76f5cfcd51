#include "common/ingest/work_limits.h"

#include <utility>

#include "common/base/util/utf8.h"

namespace om::ingest {
namespace {

constexpr std::size_t kLongestText = 300;  // In characters.
constexpr std::size_t kMostTodos = 50;

// Cuts between words, so that a redaction rule that is added later still sees whole ones.
void limit_text(std::string& text) {
  if (count_characters(text) <= kLongestText) return;
  text = abbreviate(text, kLongestText);
  if (const std::size_t blank = text.rfind(' '); blank != std::string::npos)
    text.erase(blank + 1).append("…");
}

void limit_todos(Todos& todos) {
  std::size_t count = todos.size();
  for (Todo& todo : std::exchange(todos, {})) {
    if (todo.done && count > kMostTodos) {
      --count;
    } else if (todos.size() < kMostTodos) {
      limit_text(todos.emplace_back(std::move(todo)).text);
    }
  }
}

}  // namespace

void limit_work(Turn& turn) {
  limit_text(turn.branch);
  for (Command& command : turn.commands) limit_text(command.error);
  if (turn.todos) limit_todos(*turn.todos);
}

}  // namespace om::ingest
