// Applies redaction to each field of a record. The rules are in rules.h.
#include "common/store/redact/redact.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "common/base/text/unicode.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/store/config/expressions.h"
#include "common/store/records/edit.h"
#include "common/store/redact/scanner.h"
#include "common/store/redact/value_checks.h"

namespace om {
namespace {

struct JsonText {
  std::string& text;
};

// A reply can repeat private text in other words, which no search would find, so all of it is removed.
void redact_whole_reply(Turn& turn) {
  if (!turn.assistant.empty()) turn.assistant = kRedacted;
  turn.commands.clear();
  turn.files.clear();
  turn.todos.reset();
}

// Runs a Scanner over every text of a record, and then a second time to remove repeats of the secrets it
// found.
class RecordRedactor {
 public:
  RecordRedactor(RuleSet rules, std::span<const UserPattern> user_patterns, Asked asked = Asked::kNothing)
      : asked_(asked), scanner_(rules, user_patterns) {}

  template <typename Record>
  bool redact(Record& record) {
    visit(record);
    in_repeat_pass_ = scanner_.has_remembered_secrets();
    if (in_repeat_pass_) visit(record);
    return scanner_.has_matched() || renamed_;
  }

 private:
  void visit(std::string& text) { in_repeat_pass_ ? scanner_.redact_repeats(text) : scanner_.redact(text); }

  // A random string that fills a whole field is usually an id, so the heuristics are not applied to it.
  void visit_field(std::string& text) {
    if (in_repeat_pass_ || std::ranges::any_of(text, is_space)) return visit(text);
    scanner_.redact(text, Scanner::Heuristics::kOff);
  }

  template <typename Item>
  void visit(std::vector<Item>& items) {
    for (Item& item : items) visit(item);
  }

  void visit(Turn& turn) {
    visit(turn.user);
    if (!in_repeat_pass_) scanner_.redact_answer(turn.user, asked_);
    if (!in_repeat_pass_ && scanner_.has_private_words()) redact_whole_reply(turn);
    visit(turn.assistant);
    visit_field(turn.model);
    visit_field(turn.origin);
    visit_project(turn.project, turn.repo);
    visit_field(turn.branch);
    visit_name(turn.source);
    visit_name(turn.conversation);
    for (std::string& alias : turn.aliases) visit_name(alias);
    visit(turn.commands);
    for (std::string& file : turn.files) visit_field(file);
    if (turn.todos) visit(*turn.todos);
    visit(turn.extra);
  }

  void visit(Command& command) {
    visit(command.run);
    visit(command.error);
    visit(command.extra);
  }

  void visit(Todo& todo) {
    visit(todo.text);
    visit(todo.extra);
  }

  void visit(Memory& memory) {
    visit(memory.text);
    visit_project(memory.project, memory.repo);
    visit_name(memory.source);
    visit_name(memory.superseded_by);
    for (Ending& ending : memory.ended) visit_name(ending.by);
    visit(memory.entities);
    visit(memory.evidence);
    visit(memory.extra);
  }

  void visit(Evidence& evidence) {
    visit_name(evidence.source);
    visit(evidence.quote);
    visit(evidence.extra);
  }

  void visit(Edit& edit) {
    if (edit.text) visit(*edit.text);
    if (edit.project) visit_field(*edit.project);
    visit(edit.anchor.text);
    visit(edit.anchor.evidence);
  }

  // A database password is often the project's name. Do not redact it as a repeat here, or the project could
  // no longer be found.
  void visit_project(std::string& project, std::string& repo) {
    if (in_repeat_pass_) return;
    scanner_.redact(project, Scanner::Heuristics::kOff);
    scanner_.redact(repo, Scanner::Heuristics::kOff);
  }

  // A name that contains a key is replaced by its hash, so that different names stay different.
  void visit_name(std::string& name) {
    if (in_repeat_pass_ || !check::may_hold_key(name)) return;
    if (mask_for_id(name) == name) return;
    name = "redacted-" + to_hex(hash(name));
    renamed_ = true;
  }

  void visit(ExtraField& field) {
    json::Writer out;
    copy(field.name, json::Document(field.json).root(), out);
    field.json = out.take();
    visit_field(field.name);
  }

  void visit(JsonText& json) {
    json::Writer out;
    copy("", json::Document(json.text).root(), out);
    json.text = out.take();
  }

  void copy(std::string_view name, json::Value value, json::Writer& out) {
    if (value.is_array()) return copy_items(name, value, out);
    if (value.is_object()) return copy_members(name, value, out);
    // A short number is a count or a status, whatever its name.
    const bool is_long_number = value.numeral().size() >= 4;
    if (!value.is_string() && !is_long_number) return void(out.value(value));
    std::string text(value.is_string() ? value.str() : value.numeral());
    if (!in_repeat_pass_ && !text.empty() && text != kRedacted && is_secret_field(name, text))
      scanner_.redact_whole(text);
    if (value.is_string()) visit_field(text);
    value.is_string() || text == kRedacted ? out.value(text) : out.value(value);
  }

  // In ["--password", "x"] and ["Cookie", "x"], one item names the next.
  void copy_items(std::string_view name, json::Value list, json::Writer& out) {
    out.begin_array();
    std::string_view previous;
    for (const json::Value item : list.items()) {
      const bool is_named =
          !contains(previous, " ") && check::may_name_secret(previous) &&
          (previous.starts_with('-') || (list.size() == 2 && check::is_distinctive(item.str())));
      copy(is_named ? previous : name, item, out);
      previous = item.str();
    }
    out.end_array();
  }

  // In {"name": "API_KEY", "value": "x"} and "password": {"value": "x"}, treat "value" as a field of that
  // name.
  void copy_members(std::string_view name, json::Value object, json::Writer& out) {
    const std::string_view label = object["name"].str(object["key"].str(name));
    out.begin_object();
    for (const json::Member member : object.members()) {
      std::string key(member.name);
      visit_field(key);
      copy(member.name == "value" ? label : member.name, member.value, out.key(key));
    }
    out.end_object();
  }

  static bool is_secret_field(std::string_view name, std::string_view value) {
    if (!check::may_name_secret(name)) return false;
    return secret::names_a_secret(name) || check::is_secret_by_name(name, value);
  }

  Asked asked_;
  Scanner scanner_;
  bool in_repeat_pass_ = false;
  bool renamed_ = false;
};

}  // namespace

Redactor::Redactor(const Config& config, const std::function<bool(std::string_view)>& chosen) {
  std::size_t number = 0;
  for (const std::string& pattern : config.texts("redact.patterns").value_or(std::vector<std::string>())) {
    ++number;
    if (chosen && !chosen(pattern)) continue;
    if (!user_patterns_.emplace_back(std::make_shared<re2::RE2>(in_re2_syntax(pattern), re2::RE2::Quiet))
             ->ok()) {
      // Do not quote the pattern, because it may contain a secret.
      config.refuse("redact.patterns",
                    "a list of RE2 expressions, and entry " + std::to_string(number) + " is not valid");
    }
    // A name that was copied from a file name on macOS has separate accents, and a typed one does not.
    if (const std::string typed = compose(pattern); typed != pattern)
      user_patterns_.push_back(std::make_shared<re2::RE2>(in_re2_syntax(typed), re2::RE2::Quiet));
  }
}

bool Redactor::redact(std::string& text) const { return RecordRedactor(rules_, user_patterns_).redact(text); }
bool Redactor::redact(Turn& turn, Asked asked) const {
  return RecordRedactor(rules_, user_patterns_, asked).redact(turn);
}
bool Redactor::redact(Memory& memory) const { return RecordRedactor(rules_, user_patterns_).redact(memory); }
bool Redactor::redact(Edit& edit) const { return RecordRedactor(rules_, user_patterns_).redact(edit); }

bool Redactor::redact_json(std::string& json) const {
  JsonText whole{json};
  return RecordRedactor(rules_, user_patterns_).redact(whole);
}

// Assumes that patterns were added at either end of the list, or that a single one was added anywhere.
std::vector<Redactor> Redactor::earlier_redactors() const {
  std::set<std::vector<UserPattern>> lists{user_patterns_};
  for (auto cut = user_patterns_.begin(); cut != user_patterns_.end(); ++cut) {
    std::vector<UserPattern> fewer(user_patterns_.begin(), cut);
    lists.insert(fewer);
    lists.emplace(cut, user_patterns_.end());
    fewer.insert(fewer.end(), cut + 1, user_patterns_.end());
    lists.insert(fewer);
  }
  std::vector<Redactor> all;
  for (const std::vector<UserPattern>& list : lists) {
    all.emplace_back(RuleSet::kFrozen).user_patterns_ = list;
    if (list != user_patterns_) all.emplace_back(RuleSet::kAll).user_patterns_ = list;
  }
  return all;
}

std::string mask_for_id(std::string_view text) {
  std::string masked(text);
  Scanner(RuleSet::kIdMask, {}).redact(masked);
  return masked;
}

bool equal_ignoring_secrets(std::string_view a, std::string_view b) {
  constexpr std::size_t kContextBytes = 12;
  while (!a.empty() && !b.empty()) {
    if (b.starts_with(kRedacted)) std::swap(a, b);
    if (consume(a, kRedacted)) {
      // Skip `b` ahead to the text that follows the secret.
      const std::size_t place = b.find(a.substr(0, std::min(kContextBytes, a.find(kRedacted))));
      if (place == std::string_view::npos) return contains(b, kRedacted);
      b.remove_prefix(place);
    } else if (consume(b, a.substr(0, 1))) {
      a.remove_prefix(1);
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace om
