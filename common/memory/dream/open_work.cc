#include "common/memory/dream/open_work.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/base/text/words.h"
#include "common/base/util/limits.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/speech.h"
#include "common/search/work/command_line.h"
#include "common/search/work/failing.h"

namespace om::memory {
namespace {

constexpr std::size_t kConversationsForOpenItems = 50;
// A failure before these last turns of a conversation has probably been dealt with in some other way.
constexpr std::size_t kTurnsForFailures = 5;

class OpenItemFinder {
 public:
  OpenItemFinder(const std::vector<Turn>& turns, const extract::Rulebook& rules) : rules_(rules) {
    for (const Turn& turn : turns) {
      const auto [place, is_new] = places_.try_emplace(thread_of(turn), conversations_.size());
      if (is_new) conversations_.emplace_back();
      conversations_[place->second].push_back(&turn);
      if (place->second < kConversationsForOpenItems) note_last_word(turn);
    }
    conversations_.resize(std::min(conversations_.size(), kConversationsForOpenItems));
  }

  std::vector<OpenItem> find() {
    for (const std::vector<const Turn*>& conversation : conversations_) {
      const std::size_t before = items_.size();
      add_failures(conversation);
      add_steps(conversation);
      add_last_prompt(*conversation.front(), items_.size() > before);
    }
    return std::move(items_);
  }

 private:
  static std::string key_of(const Turn& turn, const Todo& todo) {
    return turn.project + '\n' + flatten(todo.text);
  }
  static std::string key_of(const Turn& turn, const Command& command) {
    return turn.project + '\n' + search::read_command_line(command.run, turn.project).text;
  }

  void note_last_word(const Turn& turn) {
    for (const Todo& todo : turn.todos.value_or(Todos())) last_word_.try_emplace(key_of(turn, todo), &turn);
    for (const Command& command : turn.commands) last_word_.try_emplace(key_of(turn, command), &turn);
  }

  void add_failures(const std::vector<const Turn*>& conversation) {
    std::vector<Turn> last;
    for (std::size_t at = 0; at < std::min(conversation.size(), kTurnsForFailures); ++at)
      last.push_back(*conversation[at]);
    for (const auto& [copy, command] : search::still_failing(last)) {
      const Turn* turn = conversation[static_cast<std::size_t>(copy - last.data())];
      if (thread_of(*last_word_.at(key_of(*turn, *command))) == thread_of(*turn))
        items_.push_back({turn, "on a failed command", command->run, command->error});
    }
  }

  void add_steps(const std::vector<const Turn*>& conversation) {
    const auto planned =
        std::ranges::find_if(conversation, [](const Turn* turn) { return turn->todos.has_value(); });
    if (planned == conversation.end()) return;
    for (const Todo& todo : (*planned)->todos.value_or(Todos())) {
      if (!todo.done && last_word_.at(key_of(**planned, todo)) == *planned)
        items_.push_back({*planned, "with a step open", todo.text});
    }
  }

  void add_last_prompt(const Turn& turn, bool has_other_items) {
    const extract::Speech speech = extract::own_words(turn, rules_);
    const auto put_off = std::ranges::find_if(speech.sentences, [this](const std::string& sentence) {
      return rules_["put-off"].matches(sentence);
    });
    if (put_off != speech.sentences.end()) {
      items_.push_back({&turn, "with something put off", *put_off});
    } else if (!has_other_items && rules_["still-broken"].matches(clip(turn.user, kKiB)) &&
               !rules_["checked"].matches(clip(turn.assistant, 4 * kKiB))) {
      items_.push_back({&turn, "with the problem unsolved", turn.user});
    }
  }

  const extract::Rulebook& rules_;
  std::map<std::string, std::size_t> places_;
  std::vector<std::vector<const Turn*>> conversations_;
  std::map<std::string, const Turn*> last_word_;  // The latest turn that has each step and command.
  std::vector<OpenItem> items_;
};

}  // namespace

std::vector<OpenItem> open_items(const std::vector<Turn>& turns, const extract::Rulebook& rules) {
  return OpenItemFinder(turns, rules).find();
}

std::string thread_of(const Turn& turn) {
  return turn.conversation.empty() ? "turn " + turn.id : turn.conversation;
}

}  // namespace om::memory
