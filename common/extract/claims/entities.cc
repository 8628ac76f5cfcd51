#include "common/extract/claims/entities.h"

#include <algorithm>
#include <utility>

#include "common/base/text/unicode.h"
#include "common/base/util/strings.h"
#include "common/extract/claims/memory_id.h"

namespace om::extract {

std::vector<std::string> entities_of(const Memory& memory, const Rulebook& rules) {
  constexpr std::size_t kMaxEntities = 12;
  std::vector<std::string> entities;
  const auto add = [&](std::string_view name) {
    const auto same = [&](const std::string& known) { return fold(known) == fold(name); };
    if (entities.size() < kMaxEntities && std::ranges::none_of(entities, same)) entities.emplace_back(name);
  };

  const WordList& tools = rules.list("tool");
  const WordList& common = rules.list("not-a-name");
  std::string name;
  bool starts_sentence = true;
  for (std::string_view word : split(unquoted_text(memory), ' ')) {
    const bool ends_sentence = word.ends_with('.') || word.ends_with(':');
    const std::size_t whole = word.size();
    word = word.substr(0, word.find_last_not_of(".,;:!?)\"'`") + 1);
    if (word.ends_with("'s")) word.remove_suffix(2);
    const bool ends_name = word.size() != whole;
    word.remove_prefix(std::min(word.find_first_not_of("(\"'`"), word.size()));

    const std::string lower = to_lower(word);
    const bool proper =
        word.size() > 1 && is_upper(word.front()) && !starts_sentence && !common.contains(lower);
    const bool tool = tools.contains(lower);
    if (!name.empty() && (!proper || tool)) add(std::exchange(name, {}));
    if (tool) {
      add(word);
    } else if (proper) {
      name.append(name.empty() ? "" : " ").append(word);
    }
    if (!name.empty() && ends_name) add(std::exchange(name, {}));
    starts_sentence = ends_sentence;
  }
  if (!name.empty()) add(name);
  if (const std::string prefix = project_prefix(memory); !prefix.empty())
    add(prefix.substr(3, prefix.size() - 5));
  return entities;
}

}  // namespace om::extract
