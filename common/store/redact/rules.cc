#include "common/store/redact/rules.h"

#include <utility>

#include "common/store/redact/bare_tokens.h"
#include "common/store/redact/password_context.h"
#include "common/store/redact/password_likeness.h"
#include "common/store/redact/rule_parts.h"

namespace om::secret {
namespace {

std::vector<SecretRule> heuristic_rules() {
  using enum SecretRule::Reach;
  return {
      {.keywords =
           "assw|pasw|pssw|psasw|passord|passph|pasph|passpr|passhp|passfr|decrypt|opens with|frase "
           "|фраза|口令|clave|pass-phrase|passcode|passow|pass is|pass was|pass:|pass for|, pass "
           "|security answer|pw |pw:|pwd|psw| phrase|"
           "kennwort|wachtwoord|contrase|senha|de "
           "passe|mdp|hasło|lösenord|şifre|ароль|密码|密碼|パスワード|비밀번호|"
           "login |login:|log in|logged in|sign in|creds|credentials |credentials:|unlock|wifi|wi-fi| "
           "pin|ssh in|ssh to|ssh as",
       .reach = kAround,
       .search = heuristic::passwords_in_prose},
      {.search = heuristic::strong_passwords},
      {.search = heuristic::bare_tokens},
  };
}

}  // namespace

// Each rule sees the text as the rules before it left it, so the order of the frozen rules must not change.
std::vector<SecretRule> all_rules() {
  const Fragments fragments;
  RuleGroups tokens = token_rules();
  RuleGroups assignments = assignment_rules(fragments);
  RuleGroups commands = command_rules(fragments);
  RuleGroups prose = prose_rules(fragments);

  std::vector<SecretRule> all;
  const auto add = [&](std::vector<SecretRule> rules, RuleSet set) {
    for (SecretRule& rule : rules) {
      rule.smallest_set = set;
      if (set == RuleSet::kIdMask && rule.rejects == nullptr) rule.rejects = is_code_or_example;
      all.push_back(std::move(rule));
    }
  };
  add(whole_key_rules(), RuleSet::kFrozen);
  for (RuleGroups* subject : {&tokens, &assignments, &commands, &prose})
    add(std::move(subject->id_mask), RuleSet::kIdMask);
  for (RuleGroups* subject : {&tokens, &assignments, &commands, &prose})
    add(std::move(subject->frozen), RuleSet::kFrozen);
  for (RuleGroups* subject : {&prose, &commands, &assignments, &tokens})
    add(std::move(subject->editable), RuleSet::kAll);
  add(heuristic_rules(), RuleSet::kAll);
  return all;
}

}  // namespace om::secret
