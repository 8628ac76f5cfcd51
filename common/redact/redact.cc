// One pass of an RE2::Set tells which rules match at all. Most text matches none, and is done.
#include "common/redact/redact.h"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <array>
#include <deque>
#include <numeric>
#include <stdexcept>

#include "common/base/limits.h"
#include "common/redact/secrets.h"

namespace om {
namespace {

re2::RE2::Options over_bytes() {
  re2::RE2::Options options(re2::RE2::Latin1);
  options.set_log_errors(false);
  options.set_max_mem(32 * kMiB);
  return options;
}

void replace_secrets(std::string& text, const re2::RE2& pattern, decltype(SecretRule::confirms) confirms) {
  std::array<re2::StringPiece, 8> groups;
  const int count = std::min<int>(pattern.NumberOfCapturingGroups() + 1, groups.size());
  const auto view = [](re2::StringPiece piece) { return std::string_view(piece.data(), piece.size()); };
  std::string result;
  std::size_t copied = 0;
  for (std::size_t from = 0; from < text.size();) {
    if (!pattern.Match(text, from, text.size(), re2::RE2::UNANCHORED, groups.data(), count)) break;
    const auto* group = std::find_if(groups.data() + 1, groups.data() + count,
                                     [](re2::StringPiece piece) { return piece.data() != nullptr; });
    const std::string_view secret = view(group == groups.data() + count ? groups[0] : *group);
    const auto begin = static_cast<std::size_t>(secret.data() - text.data());
    if (!secret.empty() && (confirms == nullptr || confirms(secret, view(groups[0])))) {
      result.append(text, copied, begin - copied).append(kRedacted);
      copied = begin + secret.size();
    }
    from = std::max(from + 1, begin + secret.size());
  }
  if (copied != 0) text = result.append(text, copied);
}

}  // namespace

struct Redactor::Patterns {
  re2::RE2::Set any{over_bytes(), re2::RE2::UNANCHORED};
  std::deque<re2::RE2> built_in;
  std::deque<re2::RE2> own;
};

Redactor::Redactor() : patterns_(std::make_unique<Patterns>()) {
  for (const SecretRule& rule : secret_rules()) {
    std::string error;
    if (patterns_->any.Add(rule.pattern, &error) < 0) throw std::logic_error("a rule for secrets: " + error);
    patterns_->built_in.emplace_back(rule.pattern, over_bytes());
  }
  if (!patterns_->any.Compile()) throw std::bad_alloc();
}

Redactor::Redactor(const Config& config) : Redactor() {
  for (const std::string& pattern : config.texts("redact.patterns").value_or(std::vector<std::string>())) {
    if (!patterns_->own.emplace_back(pattern, re2::RE2::Quiet).ok()) {
      // The pattern itself may spell a secret out.
      config.refuse("redact.patterns", "a list of RE2 expressions, and number " +
                                           std::to_string(patterns_->own.size()) + " is not one");
    }
  }
}

Redactor::Redactor(Redactor&&) noexcept = default;
Redactor::~Redactor() = default;

void Redactor::redact(std::string& text) const {
  if (text.empty()) return;
  std::vector<int> matching;
  re2::RE2::Set::ErrorInfo error{};
  if (!patterns_->any.Match(text, &matching, &error) && error.kind != re2::RE2::Set::kNoError) {
    matching.resize(patterns_->built_in.size());
    std::iota(matching.begin(), matching.end(), 0);
  }
  std::ranges::sort(matching);
  for (const auto rule : matching) {
    const auto at = static_cast<std::size_t>(rule);
    replace_secrets(text, patterns_->built_in[at], secret_rules()[at].confirms);
  }
  for (const re2::RE2& pattern : patterns_->own) {
    replace_secrets(text, pattern, [](std::string_view secret, std::string_view) {
      return kRedacted.find(secret) == std::string_view::npos;
    });
  }
}

void Redactor::redact(Turn& turn) const {
  for (std::string* text :
       {&turn.user, &turn.assistant, &turn.model, &turn.project, &turn.repo, &turn.origin}) {
    redact(*text);
  }
  for (Command& command : turn.commands) {
    redact(command.run);
    redact(command.extra);
  }
  for (std::string& file : turn.files) redact(file);
  redact(turn.extra);
}

void Redactor::redact(Memory& memory) const {
  for (std::string* text : {&memory.text, &memory.project, &memory.repo}) redact(*text);
  for (std::string& entity : memory.entities) redact(entity);
  for (Evidence& evidence : memory.evidence) {
    redact(evidence.quote);
    redact(evidence.extra);
  }
  redact(memory.extra);
}

void Redactor::redact(ExtraFields& fields) const {
  for (ExtraField& field : fields) {
    json::Writer out;
    copy_redacted(field.name, json::Document(field.json).root(), out);
    field.json = out.take();
    redact(field.name);
  }
}

void Redactor::copy_redacted(std::string_view name, json::Value value, json::Writer& out) const {
  if (value.is_string()) {
    std::string text(!value.str().empty() && names_a_secret(name) ? kRedacted : value.str());
    redact(text);
    out.value(text);
  } else if (value.is_array()) {
    out.begin_array();
    for (const json::Value item : value.items()) copy_redacted(name, item, out);
    out.end_array();
  } else if (value.is_object()) {
    out.begin_object();
    for (const json::Member member : value.members()) {
      std::string key(member.name);
      redact(key);
      copy_redacted(member.name, member.value, out.key(key));
    }
    out.end_object();
  } else {
    out.value(value);
  }
}

}  // namespace om
